class_name HugMotion
extends RefCounted
## Scripted head and hand motion for a hug, for a player who stands at `stance` and faces its -Z.

const EYE_HEIGHT: float = 1.63

## The right hand's way from hanging, through wide open, to closed on the partner's back: its
## position, where its fingers point, and where its palm faces.
const WAY: Array[Array] = [
	[Vector3(0.24, 0.84, 0.0), Vector3(0.0, -1.0, -0.2), Vector3(-1.0, 0.0, 0.0)],
	[Vector3(0.58, 1.2, -0.3), Vector3(0.4, 0.0, -1.0), Vector3(-1.0, 0.0, -0.4)],
	[Vector3(0.4, 1.32, -0.5), Vector3(-0.5, 0.1, -1.0), Vector3(-1.0, 0.0, 0.5)],
	[Vector3(0.09, 1.32, -0.26), Vector3(-1.0, 0.1, -0.3), Vector3(-0.3, 0.0, 1.0)],
]

## Points on that way.
const HANGING: float = 0.0
const OPEN: float = 1.0
const CLOSED: float = 3.0


## The grip pose of the left (0) or right (1) hand, `closure` of the way from HANGING to CLOSED.
static func hand(side: int, closure: float) -> Transform3D:
	var last: int = WAY.size() - 1
	var from: int = mini(int(closure), last - 1)
	var mirror: Vector3 = Vector3(1.0 if side == 1 else -1.0, 1.0, 1.0)
	var values: Array[Vector3] = []
	for column: int in 3:
		var start: Vector3 = WAY[from][column]
		var before: Vector3 = WAY[maxi(from - 1, 0)][column]
		var after: Vector3 = WAY[mini(from + 2, last)][column]
		var end: Vector3 = WAY[from + 1][column]
		values.append(start.cubic_interpolate(end, before, after, closure - from) * mirror)
	return Transform3D(grip_basis(side, values[1], values[2]), values[0])


## The OpenXR grip rotation of a hand with its fingers along `fingers` and its palm toward `palm`.
static func grip_basis(side: int, fingers: Vector3, palm: Vector3) -> Basis:
	var y: Vector3 = -fingers.normalized()
	var x: Vector3 = palm.slide(y).normalized() * (1.0 if side == 0 else -1.0)
	# A controller's handle lies across the palm at a slant.
	return Basis(x, y, x.cross(y)) * Basis(Vector3.RIGHT, deg_to_rad(-30.0))


## The headset's pose. As `nestle` goes to 1, the head moves to the left, past the partner's.
static func head(nestle: float) -> Transform3D:
	var turn: Basis = Basis.from_euler(Vector3(-0.1, 0.2, 0.15) * nestle)
	return Transform3D(turn, Vector3(-0.07 * nestle, EYE_HEIGHT, 0.0))
