@tool
class_name GardenModels
extends SceneryModel
## The kinds of Furniture that grow, and the land beyond.


func add_plant() -> void:
	const LEAVES: int = 15
	_add_pot(0.19, 0.36)
	for leaf: int in LEAVES:
		var turn: Basis = Basis(Vector3.UP, 2.4 * leaf)
		var rise: float = float(leaf) / LEAVES
		var tip: Vector3 = turn * Vector3(0.0, 0.65 + 0.7 * rise, 0.26 - 0.2 * rise)
		var green: Color = color.lightened(random.randf_range(0.0, 0.18))
		var blade: Basis = turn * Basis(Vector3.RIGHT, 1.1 - 0.8 * rise)
		Solids.rod(mesh, Vector3.UP * 0.3, tip, 0.006, color.darkened(0.2))
		Solids.ellipsoid(
			mesh, Transform3D(blade, tip + blade.y * 0.12), Vector3(0.085, 0.16, 0.012), green, 8
		)


func add_tree() -> void:
	random.seed = hash(width)
	_add_pot(0.4, 0.5)
	Solids.lathe(mesh, Vector3.ZERO, [Vector2(0.09, 0.4), Vector2(0.05, 2.5)], WALNUT, 8)
	for clump: int in 7:
		var offset: Vector3 = Vector3(0.5, random.randf_range(-0.25, 0.25), 0.0)
		offset = offset.rotated(Vector3.UP, 1.1 * clump) if clump > 0 else Vector3.UP * 0.45
		var radii: Vector3 = Vector3(1.0, 0.85, 1.0) * random.randf_range(0.45, 0.6) * width
		var green: Color = color.lightened(random.randf_range(0.0, 0.15))
		Solids.ellipsoid(mesh, Vector3.UP * 2.7 + offset * width, radii, green)


func add_flower_bed() -> void:
	add_solid_box(Vector3(0.0, 0.18, 0.0), Vector3(width, 0.36, 0.4), CREAM.darkened(0.1), 0.025)
	for bush: int in int(width / 0.22):
		var at: Vector3 = Vector3(0.2 + 0.21 * bush - width / 2.0, 0.42, 0.0)
		var green: Color = color.lightened(random.randf_range(0.0, 0.15))
		Solids.ellipsoid(mesh, at, Vector3(0.17, random.randf_range(0.14, 0.22), 0.17), green, 8)
		for flower: int in 3:
			var way: Vector3 = Vector3(0.13, 0.13, 0.0).rotated(Vector3.UP, TAU * random.randf())
			Solids.ellipsoid(mesh, at + way, Vector3.ONE * 0.035, ACCENTS[[0, 1, 4][flower]], 6)


func add_hill() -> void:
	casts_shadow = false
	Solids.ellipsoid(mesh, Vector3.ZERO, Vector3(0.5, 0.2, 0.4) * width, color, 24)


func _add_pot(radius: float, height: float) -> void:
	var outline: Array[Vector2] = [
		Vector2(0.72 * radius, 0.0),
		Vector2(0.95 * radius, 0.84 * height),
		Vector2(1.04 * radius, 0.86 * height),
		Vector2(1.04 * radius, height),
		Vector2(0.9 * radius, height),
	]
	Solids.lathe(mesh, Vector3.ZERO, outline, CLAY)
	Solids.lathe(
		mesh, Vector3.ZERO, [outline[-1], Vector2(0.0, 0.9 * height)], WALNUT.darkened(0.4)
	)
	add_collider(Vector3.UP * height / 2.0, Vector3(1.7 * radius, height, 1.7 * radius))
