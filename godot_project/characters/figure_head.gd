@tool
class_name FigureHead
extends RefCounted
## The shape of a figure's head, about its own centre, and what is fixed to it.

const CENTRE: Vector3 = Vector3(0.0, 1.625, 0.008)
const RADII: Vector3 = Vector3(0.092, 0.112, 0.098)

const SIDES: int = 28
const ROWS: int = 20

const BLUSH: Color = Color(1.0, 0.8, 0.8)
const FRAMES: Color = Color("5b3a2e")


## On the skin, at a turn from straight ahead toward the left, and a height from -1 to 1.
static func point(turn: float, height: float) -> Vector3:
	var section: Vector3 = _section(height)
	return Vector3(section.x * sin(turn), height * RADII.y, section.z + section.y * cos(turn))


## On the face, at a place as it is seen from straight ahead.
static func face_point(at: Vector2) -> Vector3:
	var height: float = at.y / RADII.y
	return point(asin(clampf(at.x / _section(height).x, -1.0, 1.0)), height)


static func face_normal(at: Vector2) -> Vector3:
	const STEP: float = 0.001
	var across: Vector3 = (
		face_point(at + Vector2.RIGHT * STEP) - face_point(at - Vector2.RIGHT * STEP)
	)
	var upward: Vector3 = face_point(at + Vector2(0.0, STEP)) - face_point(at - Vector2(0.0, STEP))
	return across.cross(upward).normalized()


## What the skin's colour is multiplied by. It reddens the cheeks.
static func tint(at: Vector3) -> Color:
	var from_cheek: float = Vector2(absf(at.x) - 0.056, 1.3 * (at.y + 0.044)).length()
	return Color.WHITE.lerp(BLUSH, smoothstep(0.032, 0.0, from_cheek) * float(at.z > 0.0))


static func build(style: FigureStyle) -> PolyMesh:
	var mesh: PolyMesh = PolyMesh.new()
	var below: PackedInt32Array = []
	for row: int in ROWS + 1:
		var ring: PackedInt32Array = []
		for side: int in SIDES:
			var at: Vector3 = point(TAU * side / SIDES, -cos(PI * row / ROWS))
			ring.append(mesh.add_point(at, {}, tint(at)))
		if below:
			mesh.bridge(below, ring, style.skin)
		below = ring
	var warm: Color = style.skin * Color(1.0, 0.93, 0.91)
	Solids.ellipsoid(mesh, face_point(Vector2(0.0, -0.034)), Vector3(0.012, 0.0095, 0.01), warm)
	for side: float in Figure.SIDES.values():
		var ear: Transform3D = Transform3D(
			Basis(Vector3.UP, -0.5 * side), Vector3(side * 0.091, -0.02, -0.002)
		)
		Solids.ellipsoid(mesh, ear, Vector3(0.009, 0.021, 0.015), warm, 10)
		if style.has_glasses:
			_add_lens_frame(mesh, side)
	return mesh


## The half width, the half depth and the middle's offset ahead, at a height from -1 to 1.
static func _section(height: float) -> Vector3:
	var lower: float = clampf(-height, 0.0, 1.0)
	var fullness: float = sqrt(maxf(1.0 - pow(absf(height), 2.5 if height < 0.0 else 2.1), 0.0))
	var jaw: float = lower * lower
	return Vector3(
		RADII.x * fullness * (1.0 - 0.1 * jaw), RADII.z * fullness * (1.0 - 0.2 * jaw), 0.02 * jaw
	)


static func _add_lens_frame(mesh: PolyMesh, side: float) -> void:
	const RADIUS: float = 0.03
	const WIRE: float = 0.0018
	var turn: Basis = Basis(Vector3.UP, 0.2 * side)
	var centre: Vector3 = Vector3(side * 0.038, FigureFace.EYE.y, 0.1)
	var upright: Basis = turn * Basis(Vector3.RIGHT, PI / 2.0)
	Solids.torus(mesh, Transform3D(upright, centre), RADIUS, WIRE, FRAMES, 24)
	var hinge: Vector3 = centre + turn.x * side * RADIUS
	var temple: Vector3 = Vector3(side * 0.088, 0.0, 0.05)
	Solids.rod(mesh, centre - turn.x * side * RADIUS, Vector3(0.0, -0.005, 0.107), WIRE, FRAMES)
	Solids.rod(mesh, hinge, temple, WIRE, FRAMES)
	Solids.rod(mesh, temple, Vector3(side * 0.096, 0.002, -0.005), WIRE, FRAMES)
