extends AnimatableBody3D
## A platform that goes to and fro, or round and round.

## From one end of its way to the other.
@export var travel: Vector3 = Vector3.ZERO
@export var round_trip_seconds: float = 10.0
@export var radians_a_second: float = 0.0

var _seconds: float = 0.0

@onready var _start: Transform3D = transform


func _physics_process(delta: float) -> void:
	_seconds += delta
	# It waits at each end for long enough to step on.
	var share: float = smoothstep(0.15, 0.85, pingpong(2.0 * _seconds / round_trip_seconds, 1.0))
	var turned: Transform3D = _start.rotated_local(Vector3.UP, radians_a_second * _seconds)
	transform = turned.translated(travel * share)
