@tool
class_name WallModels
extends SceneryModel
## The kinds of Furniture that hang on a wall or from a ceiling.

const SLATE: Color = Color("33424d")


func _init() -> void:
	super()
	casts_shadow = false


## With a painted view, and curtains of its colour.
func add_window() -> void:
	var size: Vector2 = Vector2(width, 1.35)
	var middle: Vector3 = Vector3(0.0, 1.72, 0.0)
	_add_landscape(glow, middle, size, [Color("a9d6f2"), Color("a6cc8d"), Color("7fb574")])
	_add_frame(middle, size, 0.07, CREAM)
	Solids.box(mesh, middle + Vector3.BACK * 0.025, Vector3(0.035, size.y, 0.03), CREAM)
	Solids.box(mesh, middle + Vector3(0.0, 0.25, 0.025), Vector3(size.x, 0.035, 0.028), CREAM)
	Solids.box(mesh, Vector3(0.0, 1.0, 0.06), Vector3(width + 0.24, 0.04, 0.12), CREAM)
	var rail: Vector3 = Vector3(width / 2.0 + 0.42, 2.56, 0.1)
	Solids.rod(mesh, rail, rail * Vector3(-1, 1, 1), 0.014, WALNUT)
	for fold: int in 8:
		var across: float = (width / 2.0 + 0.02 + 0.09 * (fold % 4)) * (1.0 if fold < 4 else -1.0)
		var outline: Array[Vector2] = [Vector2(0.058, 0.72), Vector2(0.046, 2.55)]
		Solids.lathe(mesh, Vector3(across, 0.0, 0.1), outline, color.darkened(0.06 * (fold % 2)), 8)


func add_door() -> void:
	_add_frame(Vector3(0.0, 1.0, 0.0), Vector2(1.0, 2.2), 0.1, CREAM)
	Solids.box(mesh, Vector3(0.0, 1.05, 0.02), Vector3(1.0, 2.1, 0.05), color)
	for across: float in [-0.22, 0.22]:
		Solids.box(
			mesh, Vector3(across, 0.55, 0.045), Vector3(0.32, 0.7, 0.015), color.darkened(0.12)
		)
		for height: float in [1.33, 1.76]:
			Solids.box(glow, Vector3(across, height, 0.045), Vector3(0.36, 0.38, 0.01), LAMPLIGHT)
	Solids.ellipsoid(mesh, Vector3(0.42, 1.02, 0.08), Vector3.ONE * 0.032, ACCENTS[1])


## Its origin is its middle.
func add_picture() -> void:
	var size: Vector2 = Vector2(width, 0.72 * width)
	var dyes: Array[Color] = [color.lerp(CREAM, 0.75), color.lerp(CREAM, 0.3), color]
	_add_landscape(mesh, Vector3.ZERO, size, dyes)
	_add_frame(Vector3.ZERO, size, 0.035, WALNUT)


## A slate for a Label3D, which goes 3 cm in front of its origin.
func add_board() -> void:
	var size: Vector2 = Vector2(width, 0.62)
	Solids.box(mesh, Vector3.BACK * 0.01, Vector3(size.x, size.y, 0.02), SLATE)
	_add_frame(Vector3.ZERO, size, 0.04, OAK)


## With jars and pots on it.
func add_shelf() -> void:
	Solids.box(mesh, Vector3(0.0, 0.0, 0.1), Vector3(width, 0.03, 0.2), OAK)
	for jar: int in int(width / 0.2):
		var radius: float = random.randf_range(0.04, 0.07)
		var height: float = random.randf_range(0.1, 0.24)
		var outline: Array[Vector2] = [
			Vector2(0.7 * radius, 0.0),
			Vector2(radius, 0.35 * height),
			Vector2(0.9 * radius, 0.7 * height),
			Vector2(0.5 * radius, 0.88 * height),
			Vector2(0.62 * radius, height),
			Vector2(0.0, height),
		]
		Solids.lathe(
			mesh, Vector3(0.12 + 0.19 * jar - width / 2.0, 0.015, 0.1), outline, any_accent(), 10
		)


func add_wall_bars() -> void:
	for side: float in [-0.5, 0.5]:
		Solids.box(mesh, Vector3(side * width, 1.2, 0.07), Vector3(0.05, 2.4, 0.14), OAK)
	for rung: int in 13:
		var end: Vector3 = Vector3(width / 2.0, 0.2 + 0.175 * rung, 0.1)
		Solids.rod(mesh, end, end * Vector3(-1, 1, 1), 0.018, OAK.lightened(0.15))


## A string of flags that sags between two ends at its origin's height.
func add_bunting() -> void:
	var count: int = int(width / 0.3)
	var point: Callable = func(step: float) -> Vector3:
		var share: float = step / count
		return Vector3(width * (share - 0.5), -0.3 * width * share * (1.0 - share), 0.03)
	for flag: int in count:
		Solids.rod(mesh, point.call(flag), point.call(flag + 1), 0.004, CREAM)
		var tip: Vector3 = point.call(flag + 0.5) + Vector3.DOWN * 0.24
		for ends: Vector2 in [Vector2(0.9, 0.1), Vector2(0.1, 0.9)]:
			var corners: Array[Vector3] = [
				point.call(flag + ends.x), point.call(flag + ends.y), tip
			]
			mesh.add_face(corners.map(mesh.add_point), ACCENTS[flag % ACCENTS.size()])


## A lamp that hangs from its origin.
func add_pendant() -> void:
	Solids.rod(mesh, Vector3.DOWN * 0.3, Vector3.ZERO, 0.006, SLATE)
	Solids.ellipsoid(glow, Vector3.DOWN * 0.44, Vector3(0.2, 0.16, 0.2), LAMPLIGHT, 16)


func _add_frame(middle: Vector3, size: Vector2, border: float, paint: Color) -> void:
	for side: float in [-0.5, 0.5]:
		var upright: Vector3 = middle + Vector3(side * (size.x + border), 0.0, 0.03)
		var level: Vector3 = middle + Vector3(0.0, side * (size.y + border), 0.03)
		Solids.box(mesh, upright, Vector3(border, size.y, 0.06), paint)
		Solids.box(mesh, level, Vector3(size.x + 2.0 * border, border, 0.06), paint)


## A sky with a sun, and two ranges of hills, in the three `dyes`.
func _add_landscape(onto: PolyMesh, middle: Vector3, size: Vector2, dyes: Array[Color]) -> void:
	const STEPS: int = 16
	var sun: Vector3 = middle + Vector3(0.24 * size.x, 0.24 * size.y, 0.006)
	Solids.ellipsoid(onto, sun, Vector3(0.09 * size.y, 0.09 * size.y, 0.002), Color("fff3c9"), 16)
	for layer: int in dyes.size():
		var rows: Array[PackedInt32Array] = [[], []]
		for step: int in STEPS + 1:
			var across: float = float(step) / STEPS - 0.5
			var crest: float = 0.1 - 0.17 * layer + 0.08 * sin(5.0 * across + 2.6 * layer + width)
			for row: int in 2:
				var up: float = -0.5 if row == 0 else (crest if layer > 0 else 0.5)
				var at: Vector3 = Vector3(across * size.x, up * size.y, 0.004 + 0.004 * layer)
				rows[row].append(onto.add_point(middle + at))
		onto.bridge(rows[0], rows[1], dyes[layer], false)
