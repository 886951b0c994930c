@tool
class_name Solids
extends RefCounted
## Adds simple solids to a PolyMesh. A place is a position or a transform.


## Turns an outline of radii and heights, from the bottom up, about the Y axis.
static func lathe(
	mesh: PolyMesh, place: Variant, outline: Array[Vector2], color: Color, sides: int = 16
) -> void:
	var solid: PolyMesh = PolyMesh.new()
	var below: PackedInt32Array = []
	for level: Vector2 in outline:
		var ring: PackedInt32Array = []
		for side: int in sides:
			var way: Vector3 = Vector3.BACK.rotated(Vector3.UP, TAU * side / sides)
			var is_shared: bool = is_zero_approx(level.x) and side > 0
			ring.append(
				ring[0] if is_shared else solid.add_point(way * level.x + Vector3.UP * level.y)
			)
		if below:
			solid.bridge(below, ring, color)
		below = ring
	mesh.append(solid, _transform(place))


static func ellipsoid(
	mesh: PolyMesh, place: Variant, radii: Vector3, color: Color, sides: int = 12
) -> void:
	var outline: Array[Vector2] = []
	var rows: int = roundi(0.6 * sides)
	for row: int in rows + 1:
		outline.append(Vector2.from_angle(PI * row / rows - PI / 2.0))
	lathe(mesh, _transform(place).scaled_local(radii), outline, color, sides)


## It stands on its place, and has crisp edges.
static func cylinder(
	mesh: PolyMesh, place: Variant, radius: float, height: float, color: Color, sides: int = 16
) -> void:
	var corners: Array[Vector2] = [
		Vector2.ZERO, Vector2(radius, 0.0), Vector2(radius, height), Vector2(0.0, height)
	]
	for corner: int in 3:
		lathe(mesh, place, [corners[corner], corners[corner + 1]], color, sides)


## A ring round the Y axis.
static func torus(
	mesh: PolyMesh, place: Variant, radius: float, thickness: float, color: Color, sides: int = 20
) -> void:
	var outline: Array[Vector2] = []
	for step: int in 7:
		outline.append(Vector2(radius, 0.0) + Vector2.from_angle(TAU * step / 6.0 + PI) * thickness)
	lathe(mesh, place, outline, color, sides)


static func rod(mesh: PolyMesh, from: Vector3, to: Vector3, radius: float, color: Color) -> void:
	var turn: Basis = Basis(Quaternion(Vector3.UP, from.direction_to(to)))
	cylinder(mesh, Transform3D(turn, from), radius, from.distance_to(to), color, 6)


## It is centred on its place.
static func box(mesh: PolyMesh, place: Variant, size: Vector3, color: Color) -> void:
	var solid: PolyMesh = PolyMesh.new()
	for axis: int in 3:
		for way: float in [-1.0, 1.0]:
			var face: PackedInt32Array = []
			for corner: Vector2 in [Vector2(-1, -1), Vector2(1, -1), Vector2(1, 1), Vector2(-1, 1)]:
				var at: Vector3 = Vector3.ZERO
				at[axis] = way
				at[(axis + 1) % 3] = corner.x * way
				at[(axis + 2) % 3] = corner.y
				face.append(solid.add_point(at * size / 2.0))
			solid.add_face(face, color)
	mesh.append(solid, _transform(place))


## A box with its edges rounded to a radius, such as a cushion.
static func rounded_box(
	mesh: PolyMesh, place: Variant, size: Vector3, radius: float, color: Color
) -> void:
	const QUARTER: int = 4
	var solid: PolyMesh = PolyMesh.new()
	var core: Vector3 = size / 2.0 - Vector3.ONE * radius
	var below: PackedInt32Array = []
	for row: int in 2 * QUARTER:
		var ring: PackedInt32Array = []
		var pitch: float = _corner_angle(row, QUARTER) - PI / 2.0
		for side: int in 4 * QUARTER:
			var yaw: float = _corner_angle(side, QUARTER)
			var way: Vector3 = Vector3(sin(yaw) * cos(pitch), sin(pitch), cos(yaw) * cos(pitch))
			var octant: Vector3 = Vector3(
				1 if side < 2 * QUARTER else -1,
				-1 if row < QUARTER else 1,
				1 if side < QUARTER or side >= 3 * QUARTER else -1
			)
			ring.append(solid.add_point(core * octant + way * radius))
		if below:
			solid.bridge(below, ring, color)
		else:
			var floor_face: PackedInt32Array = ring.duplicate()
			floor_face.reverse()
			solid.add_face(floor_face, color)
		below = ring
	solid.add_face(below, color)
	mesh.append(solid, _transform(place))


## Each right angle comes twice, once for the corner on each side of a flat face.
static func _corner_angle(step: int, quarter: int) -> float:
	return PI / 2.0 * (floorf(float(step) / quarter) + float(step % quarter) / (quarter - 1))


static func _transform(place: Variant) -> Transform3D:
	return place if place is Transform3D else Transform3D(Basis.IDENTITY, place)
