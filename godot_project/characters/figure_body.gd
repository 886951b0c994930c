@tool
class_name FigureBody
extends RefCounted
## Builds a figure from the neck down. The arms and the legs grow out of openings in a coarse trunk,
## and subdividing that one surface makes the shoulders and the hips smooth.

const TRUNK_SIDES: int = 12
const LIMB_SIDES: int = 8

## The trunk's ring that is level with the armpits. An arm's opening is two bands high.
const ARMPIT: int = 8

## Subdivision shrinks a ring, so each is made this much larger, by its number of sides.
const ALLOWANCES: Dictionary[int, float] = {4: 1.35, LIMB_SIDES: 1.09, TRUNK_SIDES: 1.04}

const SOLE: Color = Color("f6f1e7")

var _figure: Figure
var _style: FigureStyle
var _mesh: PolyMesh = PolyMesh.new()

## The open end of the limb that is being built, and its points' angles round that.
var _end: PackedInt32Array
var _angles: PackedFloat32Array


func _init(figure: Figure) -> void:
	_figure = figure
	_style = figure.style


func build() -> PolyMesh:
	var rings: Array[PackedInt32Array] = _add_trunk()
	var crotch: int = _mesh.add_point(Vector3(0.0, 0.8, 0.0), _skin({"Hips": 1.0}))
	for side: String in Figure.SIDES:
		var front: int = 0 if side == "Left" else 6
		var seat: PackedInt32Array = []
		for step: int in range(6, -1, -1):
			seat.append(rings[0][(front + step) % TRUNK_SIDES])
		seat.append(crotch)
		_add_leg(side, seat)
		_add_shoe(side)
		_add_arm(side, _arm_opening(rings, front + 3))
		for finger: String in Figure.FINGERS:
			_add_finger(side, finger)
	return _mesh.subdivided()


## Weights by bone index, from weights by name.
func _skin(shares: Dictionary) -> Dictionary:
	var weights: Dictionary = {}
	for bone: String in shares:
		if shares[bone] > 0.0:
			weights[_figure.find_bone(bone)] = shares[bone]
	return weights


## The weights of a point that is `share` of the way from one bone to the next.
func _blend(from: String, to: String, share: float) -> Dictionary:
	return _skin({from: 1.0 - share, to: share})


## Returns its rings, from the bottom up.
func _add_trunk() -> Array[PackedInt32Array]:
	# Each ring's height, half width, depth in front and behind, and the colour below it.
	var levels: Array[Array] = [
		[0.85, 0.166, 0.082, 0.098, _style.trousers],
		[0.92, 0.166, 0.094, 0.112, _style.trousers],
		[0.965, 0.158, 0.094, 0.104, _style.trousers],
		[0.945, 0.172, 0.106, 0.118, _style.trim],
		[0.98, 0.168, 0.105, 0.112, _style.trim],
		[0.99, 0.17, 0.109, 0.114, _style.trim],
		[1.08, 0.152, 0.106, 0.098, _style.top],
		[1.18, 0.154, 0.113, 0.1, _style.top],
		[1.26, 0.16, 0.12, 0.104, _style.band],
		[1.345, 0.17, 0.108, 0.1, _style.top],
		[1.422, 0.168, 0.07, 0.078, _style.top],
		[1.455, 0.076, 0.056, 0.064, _style.top],
		[1.49, 0.062, 0.054, 0.06, _style.trim],
		[1.474, 0.044, 0.04, 0.046, _style.trim],
		[1.51, 0.04, 0.038, 0.044, _style.skin.darkened(0.06)],
		[1.57, 0.044, 0.04, 0.048, _style.skin.darkened(0.12)],
	]
	var rings: Array[PackedInt32Array] = []
	for level: Array in levels:
		var ring: PackedInt32Array = []
		for column: int in TRUNK_SIDES:
			var at: Vector3 = _trunk_point(level, TAU * column / TRUNK_SIDES)
			ring.append(_mesh.add_point(at, _trunk_weights(at)))
		for column: int in TRUNK_SIDES if rings else 0:
			var next: int = (column + 1) % TRUNK_SIDES
			if not (rings.size() - ARMPIT in [1, 2] and column % 6 in [2, 3]):
				_mesh.add_face(
					[rings[-1][column], rings[-1][next], ring[next], ring[column]], level[4]
				)
		rings.append(ring)
	_mesh.add_face(rings[-1], _style.skin)
	return rings


func _trunk_point(level: Array, turn: float) -> Vector3:
	var height: float = level[0]
	var belly: float = (_style.girth - 1.0) * exp(-pow((height - 1.08) / 0.24, 2.0))
	var frame: float = lerpf(_style.hips, _style.shoulders, smoothstep(1.0, 1.3, height))
	var width: float = level[1] * (frame + 0.45 * belly if height < 1.44 else 1.0)
	var depth: float = (
		level[2] * (1.0 + 1.3 * belly) if cos(turn) > 0.0 else level[3] * (1.0 + 0.4 * belly)
	)
	var level_part: Vector3 = Vector3(width * sin(turn), 0.0, depth * cos(turn))
	return level_part * ALLOWANCES[TRUNK_SIDES] + Vector3.UP * height


func _trunk_weights(at: Vector3) -> Dictionary:
	var side: String = "Left" if at.x > 0.0 else "Right"
	if at.y > 1.5:
		return _blend("Neck", "Head", smoothstep(1.48, 1.56, at.y))
	if at.y > 1.44:
		return _blend("Chest", "Neck", 0.3)
	if at.y > 1.3:
		var outer: float = smoothstep(0.1, 0.17, absf(at.x) / _style.shoulders)
		var shares: Vector3 = Vector3(1.0 - 0.65 * outer, 0.35 * outer, 0.3 * outer)
		return _skin({"Chest": shares.x, side + "Shoulder": shares.y, side + "UpperArm": shares.z})
	if at.y > 1.12:
		return _blend("Spine", "Chest", smoothstep(1.13, 1.27, at.y))
	if at.y > 0.94:
		return _blend("Hips", "Spine", smoothstep(0.99, 1.11, at.y))
	var thigh: float = smoothstep(0.96, 0.82, at.y) * smoothstep(0.0, 0.08, absf(at.x))
	return _blend("Hips", side + "UpperLeg", 0.7 * thigh)


## The points round the opening whose middle is in this column.
func _arm_opening(rings: Array[PackedInt32Array], column: int) -> PackedInt32Array:
	var opening: PackedInt32Array = []
	for step: int in LIMB_SIDES:
		var way: Vector2 = Vector2.from_angle(TAU * step / LIMB_SIDES).round()
		opening.append(rings[ARMPIT + 1 + int(way.y)][column + int(way.x)])
	return opening


## Starts a limb on an opening. The limb runs along the X axis of `space`.
func _begin_at(opening: PackedInt32Array, space: Transform3D) -> void:
	var flat: Array[Vector2] = []
	var middle: Vector2 = Vector2.ZERO
	for point: int in opening:
		var local: Vector3 = space.affine_inverse() * _mesh.points[point]
		flat.append(Vector2(local.y, local.z))
		middle += flat[-1] / opening.size()
	var step: float = signf((flat[0] - middle).cross(flat[1] - middle)) * TAU / opening.size()
	var phase: Vector2 = Vector2.ZERO
	for index: int in flat.size():
		phase += (flat[index] - middle).rotated(-step * index)
	_end = opening
	_angles = range(flat.size()).map(func(index: int) -> float: return phase.angle() + step * index)


## Starts a piece of its own, which runs along the X axis of `space`.
func _begin_apart(sides: int, space: Transform3D) -> void:
	var step: float = signf(space.basis.determinant()) * TAU / sides
	_end = []
	_angles = range(sides).map(func(index: int) -> float: return step * (index + 0.5))


## Adds a ring round the X axis of `space`, with radii along its Y and its Z.
func _extend(space: Transform3D, radii: Vector2, weights: Dictionary, color: Color) -> void:
	var ring: PackedInt32Array = []
	for angle: float in _angles:
		var rim: Vector2 = Vector2.from_angle(angle) * radii * ALLOWANCES[_angles.size()]
		ring.append(_mesh.add_point(space * Vector3(0.0, rim.x, rim.y), weights))
	if _end:
		_mesh.bridge(_end, ring, color)
	else:
		var cap: PackedInt32Array = ring.duplicate()
		cap.reverse()
		_mesh.add_face(cap, color)
	_end = ring


func _add_arm(side: String, opening: PackedInt32Array) -> void:
	# The bare arm's radius at distances from the shoulder.
	const BARE: Array[Vector2] = [
		Vector2(0.14, 0.043),
		Vector2(0.24, 0.038),
		Vector2(0.28, 0.037),
		Vector2(0.33, 0.037),
		Vector2(0.42, 0.03),
		Vector2(0.52, 0.022),
	]
	const CLOTH: float = 0.007
	var arm: Transform3D = _figure.arm_space(side)
	var bulk: float = 1.0 + (_style.girth - 1.0) / 3.0
	var add: Callable = func(along: float, radius: float, color: Color) -> void:
		var weights: Dictionary = _blend(
			side + "UpperArm", side + "LowerArm", smoothstep(0.23, 0.33, along)
		)
		_extend(arm.translated_local(Vector3.RIGHT * along), Vector2.ONE * radius, weights, color)
	var top: Transform3D = arm.translated_local(Vector3(0.062, 0.004, 0.0))
	_begin_at(opening, arm.rotated_local(Vector3.BACK, Figure.ARM_DROOP))
	var shoulder: Dictionary = _blend(side + "Shoulder", side + "UpperArm", 0.85)
	_extend(
		top.rotated_local(Vector3.BACK, 0.4), Vector2(0.056, 0.053) * bulk, shoulder, _style.top
	)
	var cuff: float = _style.sleeves * Figure.WRIST
	for index: int in BARE.size():
		var level: Vector2 = BARE[index] * Vector2(1.0, bulk)
		var last: Vector2 = BARE[maxi(index - 1, 0)] * Vector2(1.0, bulk)
		if last.x < cuff and cuff <= level.x:
			var radius: float = remap(cuff, last.x, level.x, last.y, level.y)
			add.call(cuff - 0.036, radius + 1.6 * CLOTH, _style.top)
			add.call(cuff - 0.03, radius + CLOTH, _style.trim)
			add.call(cuff + 0.004, radius + CLOTH, _style.trim)
			add.call(cuff - 0.008, radius, _style.trim)
		if level.x > cuff:
			add.call(level.x, level.y, _style.skin)
		elif level.x < cuff - 0.045:
			add.call(level.x, level.y + CLOTH, _style.top)
	_add_palm(side, arm.translated_local(Vector3.RIGHT * Figure.WRIST))


func _add_palm(side: String, wrist: Transform3D) -> void:
	# The distance from the wrist, the half thickness and the half width.
	for level: Vector3 in [
		Vector3(0.005, 0.018, 0.026),
		Vector3(0.035, 0.018, 0.04),
		Vector3(0.08, 0.015, 0.043),
		Vector3(0.099, 0.011, 0.039),
	]:
		var weights: Dictionary = _blend(
			side + "LowerArm", side + "Hand", 0.7 if level.x < 0.01 else 1.0
		)
		var space: Transform3D = wrist.translated_local(Vector3.RIGHT * level.x)
		_extend(space, Vector2(level.y, level.z), weights, _style.skin)
	_mesh.add_face(_end, _style.skin)


func _add_finger(side: String, finger: String) -> void:
	var bones: Array[String] = [side + "Hand"]
	bones.append_array(Figure.finger_bones(side, finger))
	var reach: Vector3 = Figure.FINGERS[finger][1]
	var knuckle: Vector3 = Vector3.RIGHT * Figure.WRIST + Figure.FINGERS[finger][0]
	var turn: Basis = Basis(Quaternion(Vector3.RIGHT, reach.normalized()))
	var space: Transform3D = _figure.arm_space(side) * Transform3D(turn, knuckle)
	var radius: float = 0.0135 if finger == "Thumb" else 0.0105
	var shares: Array[float] = [-0.25, 0.0, Figure.FINGER_JOINTS[1], Figure.FINGER_JOINTS[2], 1.04]
	_begin_apart(4, space)
	for index: int in shares.size():
		var weights: Dictionary = _skin({bones[mini(index, 3)]: 1.0})
		if index in [1, 2, 3]:
			weights = _blend(bones[index - 1], bones[index], 0.55)
		var ring: Transform3D = space.translated_local(
			Vector3.RIGHT * shares[index] * reach.length()
		)
		_extend(ring, Vector2.ONE * radius * (1.0 - 0.04 * index), weights, _style.skin)
	_mesh.add_face(_end, _style.skin)


func _add_leg(side: String, opening: PackedInt32Array) -> void:
	var hip: Vector3 = _figure.rest_position(side + "UpperLeg")
	var ankle: Vector3 = _figure.rest_position(side + "Foot")
	var down: Basis = Basis(Vector3.FORWARD, PI / 2.0)
	var bulk: float = 1.0 + (_style.girth - 1.0) / 3.0
	var turn_up: Color = _style.trousers.lightened(0.18)
	_begin_at(opening, Transform3D(down, hip))
	# Each ring's height and radius, and the colour above it.
	for level: Array in [
		[0.76, 0.078 * _style.hips, _style.trousers],
		[0.64, 0.07 * bulk, _style.trousers],
		[0.54, 0.059 * bulk, _style.trousers],
		[0.49, 0.057 * bulk, _style.trousers],
		[0.43, 0.056 * bulk, _style.trousers],
		[0.32, 0.055 * bulk, _style.trousers],
		[0.165, 0.044, _style.trousers],
		[0.162, 0.051, turn_up],
		[0.115, 0.05, turn_up],
		[0.13, 0.032, turn_up],
		[0.05, 0.032, _style.trim],
	]:
		var height: float = level[0]
		var centre: Vector3 = ankle.lerp(hip, inverse_lerp(ankle.y, hip.y, height))
		var weights: Dictionary = _blend(
			side + "UpperLeg", side + "LowerLeg", smoothstep(0.56, 0.42, height)
		)
		_extend(Transform3D(down, centre), Vector2(1.0, 1.08) * level[1], weights, level[2])
	_mesh.add_face(_end, _style.trim)


func _add_shoe(side: String) -> void:
	var forward: Basis = Basis(Vector3.UP, -PI / 2.0)
	var across: float = _figure.rest_position(side + "Foot").x
	var first_face: int = _mesh.faces.size()
	_begin_apart(LIMB_SIDES, Transform3D(forward))
	# Each ring's distance ahead of the hips, its half height and its half width.
	for level: Vector3 in [
		Vector3(-0.082, 0.04, 0.03),
		Vector3(-0.055, 0.05, 0.042),
		Vector3(0.015, 0.052, 0.045),
		Vector3(0.085, 0.033, 0.05),
		Vector3(0.145, 0.028, 0.047),
		Vector3(0.175, 0.02, 0.03),
	]:
		var weights: Dictionary = _blend(
			side + "Foot", side + "Toes", smoothstep(0.08, 0.14, level.x)
		)
		var space: Transform3D = Transform3D(forward, Vector3(across, level.y, level.x))
		_extend(space, Vector2(level.y, level.z), weights, _style.shoes)
		for point: int in _end:
			if _mesh.points[point].y < level.y:
				var is_lowest: bool = _mesh.points[point].y < 0.3 * level.y
				_mesh.points[point].y = -0.002 if is_lowest else 0.016
				_mesh.points[point].x = across + signf(_mesh.points[point].x - across) * level.z
	_mesh.add_face(_end, _style.shoes)
	for face: int in range(first_face, _mesh.faces.size()):
		var is_low: Callable = func(point: int) -> bool: return _mesh.points[point].y < 0.017
		if Array(_mesh.faces[face]).all(is_low):
			_mesh.colors[face] = SOLE
