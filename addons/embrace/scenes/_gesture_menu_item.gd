@tool
extends Node3D
## One disc of a gesture menu, with its caption.

const RADIUS: float = 0.05
const COLORS: Dictionary[StringName, Color] = {
	&"plain": Color(0.13, 0.16, 0.22, 0.92),
	&"pointed": Color(0.25, 0.45, 0.8, 0.95),
	&"active": Color(0.85, 0.5, 0.15, 0.95),
	&"dimmed": Color(0.3, 0.3, 0.3, 0.45),
}

## What it stands for: a family, a touch or an entry of the game's own.
var id: StringName
var is_family: bool = false
## Why it cannot be chosen, or nothing.
var reason: String = ""
var is_active: bool = false

var _material: StandardMaterial3D = StandardMaterial3D.new()
var _label: Label3D = Label3D.new()


func _init(caption: String = "") -> void:
	var disc: CylinderMesh = CylinderMesh.new()
	disc.top_radius = RADIUS
	disc.bottom_radius = RADIUS
	disc.height = 0.002
	disc.rings = 0
	disc.radial_segments = 32
	_material.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
	_material.transparency = BaseMaterial3D.TRANSPARENCY_ALPHA
	var mesh: MeshInstance3D = MeshInstance3D.new()
	mesh.mesh = disc
	mesh.material_override = _material
	mesh.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_OFF
	mesh.rotation.x = PI / 2
	add_child(mesh)
	_label.text = caption
	_label.pixel_size = 0.00055
	_label.width = 1.9 * RADIUS / _label.pixel_size
	_label.autowrap_mode = TextServer.AUTOWRAP_WORD_SMART
	_label.outline_size = 0
	_label.render_priority = 1
	_label.position.z = 0.003
	add_child(_label)


func paint(is_pointed_at: bool) -> void:
	var state: StringName = &"pointed" if is_pointed_at else &"plain"
	if is_active:
		state = &"active"
	elif not reason.is_empty():
		state = &"dimmed"
	_material.albedo_color = COLORS[state]
	_label.modulate.a = 0.5 if state == &"dimmed" else 1.0
	scale = Vector3.ONE * (1.1 if is_pointed_at else 1.0)
