extends Node3D
## A courtyard with three characters, a mirror, and a doorway to each of the other scenes.

@onready var _player: DemoPlayer = $Player


func _ready() -> void:
	if _player.desk:
		(%Controls as Label3D).text = DeskPlayer.HELP.replace(", ", "\n")


func _physics_process(_delta: float) -> void:
	if not _player.desk:
		return
	var here: Vector3 = _player.body.get_part_transform(&"Chest").origin
	for host: DemoHost in $Hosts.get_children():
		var chosen: Node3D = _player.desk.character
		var distance: float = host.character.global_position.distance_to(here)
		if not chosen or distance < chosen.global_position.distance_to(here):
			_player.desk.character = host.character
