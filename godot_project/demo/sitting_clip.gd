class_name SittingClip
extends AnimationPlayer
## The one clip of the demo: a figure sits down on a seat that is behind it. It is scripted.

const LENGTH: float = 1.6

## Each key's time, the hips' offset from rest, and the degrees of the trunk's lean and of the
## elbows' bend. The feet stay where they are.
const KEYS: Array[Array] = [
	[0.0, Vector3(0.0, -0.004, 0.0), 0.0, 10.0],
	[0.5, Vector3(0.0, -0.1, -0.16), 26.0, 25.0],
	[1.0, Vector3(0.0, -0.34, -0.42), 30.0, 45.0],
	[LENGTH, Vector3(0.0, -0.38, -0.48), 4.0, 52.0],
]

var _figure: Figure


func _init(figure: Figure) -> void:
	_figure = figure
	var clip: Animation = Animation.new()
	clip.length = LENGTH
	var hips: int = clip.add_track(Animation.TYPE_POSITION_3D)
	clip.track_set_path(hips, ^".:Hips")
	for key: Array in KEYS:
		clip.position_track_insert_key(hips, key[0], figure.rest_position("Hips") + key[1])
		var pose: Dictionary[String, Basis] = _pose(key[1], deg_to_rad(key[2]), deg_to_rad(key[3]))
		for bone: String in pose:
			var path: NodePath = NodePath(".:" + bone)
			if clip.find_track(path, Animation.TYPE_ROTATION_3D) < 0:
				clip.track_set_path(clip.add_track(Animation.TYPE_ROTATION_3D), path)
			var track: int = clip.find_track(path, Animation.TYPE_ROTATION_3D)
			clip.rotation_track_insert_key(track, key[0], pose[bone].get_rotation_quaternion())
	var library: AnimationLibrary = AnimationLibrary.new()
	library.add_animation(&"sit", clip)
	add_animation_library(&"", library)
	figure.add_child(self)


func rise() -> void:
	play_backwards(&"sit")


func _pose(offset: Vector3, lean: float, elbows: float) -> Dictionary[String, Basis]:
	var hip: Vector3 = _figure.rest_position("LeftUpperLeg")
	var to_ankle: Vector3 = _figure.rest_position("LeftFoot") - hip
	var reach: Vector3 = to_ankle - offset
	var half_bend: float = acos(minf(reach.length() / to_ankle.length(), 1.0))
	var forward: float = atan2(reach.z, -reach.y) - atan2(to_ankle.z, -to_ankle.y)
	var pose: Dictionary[String, Basis] = {
		"Hips": Basis(Vector3.RIGHT, 0.5 * lean),
		"Spine": Basis(Vector3.RIGHT, 0.5 * lean),
		"Head": Basis(Vector3.RIGHT, -0.5 * lean),
	}
	for side: String in Figure.SIDES:
		var arm: Basis = _figure.arm_space(side).basis
		var hanging: Basis = Basis(Vector3.FORWARD, (1.42 - Figure.ARM_DROOP) * Figure.SIDES[side])
		pose[side + "UpperArm"] = Basis(Vector3.LEFT, 0.3 * elbows) * hanging
		pose[side + "LowerArm"] = Basis(arm.x.cross(Vector3.BACK), elbows)
		pose[side + "UpperLeg"] = Basis(Vector3.LEFT, forward + half_bend + 0.5 * lean)
		pose[side + "LowerLeg"] = Basis(Vector3.RIGHT, 2.0 * half_bend)
		pose[side + "Foot"] = Basis(Vector3.RIGHT, forward - half_bend)
	return pose
