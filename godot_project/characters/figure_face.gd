@tool
class_name FigureFace
extends RefCounted
## Builds a figure's eyes, lids, brows and mouth as thin layers on its head. It is built once at
## rest and once for each blend shape, whose names are ones that EmbraceFace knows.

const SHAPES: Array[String] = [
	"blink", "look_left", "look_right", "look_up", "look_down", "smile", "surprised", "frown"
]

## The middle of the left eye as it is seen from ahead, and its half width and half height.
const EYE: Vector2 = Vector2(0.037, -0.008)
const EYE_SIZE: Vector2 = Vector2(0.0175, 0.0185)
const IRIS: Vector2 = Vector2(0.0128, 0.0148)
## How far a look moves the iris.
const GAZE: Vector2 = Vector2(0.007, 0.005)
const MOUTH_HEIGHT: float = -0.063

## The metres between one layer and the next.
const LAYER: float = 0.0003
const COLUMNS: int = 14

const INK: Color = Color("2e1f22")
const WHITE: Color = Color("fffaf4")
const MOUTH: Color = Color("7c2f35")
const TONGUE: Color = Color("d96f70")

var _style: FigureStyle
var _shape: String
var _mesh: PolyMesh = PolyMesh.new()
## 1 while the left half is built, and -1 for the right.
var _side: float = 1.0


static func build(style: FigureStyle, bone: int, material: Material) -> ArrayMesh:
	var mesh: ArrayMesh = ArrayMesh.new()
	var shapes: Array[Array] = []
	mesh.blend_shape_mode = Mesh.BLEND_SHAPE_MODE_NORMALIZED
	for shape: String in SHAPES:
		var arrays: Array = FigureFace.new(style, shape)._mesh.to_arrays()
		arrays[Mesh.ARRAY_COLOR] = null
		arrays[Mesh.ARRAY_INDEX] = null
		shapes.append(arrays)
		mesh.add_blend_shape(shape)
	var rest: PolyMesh = FigureFace.new(style, "")._mesh
	rest.bind_to(bone)
	mesh.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, rest.to_arrays(), shapes)
	mesh.surface_set_material(0, material)
	return mesh


func _init(style: FigureStyle, shape: String) -> void:
	_style = style
	_shape = shape
	_add_mouth()
	for side: float in Figure.SIDES.values():
		_side = side
		_add_eye()
		_add_lids()
		_add_brow()
		for freckle: Vector2 in [
			Vector2(0.03, -0.037), Vector2(0.043, -0.035), Vector2(0.038, -0.044)
		]:
			if style.has_freckles:
				_add_disc(freckle, Vector2.ONE * 0.0013, 1, style.skin * Color(0.8, 0.62, 0.52))


## 1 while this blend shape is built, and otherwise 0.
func _is(shape: String) -> float:
	return float(_shape == shape)


func _add_point(at: Vector2, layer: float, tint: Color = Color.WHITE) -> int:
	var place: Vector2 = at * Vector2(_side, 1.0)
	var normal: Vector3 = FigureHead.face_normal(place)
	_mesh.normals.append(normal)
	var lifted: Vector3 = FigureHead.face_point(place) + normal * layer * LAYER
	return _mesh.add_point(FigureHead.CENTRE + lifted, {}, tint)


## Fills the space between curves, from the lowest up. A curve takes a number from -1 to 1, and
## gives a point with its layer as Z.
func _add_band(curves: Array[Callable], color: Color) -> void:
	var below: PackedInt32Array = []
	for curve: Callable in curves:
		var row: PackedInt32Array = []
		for column: int in COLUMNS + 1:
			var at: Vector3 = curve.call(-cos(PI * column / COLUMNS) * _side)
			var tint: Color = (
				FigureHead.tint(at + Vector3.BACK) if color == _style.skin else Color.WHITE
			)
			row.append(_add_point(Vector2(at.x, at.y), at.z, tint))
		if below:
			_mesh.bridge(below, row, color, false)
		below = row


## An ellipse. With `is_in_eye` it is cut to the eye's outline, and is darker toward its top.
func _add_disc(
	centre: Vector2, radii: Vector2, layer: int, color: Color, is_in_eye: bool = false
) -> void:
	const SIDES: int = 20
	var middle: int = _add_point(centre, layer)
	var rim: PackedInt32Array = []
	for step: int in SIDES:
		var way: Vector2 = Vector2.from_angle(TAU * step / SIDES * _side)
		var at: Vector2 = centre + way * radii
		var shade: float = 1.0
		if is_in_eye:
			at = EYE + ((at - EYE) / EYE_SIZE).limit_length() * EYE_SIZE
			shade -= 0.25 + 0.25 * way.y
		rim.append(_add_point(at, layer, Color(shade, shade, shade)))
	for step: int in SIDES:
		_mesh.add_face([middle, rim[step - 1], rim[step]], color)


func _add_eye() -> void:
	var look: Vector2 = Vector2(
		(_is("look_left") - _is("look_right")) * _side, _is("look_up") - _is("look_down")
	)
	var iris: Vector2 = EYE + Vector2(-0.0012, 0.0) + look * GAZE
	_add_disc(EYE, EYE_SIZE, 2, WHITE)
	_add_disc(iris, IRIS, 3, _style.eyes, true)
	_add_disc(iris, IRIS * 0.56, 4, INK, true)
	_add_disc(iris + Vector2(0.004 * _side, 0.0048), Vector2.ONE * 0.0032, 5, Color.WHITE)
	_add_disc(iris - Vector2(0.0045 * _side, 0.006), Vector2.ONE * 0.0014, 5, Color.WHITE)


## A point across the eye. A height of 1 is on its upper outline, and -1 on its lower.
func _across_eye(across: float, height: float, layer: float, margin: float = 0.0) -> Vector3:
	var size: Vector2 = EYE_SIZE + Vector2.ONE * margin
	var at: Vector2 = EYE + Vector2(across, sqrt(1.0 - across * across) * height) * size
	return Vector3(at.x, at.y, layer)


func _add_lids() -> void:
	const MARGIN: float = 0.003
	var upper: float = 0.74 + 0.24 * _is("surprised") - 0.26 * _is("frown") - 0.1 * _is("smile")
	upper = lerpf(upper - 0.2 * _is("look_down") + 0.14 * _is("look_up"), -0.45, _is("blink"))
	var lower: float = -0.86 + 0.5 * _is("smile") + 0.42 * _is("blink") - 0.12 * _is("surprised")
	var lids: Array[Array] = [
		[
			_across_eye.bind(-1.0, 0.5, MARGIN),
			_across_eye.bind(-1.0, 5.0, 0.0005),
			_across_eye.bind(lower, 6.5),
		],
		[
			_across_eye.bind(upper, 7.5),
			_across_eye.bind((upper + 1.0) / 2.0, 7.5, 0.0003),
			_across_eye.bind(1.0, 6.0, 0.0006),
			_across_eye.bind(1.0, 0.5, MARGIN),
		],
	]
	for lid: Array in lids:
		_add_band(Array(lid, TYPE_CALLABLE, &"", null), _style.skin)
	var lash: Callable = func(across: float, rise: float) -> Vector3:
		var thickness: float = 0.0016 + 0.0009 * (across + 1.0)
		var flick: Vector3 = Vector3(0.0022 * across * absf(across), thickness, 0.0)
		return _across_eye(across, upper, 9.0) + flick * rise
	_add_band([lash.bind(-0.1), lash.bind(1.0)], INK)


func _add_brow() -> void:
	var lift: float = 0.003 * _is("smile") + 0.008 * _is("surprised") - 0.004 * _is("frown")
	var slope: float = -0.0012 + 0.0052 * _is("frown")
	var edge: Callable = func(across: float, rise: float) -> Vector3:
		var arch: float = 0.0035 * (1.0 - across * across) + slope * across + lift
		var thickness: float = (0.0024 - 0.0006 * across) * sqrt(1.0 - pow(across, 4.0))
		return Vector3(EYE.x + 0.002 + 0.017 * across, EYE.y + 0.028 + arch + rise * thickness, 3.0)
	_add_band([edge.bind(-1.0), edge.bind(1.0)], _style.hair_color.darkened(0.25))


## A point of the mouth, from its lower lip at a `height` of 0 to its upper at 1.
func _across_mouth(across: float, height: float, layer: float, width: float = 1.0) -> Vector3:
	var half_width: float = (
		0.02 + 0.007 * _is("smile") - 0.01 * _is("surprised") - 0.004 * _is("frown")
	)
	var curve: float = 0.006 + 0.003 * _is("smile") - 0.006 * _is("surprised") - 0.01 * _is("frown")
	var gap: float = 0.0022 + 0.014 * _is("smile") + 0.015 * _is("surprised")
	var x: float = across * width
	var drop: float = gap * sqrt(1.0 - x * x) * (0.75 - 0.25 * _is("surprised") - height)
	var y: float = MOUTH_HEIGHT + curve * x * x - drop - 0.002 * _is("smile")
	return Vector3(half_width * x, y, layer)


func _add_mouth() -> void:
	var teeth: float = 1.0 - 0.34 * _is("smile")
	var tongue: Callable = func(across: float) -> Vector3:
		var height: float = 0.05 + 0.3 * _is("smile") * sqrt(1.0 - across * across)
		return _across_mouth(across, height, 4.0, 0.55)
	var rows: Array[Callable] = []
	for height: float in [0.0, 0.5, 1.0]:
		rows.append(_across_mouth.bind(height, 2.5))
	_add_band(rows, MOUTH)
	_add_band([_across_mouth.bind(0.05, 4.0, 0.55), tongue], TONGUE)
	_add_band([_across_mouth.bind(teeth, 4.0, 0.8), _across_mouth.bind(1.0, 4.0, 0.8)], WHITE)
