@tool
class_name FigureHair
extends RefCounted
## Adds hair to a figure's head: a shell in locks, and whatever sits on that.

const SIDES: int = 72
const ROWS: int = 11
const LOCKS: int = 18

## Where the hair ends, as a height on the head from -1 to 1, at each twelfth of a turn from the
## front toward the left.
const HAIRLINES: Dictionary[FigureStyle.Hair, Array] = {
	FigureStyle.Hair.CROP: [0.56, 0.6, 0.3, 0.0, -0.3, -0.55, -0.6, -0.55, -0.3, 0.0, 0.3, 0.46],
	FigureStyle.Hair.BOB: [0.42, 0.52, -0.6, -0.8, -0.8, -0.8, -0.8, -0.8, -0.8, -0.8, -0.6, 0.32],
	FigureStyle.Hair.BUN:
	[0.68, 0.48, 0.1, -0.02, -0.3, -0.52, -0.56, -0.52, -0.3, -0.02, 0.1, 0.48],
	FigureStyle.Hair.CURLS:
	[0.6, 0.56, 0.3, 0.05, -0.25, -0.5, -0.55, -0.5, -0.25, 0.05, 0.3, 0.56],
}


static func add_to(mesh: PolyMesh, style: FigureStyle) -> void:
	_add_shell(mesh, style)
	match style.hair:
		FigureStyle.Hair.BUN:
			var crown: Transform3D = Transform3D(
				Basis(Vector3.RIGHT, -0.75), Vector3(0, 0.1, -0.078)
			)
			Solids.torus(mesh, crown, 0.03, 0.008, style.band, 14)
			crown = crown.translated_local(Vector3.UP * 0.028)
			Solids.ellipsoid(mesh, crown, Vector3(0.046, 0.036, 0.046), style.hair_color, 14)
		FigureStyle.Hair.CURLS:
			_add_curls(mesh, style)
		FigureStyle.Hair.CROP:
			_add_quiff(mesh, style)


static func _hairline(style: FigureStyle, turn: float) -> float:
	var heights: Array = HAIRLINES[style.hair]
	var along: float = fposmod(turn / TAU, 1.0) * heights.size()
	var near: Array = range(-1, 3).map(
		func(step: int) -> float: return heights[posmod(int(along) + step, heights.size())]
	)
	return cubic_interpolate(near[1], near[2], near[0], near[3], fmod(along, 1.0))


static func _add_shell(mesh: PolyMesh, style: FigureStyle) -> void:
	var hangs: bool = style.hair == FigureStyle.Hair.BOB
	var below: PackedInt32Array = []
	for row: int in ROWS + 1:
		var ring: PackedInt32Array = []
		var share: float = maxf(row - 1.0, 0.0) / (ROWS - 1.0)
		for side: int in SIDES:
			var turn: float = TAU * side / SIDES
			var lock: float = absf(sin(turn * LOCKS / 2.0))
			var edge: float = _hairline(style, turn) - 0.06 * lock
			var height: float = sin(lerpf(asin(edge), PI / 2.0, share))
			var skin: Vector3 = FigureHead.point(turn, height)
			var at: Vector3 = skin
			if hangs and height < 0.0:
				at = FigureHead.point(turn, 0.55 * height) * Vector3(1, 0, 1) + Vector3.UP * skin.y
			var depth: float = 0.005 + (0.013 if hangs else 0.008) * smoothstep(0.0, 0.25, share)
			at += at.normalized() * (depth + 0.004 * lock * (1.0 - share))
			var shade: float = lerpf(0.8, 0.94, lock) + 0.06 * smoothstep(0.3, 0.8, height)
			shade = lerpf(shade, 0.95, share * share)
			ring.append(
				mesh.add_point(at if row > 0 else skin * 0.97, {}, Color(shade, shade, shade))
			)
		if below:
			mesh.bridge(below, ring, style.hair_color)
		below = ring


## Balls on a spiral, which spreads them evenly.
static func _add_curls(mesh: PolyMesh, style: FigureStyle) -> void:
	const COUNT: int = 110
	const GOLDEN_ANGLE: float = 2.39996
	for index: int in COUNT:
		var height: float = 1.0 - 2.0 * (index + 0.5) / COUNT
		var turn: float = index * GOLDEN_ANGLE
		if height > _hairline(style, turn) + 0.04:
			var radius: float = 0.023 + 0.007 * maxf(height, 0.0) + 0.002 * sin(7.0 * index)
			var color: Color = style.hair_color.lightened(0.03 + 0.03 * sin(3.0 * index))
			Solids.ellipsoid(
				mesh, FigureHead.point(turn, height) * 1.07, Vector3.ONE * radius, color, 9
			)


## Locks that are swept up and to one side.
static func _add_quiff(mesh: PolyMesh, style: FigureStyle) -> void:
	for index: int in 5:
		var turn: float = 0.36 * (index - 2.2)
		var root: Vector3 = FigureHead.point(turn, 0.74) * 1.04
		var sweep: Basis = Basis(Vector3.UP, turn) * Basis.from_euler(Vector3(-0.6, 0.0, 0.75))
		var color: Color = style.hair_color.darkened(0.04 * (index % 2))
		Solids.ellipsoid(mesh, Transform3D(sweep, root), Vector3(0.019, 0.042, 0.017), color)
