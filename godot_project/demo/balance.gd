extends Node3D
## Characters to push, pull and throw balls at. B throws a ball, and P shoves the nearest character.

const BALL_RADIUS: float = 0.11
const MAX_BALLS: int = 8
const THROW_SPEED: float = 9.0
const SHOVE_FORCE: float = 500.0
const SHOVE_TIME: float = 0.5

var _balls: Array[RigidBody3D] = []
var _shoved: ActiveRagdoll
var _shove: Vector3
var _shove_left: float = 0.0

@onready var _camera: XRCamera3D = $Player.find_children("*", "XRCamera3D")[0]
@onready var _ragdolls: Array[ActiveRagdoll] = [
	$Character/Figure/ActiveRagdoll, $SteadyCharacter/Figure/ActiveRagdoll
]


func _ready() -> void:
	for index: int in 3:
		_add_ball(Vector3(-1.0 - 0.3 * index, BALL_RADIUS, -0.8))


func _physics_process(delta: float) -> void:
	if _shove_left > 0.0:
		_shove_left -= delta
		_shoved.apply_force(&"Chest", _shove)


func _unhandled_key_input(event: InputEvent) -> void:
	if not event.is_pressed() or event.is_echo():
		return
	var ahead: Vector3 = -_camera.global_basis.z
	match (event as InputEventKey).keycode:
		KEY_B:
			_add_ball(_camera.global_position + ahead * 0.5).linear_velocity = ahead * THROW_SPEED
		KEY_P:
			var is_first: bool = _offset(_ragdolls[0]).length() < _offset(_ragdolls[1]).length()
			_shoved = _ragdolls[0 if is_first else 1]
			_shove = _offset(_shoved).normalized() * SHOVE_FORCE
			_shove_left = SHOVE_TIME


## From the player to a character, across the floor.
func _offset(ragdoll: ActiveRagdoll) -> Vector3:
	return (ragdoll.get_part_transform(&"Chest").origin - _camera.global_position).slide(Vector3.UP)


func _add_ball(at: Vector3) -> RigidBody3D:
	if _balls.size() == MAX_BALLS:
		(_balls.pop_front() as RigidBody3D).queue_free()
	var ball: RigidBody3D = preload("res://demo/ball.tscn").instantiate()
	ball.position = at
	add_child(ball)
	_balls.append(ball)
	return ball
