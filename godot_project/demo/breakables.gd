extends Node3D
## Things that break, and are put back whole a while later. B strikes the one that is looked at.

const MENDING_TIME: float = 8.0
const BLOW: float = 6.0
const RANGE: float = 8.0

@onready var _camera: XRCamera3D = $Player.find_children("*", "XRCamera3D")[0]


func _ready() -> void:
	for thing: EmbraceBreakable in $Things.get_children():
		var timer: Timer = Timer.new()
		timer.one_shot = true
		add_child(timer)
		timer.timeout.connect(_mend.bind(thing, thing.transform))
		thing.broke.connect(timer.start.bind(MENDING_TIME).unbind(3))


func _unhandled_key_input(event: InputEvent) -> void:
	if not event.is_pressed() or event.is_echo() or (event as InputEventKey).keycode != KEY_B:
		return
	var ahead: Vector3 = -_camera.global_basis.z
	var eyes: Vector3 = _camera.global_position
	var ray: PhysicsRayQueryParameters3D = PhysicsRayQueryParameters3D.create(
		eyes, eyes + ahead * RANGE, 1
	)
	var found: Dictionary = get_world_3d().direct_space_state.intersect_ray(ray)
	var thing: EmbraceBreakable = found.get("collider") as EmbraceBreakable
	if thing:
		thing.hit(found["position"], ahead * BLOW)


func _mend(thing: EmbraceBreakable, home: Transform3D) -> void:
	thing.repair()
	thing.transform = home
	thing.linear_velocity = Vector3.ZERO
	thing.angular_velocity = Vector3.ZERO
