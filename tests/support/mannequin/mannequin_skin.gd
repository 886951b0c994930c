@tool
class_name MannequinSkin
extends RefCounted
## Builds the mannequin's mesh from tubes of elliptical rings.
##
## A ring is [centre, first radius, second radius, bone], and may name a second bone too.

const SEGMENTS: int = 16
const DARK: Color = Color(0.12, 0.1, 0.1)

var _rig: Mannequin
var _surface: SurfaceTool = SurfaceTool.new()


func _init(rig: Mannequin) -> void:
	_rig = rig


func build(color: Color) -> ArrayMesh:
	_surface.begin(Mesh.PRIMITIVE_TRIANGLES)
	_surface.set_color(color)
	_add_trunk()
	for side: String in Mannequin.SIDES:
		_add_arm(side)
		_add_leg(side)
	_add_blob(Vector3(0.0, 1.612, 0.096), Vector3(0.012, 0.02, 0.014))
	_surface.set_color(DARK)
	for side: float in Mannequin.SIDES.values():
		_add_blob(Vector3(0.031 * side, 1.642, 0.087), Vector3(0.009, 0.011, 0.007))
	_add_blob(Vector3(0.0, 1.575, 0.088), Vector3(0.018, 0.003, 0.005))

	var material: StandardMaterial3D = StandardMaterial3D.new()
	material.vertex_color_use_as_albedo = true
	material.vertex_color_is_srgb = true
	material.roughness = 0.7
	_surface.set_material(material)
	_surface.generate_normals()
	_surface.index()
	return _surface.commit()


func _add_trunk() -> void:
	var torso: Array[Array] = [
		[Vector3(0.0, 0.84, 0.0), 0.07, 0.05, "Hips"],
		[Vector3(0.0, 0.88, -0.005), 0.145, 0.092, "Hips"],
		[Vector3(0.0, 0.95, -0.008), 0.16, 0.105, "Hips"],
		[Vector3(0.0, 1.02, 0.0), 0.147, 0.097, "Hips"],
		[Vector3(0.0, 1.07, 0.003), 0.136, 0.092, "Hips", "Spine"],
		[Vector3(0.0, 1.09, 0.003), 0.135, 0.092, "Spine"],
		[Vector3(0.0, 1.2, 0.005), 0.146, 0.1, "Spine"],
		[Vector3(0.0, 1.23, 0.005), 0.15, 0.104, "Chest", "Spine"],
		[Vector3(0.0, 1.31, 0.005), 0.16, 0.11, "Chest"],
		[Vector3(0.0, 1.39, -0.003), 0.165, 0.095, "Chest"],
		[Vector3(0.0, 1.445, -0.01), 0.145, 0.066, "Chest"],
		[Vector3(0.0, 1.475, -0.015), 0.062, 0.052, "Chest"],
		[Vector3(0.0, 1.51, -0.01), 0.046, 0.047, "Neck"],
		[Vector3(0.0, 1.57, 0.0), 0.044, 0.046, "Head"],
	]
	for ring: Array in torso:
		var belly: float = (_rig.girth - 1.0) * smoothstep(1.46, 1.2, ring[0].y)
		ring[0] += Vector3.BACK * ring[2] * belly / 2.0
		ring[1] *= 1.0 + belly / 2.0
		ring[2] *= 1.0 + belly
	_add_tube(torso, Vector3.RIGHT, Vector3.BACK)
	_add_blob(Vector3(0.0, 1.645, 0.005), Vector3(0.076, 0.105, 0.094))
	_add_blob(Vector3(0.0, 1.6, 0.028), Vector3(0.06, 0.072, 0.067))


func _add_arm(side: String) -> void:
	var out: Vector3 = Vector3.RIGHT * Mannequin.SIDES[side]
	var upper: String = side + "UpperArm"
	var lower: String = side + "LowerArm"
	var hand: String = side + "Hand"
	var arm: Array[Array] = [
		[_rig.rest_position(upper) - out * 0.048, 0.02, 0.02, upper],
		[_rig.rest_position(upper) - out * 0.03, 0.042, 0.044, upper],
		[_rig.rest_position(upper) + out * 0.015, 0.052, 0.053, upper],
		[_rig.rest_position(upper) + out * 0.13, 0.045, 0.046, upper],
		[_rig.rest_position(lower) - out * 0.035, 0.037, 0.038, upper],
		[_rig.rest_position(lower), 0.038, 0.04, upper, lower],
		[_rig.rest_position(lower) + out * 0.035, 0.037, 0.039, lower],
		[_rig.rest_position(lower) + out * 0.09, 0.037, 0.039, lower],
		[_rig.rest_position(hand) - out * 0.025, 0.021, 0.027, lower],
		[_rig.rest_position(hand), 0.019, 0.027, hand, lower],
		[_rig.rest_position(hand) + out * 0.03, 0.017, 0.039, hand],
		[_rig.rest_position(hand) + out * 0.08, 0.013, 0.043, hand],
		[_rig.rest_position(hand) + out * 0.096, 0.008, 0.035, hand],
	]
	_add_tube(arm, Vector3.UP, Vector3.BACK)
	for finger: String in Mannequin.FINGERS:
		var bones: Array[String] = Mannequin.finger_bones(side, finger)
		var knuckle: Vector3 = _rig.rest_position(bones[0])
		var reach: Vector3 = Mannequin.FINGERS[finger][1] * Vector3(out.x, 1.0, 1.0)
		var radius: float = 0.012 if finger == "Thumb" else 0.0095
		var rings: Array[Array] = [[knuckle - reach * 0.1, radius, radius, hand]]
		for joint: int in bones.size():
			var before: String = bones[joint - 1] if joint > 0 else hand
			rings.append([_rig.rest_position(bones[joint]), radius, radius, bones[joint], before])
			radius *= 0.92
		rings.append([knuckle + reach * 0.95, radius, radius, bones[2]])
		_add_tube(rings, Vector3.UP, reach.cross(Vector3.UP).normalized())


func _add_leg(side: String) -> void:
	var upper: String = side + "UpperLeg"
	var lower: String = side + "LowerLeg"
	var foot: String = side + "Foot"
	var ankle: Vector3 = _rig.rest_position(foot)
	var leg: Array[Array] = [
		[_rig.rest_position(upper) + Vector3.UP * 0.05, 0.05, 0.06, upper, "Hips"],
		[_rig.rest_position(upper), 0.073, 0.084, upper],
		[_rig.rest_position(upper) + Vector3.DOWN * 0.12, 0.076, 0.083, upper],
		[_rig.rest_position(lower) + Vector3.UP * 0.05, 0.052, 0.055, upper],
		[_rig.rest_position(lower), 0.05, 0.054, upper, lower],
		[_rig.rest_position(lower) + Vector3(0.0, -0.05, -0.005), 0.049, 0.053, lower],
		[_rig.rest_position(lower) + Vector3(0.0, -0.13, -0.015), 0.052, 0.058, lower],
		[ankle + Vector3.UP * 0.05, 0.03, 0.034, lower],
		[ankle + Vector3.DOWN * 0.02, 0.032, 0.038, foot],
	]
	_add_tube(leg, Vector3.RIGHT, Vector3.BACK)
	var shoe: Array[Array] = [
		[Vector3(ankle.x, 0.028, -0.075), 0.024, 0.024, foot],
		[Vector3(ankle.x, 0.04, -0.055), 0.035, 0.04, foot],
		[Vector3(ankle.x, 0.044, 0.01), 0.039, 0.044, foot],
		[Vector3(ankle.x, 0.024, 0.11), 0.047, 0.024, foot, side + "Toes"],
		[Vector3(ankle.x, 0.015, 0.165), 0.036, 0.015, side + "Toes"],
	]
	_add_tube(shoe, Vector3.RIGHT, Vector3.UP, 0.5)


## An ellipsoid on the head.
func _add_blob(centre: Vector3, radii: Vector3) -> void:
	var rings: Array[Array] = []
	for step: int in range(1, 12):
		var angle: float = PI * step / 12.0
		var at: Vector3 = centre + Vector3.DOWN * radii.y * cos(angle)
		rings.append([at, radii.x * sin(angle), radii.z * sin(angle), "Head"])
	_add_tube(rings, Vector3.RIGHT, Vector3.BACK)


## `first` and `second` are the radii's directions. A `roundness` under 1 squares the rings off.
func _add_tube(
	rings: Array[Array], first: Vector3, second: Vector3, roundness: float = 1.0
) -> void:
	var along: Vector3 = (rings[-1][0] - rings[0][0]).normalized()
	var closed: Array[Array] = [_cap(rings[0], -along)]
	closed.append_array(rings)
	closed.append(_cap(rings[-1], along))
	var winding: float = -signf(first.cross(second).dot(along))
	var corners: Array[Vector2i] = [
		Vector2i(0, 0),
		Vector2i(0, 1),
		Vector2i(1, 0),
		Vector2i(0, 1),
		Vector2i(1, 1),
		Vector2i(1, 0)
	]
	for level: int in closed.size() - 1:
		for segment: int in SEGMENTS:
			for corner: Vector2i in corners:
				var ring: Array = closed[level + corner.x]
				var turn: float = winding * ((segment + corner.y) % SEGMENTS) / SEGMENTS
				var rim: Vector2 = Vector2.from_angle(TAU * turn)
				rim = rim.sign() * Vector2(absf(rim.x) ** roundness, absf(rim.y) ** roundness)
				_surface.set_bones([_rig.find_bone(ring[3]), _rig.find_bone(ring[-1]), 0, 0])
				_surface.set_weights([0.51, 0.49, 0.0, 0.0])
				_surface.add_vertex(ring[0] + first * rim.x * ring[1] + second * rim.y * ring[2])


func _cap(ring: Array, outward: Vector3) -> Array:
	var cap: Array = ring.duplicate()
	cap[0] += outward * minf(ring[1], ring[2]) * 0.2
	cap[1] = 0.0
	cap[2] = 0.0
	return cap
