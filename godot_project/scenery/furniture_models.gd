@tool
class_name FurnitureModels
extends SceneryModel
## The kinds of Furniture that stand on a floor indoors.

const SEAT_HEIGHT: float = 0.46


func add_sofa() -> void:
	_add_seats(2.0, 2)
	for side: float in [-1.0, 1.0]:
		var lean: Basis = Basis.from_euler(Vector3(-0.35, -0.5 * side, 0.1 * side))
		var place: Transform3D = Transform3D(lean, Vector3(0.68 * side, 0.63, -0.04))
		Solids.rounded_box(mesh, place, Vector3(0.36, 0.36, 0.13), 0.06, ACCENTS[int(side > 0.0)])


func add_armchair() -> void:
	_add_seats(0.92, 1)


func add_table() -> void:
	add_solid_box(Vector3(0.0, 0.78, 0.0), Vector3(width, 0.04, 0.6), OAK)
	_add_legs(Vector2(width / 2.0 - 0.07, 0.23), 0.76, color)


func add_round_table() -> void:
	Solids.cylinder(mesh, Vector3(0.0, 0.52, 0.0), 0.28, 0.03, OAK, 24)
	for leg: int in 3:
		var way: Vector3 = Vector3.BACK.rotated(Vector3.UP, TAU * leg / 3.0)
		Solids.rod(mesh, way * 0.24, way * 0.12 + Vector3.UP * 0.52, 0.016, WALNUT)
	add_collider(Vector3(0.0, 0.275, 0.0), Vector3(0.44, 0.55, 0.44))
	Solids.box(mesh, Vector3(-0.07, 0.565, 0.04), Vector3(0.15, 0.03, 0.21), ACCENTS[3])
	Solids.ellipsoid(mesh, Vector3(0.1, 0.6, -0.06), Vector3(0.045, 0.06, 0.045), CREAM)
	for stem: int in 3:
		var top: Vector3 = Vector3(0.1 + 0.04 * (stem - 1), 0.8 - 0.03 * stem, -0.06 + 0.02 * stem)
		Solids.rod(mesh, Vector3(0.1, 0.62, -0.06), top, 0.003, ACCENTS[2])
		Solids.ellipsoid(mesh, top, Vector3(0.02, 0.026, 0.02), ACCENTS[stem % 2], 8)


func add_sideboard() -> void:
	var doors: int = roundi(width / 0.5)
	add_solid_box(Vector3(0.0, 0.48, 0.0), Vector3(width, 0.76, 0.42), color)
	add_solid_box(Vector3(0.0, 0.88, 0.0), Vector3(width + 0.04, 0.04, 0.46), OAK)
	_add_legs(Vector2(width / 2.0 - 0.06, 0.15), 0.1, WALNUT)
	for door: int in doors:
		var across: float = width * ((door + 0.5) / doors - 0.5)
		var size: Vector3 = Vector3(width / doors - 0.05, 0.66, 0.02)
		Solids.box(mesh, Vector3(across, 0.48, 0.21), size, color.lightened(0.1))
		Solids.ellipsoid(mesh, Vector3(across, 0.72, 0.23), Vector3.ONE * 0.016, OAK, 8)
	var pot: Vector3 = Vector3(0.25 - width / 2.0, 0.97, -0.04)
	Solids.ellipsoid(mesh, pot, Vector3(0.085, 0.072, 0.085), CREAM, 16)
	Solids.ellipsoid(mesh, pot + Vector3.UP * 0.078, Vector3.ONE * 0.015, ACCENTS[0], 8)
	Solids.rod(mesh, pot + Vector3(0.06, -0.02, 0.0), pot + Vector3(0.135, 0.05, 0.0), 0.013, CREAM)
	var upright: Basis = Basis(Vector3.RIGHT, PI / 2.0)
	Solids.torus(mesh, Transform3D(upright, pot + Vector3.LEFT * 0.09), 0.04, 0.008, ACCENTS[0], 12)


func add_bookcase() -> void:
	const SHELVES: int = 5
	const SPACING: float = 0.37
	var height: float = SHELVES * SPACING + 0.08
	add_collider(Vector3(0.0, height / 2.0, 0.0), Vector3(width, height, 0.3))
	Solids.box(mesh, Vector3(0.0, height / 2.0, -0.14), Vector3(width, height, 0.02), WALNUT)
	for side: float in [-0.5, 0.5]:
		Solids.box(
			mesh, Vector3(side * width, height / 2.0, 0.0), Vector3(0.035, height, 0.31), OAK
		)
	for shelf: int in SHELVES + 1:
		var level: float = 0.08 + shelf * SPACING
		Solids.box(mesh, Vector3(0.0, level - 0.015, 0.0), Vector3(width, 0.03, 0.3), OAK)
		var across: float = 0.03 - width / 2.0
		while shelf < SHELVES and across < width / 2.0 - 0.1:
			var size: Vector3 = Vector3(
				random.randf_range(0.03, 0.06), random.randf_range(0.2, 0.29), 0.2
			)
			if random.randf() > 0.12:
				Solids.box(mesh, Vector3(across, level, -0.1) + size / 2.0, size, any_accent())
			else:
				across += 0.12
			across += size.x + 0.003


func add_bench() -> void:
	add_solid_box(Vector3(0.0, SEAT_HEIGHT - 0.025, 0.0), Vector3(width, 0.05, 0.42), OAK)
	_add_legs(Vector2(width / 2.0 - 0.1, 0.16), SEAT_HEIGHT - 0.05, color)
	for height: float in [0.64, 0.8]:
		add_solid_box(Vector3(0.0, height, -0.21), Vector3(width, 0.11, 0.035), OAK)
	for side: float in [-1.0, 1.0]:
		var foot: Vector3 = Vector3(side * (width / 2.0 - 0.1), 0.4, -0.24)
		Solids.rod(mesh, foot, foot + Vector3.UP * 0.45, 0.02, color)


## Its top is 85 cm high.
func add_pedestal() -> void:
	add_solid_box(Vector3(0.0, 0.82, 0.0), Vector3(width, 0.06, 0.35), color)
	add_solid_box(Vector3(0.0, 0.43, 0.0), Vector3(width - 0.08, 0.74, 0.27), color.darkened(0.05))
	add_solid_box(Vector3(0.0, 0.035, 0.0), Vector3(width, 0.07, 0.35), color)


func add_lamp() -> void:
	Solids.cylinder(mesh, Vector3.ZERO, 0.16, 0.03, WALNUT)
	Solids.rod(mesh, Vector3.ZERO, Vector3.UP * 1.5, 0.014, WALNUT)
	var shade: Array[Vector2] = [
		Vector2(0.0, 1.45), Vector2(0.23, 1.4), Vector2(0.14, 1.72), Vector2(0.0, 1.72)
	]
	Solids.lathe(glow, Vector3.ZERO, shade, LAMPLIGHT, 20)
	for point: int in glow.points.size():
		glow.tints[point] = Color.WHITE.lerp(
			Color(1.0, 0.84, 0.66), (glow.points[point].y - 1.4) / 0.32
		)
	add_collider(Vector3(0.0, 0.85, 0.0), Vector3(0.12, 1.7, 0.12))


func add_rug() -> void:
	var radii: Array[float] = [1.0, 0.93, 0.9, 0.8, 0.77, 0.36, 0.33, 0.0]
	var dyes: Array[Color] = [color.darkened(0.12), CREAM, color, ACCENTS[1], color.lightened(0.12)]
	casts_shadow = false
	for ring: int in radii.size() - 1:
		var outline: Array[Vector2] = [Vector2(radii[ring], 0.0), Vector2(radii[ring + 1], 0.0)]
		var place: Transform3D = Transform3D(
			Basis.from_scale(Vector3.ONE * width / 2.0), Vector3.UP * 0.004
		)
		Solids.lathe(
			mesh, place, outline, dyes[ring % dyes.size()] if ring < 5 else dyes[ring - 4], 48
		)


## Square tiles of foam.
func add_mat() -> void:
	var count: int = roundi(width)
	casts_shadow = false
	for tile: int in count * count:
		var cell: Vector2 = Vector2(tile % count, floorf(float(tile) / count))
		var at: Vector2 = cell - Vector2.ONE * (count - 1) / 2.0
		var dye: Color = color.lightened(0.14 * fmod(cell.x + cell.y, 2.0))
		Solids.box(mesh, Vector3(at.x, 0.0, at.y), Vector3(0.985, 0.012, 0.985), dye)


func _add_seats(length: float, seats: int) -> void:
	var inner: float = (length - 0.34) / seats
	_add_legs(Vector2(length / 2.0 - 0.1, 0.3), 0.12, WALNUT)
	add_solid_box(Vector3(0.0, 0.22, 0.0), Vector3(length, 0.22, 0.76), color.darkened(0.08), 0.04)
	add_solid_box(
		Vector3(0.0, 0.55, -0.32), Vector3(length, 0.66, 0.16), color.darkened(0.08), 0.07
	)
	for side: float in [-1.0, 1.0]:
		var arm: Vector3 = Vector3(side * (length / 2.0 - 0.08), 0.44, 0.01)
		add_solid_box(arm, Vector3(0.18, 0.42, 0.78), color, 0.08)
	for seat: int in seats:
		var across: float = inner * (seat - (seats - 1) / 2.0)
		var cushion: Color = color.lightened(0.08)
		add_solid_box(
			Vector3(across, SEAT_HEIGHT - 0.07, 0.09), Vector3(inner, 0.14, 0.62), cushion, 0.055
		)
		var back: Transform3D = Transform3D(
			Basis(Vector3.RIGHT, -0.18), Vector3(across, 0.69, -0.2)
		)
		Solids.rounded_box(mesh, back, Vector3(inner - 0.02, 0.48, 0.17), 0.075, cushion)


func _add_legs(corner: Vector2, height: float, paint: Color) -> void:
	for way: Vector2 in [Vector2(1, 1), Vector2(1, -1), Vector2(-1, 1), Vector2(-1, -1)]:
		var foot: Vector3 = Vector3(corner.x * way.x, 0.0, corner.y * way.y)
		Solids.lathe(mesh, foot, [Vector2(0.018, 0.0), Vector2(0.03, height)], paint, 8)
		add_collider(foot + Vector3.UP * height / 2.0, Vector3(0.05, height, 0.05))
