class_name DeskHand
extends RefCounted
## One hand of a player at a desk, which can go and take something, and then carry it.

enum Task { NONE, OFFERING, REACHING, HOLDING }

## In seconds: the way there or back, how long it tries to take hold, and how long it is offered.
const TRAVEL_TIME: float = 0.7
const PATIENCE: float = 2.5
const OFFER_TIME: float = 3.5

## It squeezes once the palm is within this many metres of its goal.
const SQUEEZE_DISTANCE: float = 0.1
## In metres: how far it goes from the shoulder, and how far short of its goal it stops.
const REACH: float = 0.68
const GAP: float = 0.04

## From the feet: the right shoulder, and where its hand is offered, carries a prop and leads.
const SHOULDER: Vector3 = Vector3(0.18, 1.38, 0.08)
const OFFERED: Vector3 = Vector3(0.07, 1.12, -0.38)
const CARRYING: Vector3 = Vector3(0.22, 1.22, -0.36)
const LEADING: Vector3 = Vector3(0.34, 0.95, 0.0)

var task: Task = Task.NONE
var is_squeezing: bool = false
## The level way that is left to its goal, relative to the feet.
var shortfall: Vector3

var _side: int
var _body: PhysicsBody
var _get_goal: Callable
var _elapsed: float = 0.0
## From 0, where the rest of the player has it, to 1 at `_place`.
var _weight: float = 0.0
var _place: Vector3


## The left hand is side 0.
func _init(side: int, body: PhysicsBody) -> void:
	_side = side
	_body = body


## `get_goal` takes the shoulder's place and gives a point, both in world space. With an infinite
## one, the hand is held out for a handshake.
func take(get_goal: Callable) -> void:
	_get_goal = get_goal
	_elapsed = 0.0
	task = Task.REACHING


func let_go() -> void:
	task = Task.NONE
	is_squeezing = false


func holds_a_character() -> bool:
	return _body.get_held(_part()) is ActiveRagdoll


## The grip pose relative to the player's `feet`, given the one that it would otherwise have.
func advance(usual: Transform3D, feet: Transform3D, delta: float) -> Transform3D:
	var mirror: Vector3 = Vector3(2 * _side - 1, 1.0, 1.0)
	_elapsed += delta
	shortfall = Vector3.ZERO
	if task == Task.REACHING:
		_reach(feet, SHOULDER * mirror)
	if task == Task.OFFERING:
		_place = OFFERED * mirror
		task = Task.OFFERING if _elapsed < OFFER_TIME else Task.NONE
	elif task == Task.HOLDING and not _body.get_held(_part()):
		let_go()
	elif task == Task.HOLDING:
		var goal: Vector3 = (LEADING if holds_a_character() else CARRYING) * mirror
		_place = _place.lerp(goal, 2.0 * delta)
	_weight = move_toward(_weight, float(task != Task.NONE), delta / TRAVEL_TIME)
	var fingers: Vector3 = Vector3(0.0, -0.2, -1.0)
	var busy: Basis = HugMotion.grip_basis(_side, fingers, Vector3.LEFT * mirror)
	return usual.interpolate_with(Transform3D(busy, _place), smoothstep(0.0, 1.0, _weight))


func _reach(feet: Transform3D, shoulder: Vector3) -> void:
	var goal: Vector3 = _get_goal.call(feet * shoulder)
	if not goal.is_finite():
		task = Task.OFFERING
		return
	var beside: Vector3 = feet.affine_inverse() * goal + Vector3.RIGHT * signf(shoulder.x) * GAP
	_place = shoulder + (beside - shoulder).limit_length(REACH)
	shortfall = (beside - _place).slide(Vector3.UP)
	var is_near: bool = (
		_body.get_part_transform(_part()).origin.distance_to(goal) < SQUEEZE_DISTANCE
	)
	if _body.get_held(_part()):
		task = Task.HOLDING
	elif _elapsed > PATIENCE:
		let_go()
	elif is_near and _weight == 1.0 and not is_squeezing:
		is_squeezing = true
	elif is_squeezing:
		_body.grab(_part())


func _part() -> StringName:
	return [&"LeftHand", &"RightHand"][_side]
