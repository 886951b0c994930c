class_name DemoPartner
extends Timer
## Has its parent, a DemoPlayer at a desk, walk up to the host and hug them, again and again.

const FIRST_WAIT: float = 2.0
const INTERVAL: float = 14.0

## Stands where the host does, with +Z to their front.
var _host: Node3D = Node3D.new()


func _ready() -> void:
	add_child(_host)
	timeout.connect(_hug)
	start(FIRST_WAIT)


func _hug() -> void:
	var player: DemoPlayer = get_parent()
	for copy: PhysicsBody in player.get_node("../Others").get_children():
		if copy.get_multiplayer_authority() != 1 or copy.is_silent():
			continue
		var back: Vector3 = copy.get_head_transform().basis.z.slide(Vector3.UP)
		var place: Vector3 = copy.get_part_transform(&"Chest").origin.slide(Vector3.UP)
		_host.transform = Transform3D(Basis.looking_at(back), place)
		player.desk.character = _host
		player.desk.play_hug()
		start(INTERVAL)
