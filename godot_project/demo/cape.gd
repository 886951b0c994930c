@tool
class_name DemoCape
extends MeshInstance3D
## A cape of 20 by 20 vertices, skinned to one bone of its parent skeleton. Its top row is level, so
## an EmbraceCloth pins that by itself.

const SIDE: int = 20
## Half the angle through which it goes round the back, in radians.
const SPREAD: float = 1.15

@export var bone: StringName = &"Chest"
## The base of the neck in the skeleton's space, with +Z forward and in metres.
@export var collar: Transform3D = Transform3D(Basis.IDENTITY, Vector3(0.0, 1.48, -0.015))
@export var length: float = 1.0
@export var color: Color = Color(0.62, 0.12, 0.14)


func _enter_tree() -> void:
	var wearer: Skeleton3D = get_parent() as Skeleton3D
	if not wearer:
		return
	skeleton = ^".."
	skin = Skin.new()
	skin.add_named_bind(bone, wearer.get_bone_global_rest(wearer.find_bone(bone)).affine_inverse())
	var tool: SurfaceTool = SurfaceTool.new()
	tool.begin(Mesh.PRIMITIVE_TRIANGLES)
	for row: int in SIDE:
		for column: int in SIDE:
			var spot: Vector2 = Vector2(column, row) / (SIDE - 1)
			tool.set_uv(spot)
			tool.set_bones([0, 0, 0, 0])
			tool.set_weights([1.0, 0.0, 0.0, 0.0])
			tool.add_vertex(collar * _point(spot))
			if row > 0 and column > 0:
				for back: int in [0, 1, SIDE + 1, 0, SIDE + 1, SIDE]:
					tool.add_index(row * SIDE + column - back)
	tool.generate_normals()
	var wool: StandardMaterial3D = StandardMaterial3D.new()
	wool.albedo_color = color
	wool.cull_mode = BaseMaterial3D.CULL_DISABLED
	tool.set_material(wool)
	mesh = tool.commit()


## It widens quickly over the shoulders, and slowly from there down.
func _point(spot: Vector2) -> Vector3:
	var angle: float = SPREAD * (2.0 * spot.x - 1.0)
	var shoulders: float = 1.0 - exp(-12.0 * spot.y)
	var width: float = 0.13 + 0.1 * shoulders + 0.15 * spot.y
	var depth: float = 0.1 + 0.1 * shoulders + 0.08 * spot.y
	return Vector3(width * sin(angle), -length * spot.y, -depth * cos(angle))
