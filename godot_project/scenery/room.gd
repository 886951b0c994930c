@tool
class_name DemoRoom
extends StaticBody3D
## A room's floor, panelled walls and ceiling. They cast no shadow, so that the sun lights it.

const HEIGHT: float = 3.0
const PANEL_HEIGHT: float = 0.95
const THICKNESS: float = 0.2

@export var size: Vector2 = Vector2(8.0, 8.0)
@export var wall_color: Color = Color("f0dfc4")
@export var panel_color: Color = Color("8fb0a3")
@export var floor_color: Color = Color("bd8f60")

var _instance: MeshInstance3D = MeshInstance3D.new()
var _model: SceneryModel


func _init() -> void:
	add_child(_instance, false, INTERNAL_MODE_BACK)


func _enter_tree() -> void:
	_model = SceneryModel.new()
	_model.casts_shadow = false
	_add_floor()
	for quarter: int in 4:
		var turn: Basis = Basis(Vector3.UP, quarter * PI / 2.0)
		var distance: float = size[(quarter + 1) % 2] / 2.0
		_add_wall(Transform3D(turn, -turn.z * distance), size[quarter % 2])
	var ceiling: Vector3 = Vector3(size.x, THICKNESS, size.y)
	Solids.box(_model.glow, Vector3.UP * (HEIGHT + THICKNESS / 2.0), ceiling, Color("e9dfd0"))
	_model.apply_to(_instance, self)


func _add_floor() -> void:
	const PLANK: Vector2 = Vector2(0.2, 1.6)
	const JOINT: float = 0.005
	var slab: Vector3 = Vector3(size.x, THICKNESS, size.y)
	var area: Rect2 = Rect2(-size / 2.0, size)
	_model.add_collider(Vector3.DOWN * THICKNESS / 2.0, slab)
	Solids.box(
		_model.mesh, Vector3.DOWN * (THICKNESS / 2.0 + 0.003), slab, floor_color.darkened(0.3)
	)
	for row: int in ceili(size.x / PLANK.x):
		for step: int in ceili(size.y / PLANK.y) + 1:
			var start: Vector2 = area.position + PLANK * Vector2(row, step - fmod(0.37 * row, 1.0))
			var plank: Rect2 = Rect2(start, PLANK - Vector2.ONE * JOINT).intersection(area)
			var corners: PackedInt32Array = []
			for share: Vector2 in [Vector2(0, 0), Vector2(0, 1), Vector2(1, 1), Vector2(1, 0)]:
				var at: Vector2 = plank.position + plank.size * share
				corners.append(_model.mesh.add_point(Vector3(at.x, 0.0, at.y)))
			_model.mesh.add_face(corners, floor_color.darkened(_model.random.randf_range(0.0, 0.1)))


## The wall's space has its origin at the middle of its foot, and +Z into the room.
func _add_wall(place: Transform3D, length: float) -> void:
	var wall: PolyMesh = PolyMesh.new()
	var slab: AABB = AABB(
		Vector3(-length / 2.0, 0.0, -THICKNESS), Vector3(length, HEIGHT, THICKNESS)
	)
	_model.colliders.append(place * slab)
	# It darkens toward its corners and the ceiling, where less light would get.
	var below: PackedInt32Array = []
	for height: float in [0.0, HEIGHT - 0.7, HEIGHT]:
		var row: PackedInt32Array = []
		for across: float in [-length / 2.0, 0.7 - length / 2.0, length / 2.0 - 0.7, length / 2.0]:
			var shade: float = (
				1.0 - 0.1 * float(row.size() % 3 == 0) - 0.08 * float(height == HEIGHT)
			)
			row.append(wall.add_point(Vector3(across, height, 0.0), {}, Color(shade, shade, shade)))
		if below:
			wall.bridge(below, row, wall_color, false)
		below = row
	Solids.box(
		wall, Vector3.UP * PANEL_HEIGHT / 2.0, Vector3(length, PANEL_HEIGHT, 0.016), panel_color
	)
	for batten: int in int(length / 0.5):
		var at: Vector3 = Vector3(0.25 + 0.5 * batten - length / 2.0, PANEL_HEIGHT / 2.0, 0.0)
		Solids.box(wall, at, Vector3(0.05, PANEL_HEIGHT, 0.03), panel_color.lightened(0.1))
	# The skirting, the rail and the cornice, each by its middle's height and its own.
	for trim: Vector2 in [Vector2(0.06, 0.12), Vector2(PANEL_HEIGHT, 0.05), Vector2(HEIGHT, 0.2)]:
		Solids.box(wall, Vector3.UP * trim.x, Vector3(length, trim.y, 0.05), SceneryModel.CREAM)
	_model.mesh.append(wall, place)
