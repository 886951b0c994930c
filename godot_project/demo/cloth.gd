extends Node3D
## A cape, a curtain and a tablecloth. H plays the scripted hug.


func _ready() -> void:
	var player: DemoPlayer = $Player
	if player.desk:
		player.desk.character = $Character
