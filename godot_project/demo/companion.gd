class_name DemoCompanion
extends Node3D
## Notices the player, comes over, shakes hands and brings a mug. It can then be led to the sofa,
## where it sits down. It hugs back at any time.
##
## It works through a list of steps. Each is taken once the last is over and nobody has hold of it.

signal stage_changed(stage: Stage)

enum Stage { UNAWARE, GREETING, FETCHING, OFFERING, WAITING, LED, SETTLING, SEATED }

## In seconds: until it notices the player, and how long a line stays over its head.
const NOTICE_TIME: float = 1.5
const SPEECH_TIME: float = 4.0
## In metres over its head's bone.
const SPEECH_HEIGHT: float = 0.27

## In metres: it goes to the seat once it is led this near, sits down if it then stands this near,
## and gets up once the player is this far away.
const SEAT_RANGE: float = 1.3
const SEAT_TOLERANCE: float = 0.2
const LEAVING_DISTANCE: float = 3.5

## In metres: how far from its target `move_to` ends, and how far a palm is from its wrist.
const FACING_DISTANCE: float = 0.7
const WRIST_TO_PALM: float = 0.06

@export var player: PhysicsBody
@export var mug: DemoMug
## Where it stands to sit down, facing +Z.
@export var seat: Node3D

var stage: Stage = Stage.UNAWARE
## Keeps it from following a player who walks away from its seat.
var stays_seated: bool = false

var _steps: Array[Callable] = []
var _pause_left: float = NOTICE_TIME
var _is_busy: bool = false
var _has_completed: bool = false
var _speech_left: float = 0.0
var _waypoint: Node3D = Node3D.new()

@onready var ragdoll: ActiveRagdoll = $Figure/ActiveRagdoll
@onready var toucher: TouchInteraction = $Figure/ActiveRagdoll/TouchInteraction
@onready var detector: HugDetector = $Figure/ActiveRagdoll/HugDetector
@onready var _face: EmbraceFace = $Figure/ActiveRagdoll/EmbraceFace
@onready var _figure: Figure = $Figure
@onready var _sitting: SittingClip = SittingClip.new(_figure)
@onready var _speech: Label3D = $Speech
@onready var _shelf: Vector3 = mug.global_position


func _ready() -> void:
	_waypoint.top_level = true
	add_child(_waypoint)
	toucher.finished.connect(_on_finished)
	toucher.hand_hold_started.connect(_on_hand_hold_changed.bind(true).unbind(1))
	toucher.hand_hold_ended.connect(_on_hand_hold_changed.bind(false).unbind(1))
	detector.hug_ended.connect(_say.bind("That was lovely.").unbind(2))
	_steps = [
		_notice_player,
		_come_into_view,
		_walk_up_to_player,
		_enter.bind(Stage.GREETING, "It's good to see you."),
		_shake_hands,
		_shake_hands_if_unanswered,
		_enter.bind(Stage.FETCHING, "Let me get you some tea."),
		_order.bind(toucher.move_to.bind(mug)),
		_order.bind(toucher.pick_up.bind(mug)),
		_come_into_view,
		_walk_up_to_player,
		_offer_mug,
		_return_mug_if_unwanted,
		_enter.bind(Stage.WAITING, "Take my hand, and let's go to the sofa."),
	]


func _physics_process(delta: float) -> void:
	_speech_left -= delta
	_pause_left -= delta
	_speech.visible = _speech_left > 0.0
	if _speech.visible:
		_speech.global_position = (
			ragdoll.get_part_transform(&"Head").origin + Vector3.UP * SPEECH_HEIGHT
		)
		_face.express(&"pleased", 0.9)
	if stage == Stage.LED and global_position.distance_to(seat.global_position) < SEAT_RANGE:
		go_and_sit()
	elif stage == Stage.SEATED and not stays_seated and _to_player().length() > LEAVING_DISTANCE:
		_enter(Stage.SETTLING, "Wait for me!")
		_steps = [
			_sitting.rise,
			_figure.reset_bone_poses,
			_enter.bind(Stage.WAITING, ""),
			_walk_up_to_player
		]
	if _steps and _is_free():
		_steps.pop_front().call()


## What a hand that comes `from` somewhere can take now: the mug, or the nearer of its own hands.
## It is infinite while it waits for the player to hold theirs out.
func get_offered_point(from: Vector3) -> Vector3:
	if stage <= Stage.GREETING:
		return Vector3.INF
	if toucher.get_held():
		return mug.get_middle()
	var side: String = "Left" if to_local(from).x > 0.0 else "Right"
	var to_palm: Vector3 = _figure.arm_space(side).basis.x * WRIST_TO_PALM
	return ragdoll.get_part_transform(side + "Hand") * to_palm


func go_and_sit() -> void:
	if stage >= Stage.SETTLING:
		return
	_enter(Stage.SETTLING, "I'll sit just here.")
	for hand: StringName in [&"LeftHand", &"RightHand"]:
		if player.get_held(hand) == ragdoll:
			player.release(hand)
	toucher.release_hand()
	toucher.stop()
	_pause_left = 0.6
	_steps = [
		_return_mug_if_unwanted,
		_walk_to.bind(seat.global_position),
		_walk_to.bind(seat.global_position),
		_turn_to.bind(seat.global_basis.z),
		_sit_down,
	]


func _is_free() -> bool:
	var is_held: bool = detector.is_hugging() or toucher.get_hand_partner() != null
	var is_occupied: bool = _is_busy or _pause_left > 0.0 or _sitting.is_playing()
	return not is_held and not is_occupied and ragdoll.get_state() == EmbraceNames.STATE_STANDING


func _enter(next: Stage, line: String) -> void:
	stage = next
	toucher.answer_offers = stage == Stage.WAITING
	stage_changed.emit(stage)
	if line:
		_say(line)


func _say(line: String) -> void:
	_speech.text = line
	_speech_left = SPEECH_TIME


## An order that is refused is skipped.
func _order(order: Callable) -> void:
	_has_completed = false
	_is_busy = order.call()


func _to_player() -> Vector3:
	return (player.get_head_transform().origin - global_position).slide(Vector3.UP)


func _notice_player() -> void:
	_say("Oh, hello! Come in.")
	_turn_to(_to_player().normalized())


func _turn_to(way: Vector3) -> void:
	_waypoint.global_position = global_position + way * FACING_DISTANCE
	_order(toucher.move_to.bind(_waypoint))


## `move_to` stops short of its target, so that is put beyond the place.
func _walk_to(place: Vector3) -> void:
	const NEAR_ENOUGH: float = 0.08
	# The last of the way to a seat is nearer to the furniture than the navigation mesh goes.
	toucher.navigation_layers = int(stage != Stage.SETTLING)
	if global_position.distance_to(place) > NEAR_ENOUGH:
		_waypoint.global_position = place + global_position.direction_to(place) * FACING_DISTANCE
		_order(toucher.move_to.bind(_waypoint))


## It comes to where the player is looking, if there is room, and not up to their side.
func _come_into_view() -> void:
	var head: Transform3D = player.get_head_transform()
	var ahead: Vector3 = -head.basis.z.slide(Vector3.UP).normalized()
	var wanted: Vector3 = head.origin.slide(Vector3.UP) + ahead * (FACING_DISTANCE + 0.1)
	var map: RID = get_world_3d().navigation_map
	_walk_to(NavigationServer3D.map_get_closest_point(map, wanted).slide(Vector3.UP))


func _walk_up_to_player() -> void:
	toucher.navigation_layers = 1
	_order(toucher.move_to.bind(player))


func _shake_hands() -> void:
	_order(toucher.start.bind(&"handshake", player))


func _shake_hands_if_unanswered() -> void:
	if not _has_completed:
		_shake_hands()


func _offer_mug() -> void:
	if toucher.get_held():
		_enter(Stage.OFFERING, "Here you are.")
		_order(toucher.give.bind(player))


func _return_mug_if_unwanted() -> void:
	if not toucher.get_held():
		return
	_say("I'll put this back for later.")
	_waypoint.global_position = _shelf
	_order(toucher.move_to.bind(_waypoint))
	if stage == Stage.OFFERING:
		_enter(Stage.FETCHING, "")
		_steps.push_front(_walk_up_to_player)
		_steps.push_front(_come_into_view)
	_steps.push_front(_order.bind(toucher.put_down))


func _sit_down() -> void:
	if global_position.distance_to(seat.global_position) > SEAT_TOLERANCE:
		_enter(Stage.WAITING, "Make a little room, and lead me there again.")
		return
	_sitting.play(&"sit")
	_steps = [_enter.bind(Stage.SEATED, "How about a hug?")]


func _on_finished(_touch: StringName, outcome: StringName) -> void:
	_is_busy = false
	_has_completed = outcome == EmbraceNames.OUTCOME_COMPLETED


func _on_hand_hold_changed(is_held: bool) -> void:
	if stage in [Stage.WAITING, Stage.LED]:
		_enter(Stage.LED if is_held else Stage.WAITING, "")
