class_name DemoDoorway
extends Node3D
## Leads to another scene when the player's torso comes through it.

@export_file("*.tscn") var scene: String
@export_multiline var title: String
## Of the light in an archway.
@export var color: Color


func _ready() -> void:
	($Title as Label3D).text = title
	if not has_node(^"Light"):
		return
	var glow: StandardMaterial3D = StandardMaterial3D.new()
	glow.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
	glow.albedo_color = color
	($Light as MeshInstance3D).material_override = glow


func _on_body_entered(found: Node3D) -> void:
	var part: EmbracePart = found as EmbracePart
	if part and part.get_body() is PhysicsBody and part.get_part() == &"Chest":
		get_tree().change_scene_to_file.call_deferred(scene)
