class_name DeskPlayer
extends Node
## Stands in for a headset: mouse and keyboard move the trackers, and H plays a scripted hug.

signal scripted_hug_finished

const HELP: String = """WASD walks, dragging looks, C crouches, Q and E reach, Shift grabs
F takes what is offered, G lets go, Space hugs, H plays a scripted hug
Tab goes to the courtyard"""
const CROUCH_DEPTH: float = 0.75
const WALK_SPEED: float = 1.1
const LOOK_RADIANS_A_PIXEL: float = 0.004
const ARM_SPEED: float = 2.5
## The player steps toward what a hand cannot reach at this rate, per second.
const STEP_RATE: float = 8.0

## How far the eyes stop from the character's middle in the scripted hug, in metres.
const HUG_DISTANCE: float = 0.2

## In metres: the player stoops to a character whose chest is lower than this, and keeps this much
## farther from one who sits.
const LEAST_CHEST_HEIGHT: float = 1.14
const KNEE_ROOM: float = 0.12

var origin: XROrigin3D
var body: PhysicsBody
var character: Node3D
## Says what F reaches for. See [method DeskHand.take].
var get_offered_point: Callable

## Where the player stands, relative to the origin.
var _stance: Transform3D = Transform3D.IDENTITY
var _pitch: float = 0.0
var _crouch: float = 0.0
var _closure: float = HugMotion.HANGING
var _reach: Array[float] = [0.0, 0.0]
var _hands: Array[DeskHand] = []
var _script: Tween
var _headset: VirtualHeadset = VirtualHeadset.new()


func _ready() -> void:
	_hands = [DeskHand.new(0, body), DeskHand.new(1, body)]
	add_child(_headset)
	_move_trackers(0.0)


func _unhandled_input(event: InputEvent) -> void:
	var motion: InputEventMouseMotion = event as InputEventMouseMotion
	if motion and motion.button_mask and not _is_scripted():
		_stance = _stance.rotated_local(Vector3.UP, -motion.relative.x * LOOK_RADIANS_A_PIXEL)
		_pitch = clampf(_pitch - motion.relative.y * LOOK_RADIANS_A_PIXEL, -1.4, 1.4)
	var key: InputEventKey = event as InputEventKey
	if not key or not key.pressed or key.echo:
		return
	match key.keycode:
		KEY_H:
			play_hug()
		KEY_F when get_offered_point.is_valid():
			_hands[int(_hands[1].task == DeskHand.Task.NONE)].take(get_offered_point)
		KEY_G:
			var leads: bool = _hands.any(
				func(hand: DeskHand) -> bool: return hand.holds_a_character()
			)
			for hand: DeskHand in _hands:
				if hand.holds_a_character() or not leads:
					hand.let_go()


func _physics_process(delta: float) -> void:
	if not _is_scripted():
		_closure = move_toward(_closure, HugMotion.CLOSED * _held(KEY_SPACE), ARM_SPEED * delta)
		_crouch = move_toward(_crouch, CROUCH_DEPTH * _held(KEY_C), ARM_SPEED * delta)
	var stick: Vector2 = Vector2(_held(KEY_D) - _held(KEY_A), _held(KEY_W) - _held(KEY_S))
	_headset.controller(0).set_input(&"primary", stick)
	for side: int in 2:
		_headset.controller(side).set_input(
			&"grip", maxf(_held(KEY_SHIFT), float(_hands[side].is_squeezing))
		)
		var step: Vector3 = (_hands[side].shortfall * STEP_RATE).limit_length(WALK_SPEED / 2.0)
		_stance = _stance.translated_local(step * delta)
		var wanted: float = _held([KEY_Q, KEY_E][side])
		_reach[side] = move_toward(_reach[side], wanted, ARM_SPEED * delta)
	_move_trackers(delta)


## Walks up to the character, hugs it, lets go and steps back.
func play_hug() -> void:
	if _is_scripted() or not character:
		return
	for hand: DeskHand in _hands:
		if hand.holds_a_character():
			hand.let_go()
	var front: Transform3D = origin.global_transform.affine_inverse() * character.global_transform
	var ragdoll: ActiveRagdoll = character.find_child("ActiveRagdoll", true, false)
	var stoop: float = 0.0
	if ragdoll:
		var chest: Vector3 = origin.to_local(ragdoll.get_part_transform(&"Chest").origin)
		front = Transform3D(front.basis.orthonormalized(), chest.slide(Vector3.UP))
		stoop = maxf(0.0, LEAST_CHEST_HEIGHT - chest.y)
	var distance: float = HUG_DISTANCE + (KNEE_ROOM if stoop > 0.1 else 0.0)
	var apart: Transform3D = front.translated_local(Vector3.BACK * 1.0)
	var close: Transform3D = front.translated_local(Vector3.BACK * distance)
	var approach: float = 0.3 + _stance.origin.distance_to(apart.origin) / WALK_SPEED
	_script = create_tween().set_process_mode(Tween.TWEEN_PROCESS_PHYSICS)
	_script.set_trans(Tween.TRANS_SINE)
	_script.tween_property(self, ^"_stance", apart, approach)
	_script.parallel().tween_property(self, ^"_pitch", 0.0, approach)
	_script.tween_property(self, ^"_stance", close, 1.2)
	_script.parallel().tween_property(self, ^"_crouch", stoop, 1.2)
	_script.parallel().tween_property(self, ^"_closure", HugMotion.OPEN, 0.9)
	_script.tween_property(self, ^"_closure", HugMotion.CLOSED, 0.8)
	_script.tween_interval(3.0)
	_script.tween_property(self, ^"_closure", HugMotion.OPEN, 0.6)
	_script.tween_interval(0.4)
	_script.tween_property(self, ^"_stance", apart, 1.2)
	_script.parallel().tween_property(self, ^"_closure", HugMotion.HANGING, 1.2)
	_script.parallel().tween_property(self, ^"_crouch", 0.0, 1.2)
	_script.finished.connect(scripted_hug_finished.emit)


func _is_scripted() -> bool:
	return _script != null and _script.is_running()


func _held(key: Key) -> float:
	return 1.0 if Input.is_physical_key_pressed(key) and not _is_scripted() else 0.0


func _move_trackers(delta: float) -> void:
	var nestle: float = smoothstep(HugMotion.HANGING, HugMotion.CLOSED, _closure)
	var head: Transform3D = HugMotion.head(nestle).rotated_local(Vector3.RIGHT, _pitch)
	var stance: Transform3D = _stance.translated(Vector3.DOWN * _crouch)
	_headset.move_head(stance * head)
	for side: int in 2:
		var palm_out: Basis = HugMotion.grip_basis(side, Vector3(0, 1, -0.6), Vector3.FORWARD)
		var ahead: Transform3D = (
			head * Transform3D(palm_out, Vector3(side * 0.24 - 0.12, -0.2, -0.55))
		)
		var grip: Transform3D = HugMotion.hand(side, _closure)
		grip = grip.interpolate_with(ahead, smoothstep(0, 1, _reach[side]))
		var busy: Transform3D = _hands[side].advance(grip, origin.global_transform * stance, delta)
		grip = busy.interpolate_with(grip, smoothstep(HugMotion.HANGING, HugMotion.OPEN, _closure))
		_headset.move_hand(side, stance * grip)
