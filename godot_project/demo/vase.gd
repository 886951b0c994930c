@tool
class_name DemoVase
extends MeshInstance3D
## A hollow vase, 33 cm tall, that stands on its origin. Its mesh is closed, so it can be fractured.

const SIDES: int = 14
## Radii and heights, from the middle of the base, up the outside and down the inside.
const OUTLINE: Array[Vector2] = [
	Vector2(0.0, 0.0),
	Vector2(0.06, 0.0),
	Vector2(0.1, 0.08),
	Vector2(0.11, 0.15),
	Vector2(0.085, 0.22),
	Vector2(0.045, 0.27),
	Vector2(0.065, 0.33),
	Vector2(0.052, 0.33),
	Vector2(0.032, 0.27),
	Vector2(0.072, 0.215),
	Vector2(0.096, 0.15),
	Vector2(0.087, 0.085),
	Vector2(0.05, 0.015),
	Vector2(0.0, 0.015),
]

@export var color: Color = Color(0.2, 0.4, 0.7)


static func turn(glaze: Color = Color(0.2, 0.4, 0.7)) -> ArrayMesh:
	var tool: SurfaceTool = SurfaceTool.new()
	tool.begin(Mesh.PRIMITIVE_TRIANGLES)
	for ring: int in OUTLINE.size() - 1:
		for side: int in SIDES:
			var corners: Array[Vector3] = [
				_point(ring, side),
				_point(ring + 1, side),
				_point(ring + 1, side + 1),
				_point(ring, side + 1),
			]
			for first: int in [0, 2]:
				if (
					corners[first + 1] != corners[(first + 2) % 4]
					and corners[first] != corners[first + 1]
				):
					for corner: int in 3:
						tool.add_vertex(corners[(first + corner) % 4])
	tool.index()
	tool.generate_normals()
	var material: StandardMaterial3D = StandardMaterial3D.new()
	material.albedo_color = glaze
	material.roughness = 0.3
	tool.set_material(material)
	return tool.commit()


static func _point(ring: int, side: int) -> Vector3:
	var angle: float = TAU * (side % SIDES) / SIDES
	return Vector3(OUTLINE[ring].x * sin(angle), OUTLINE[ring].y, OUTLINE[ring].x * cos(angle))


func _enter_tree() -> void:
	mesh = turn(color)
