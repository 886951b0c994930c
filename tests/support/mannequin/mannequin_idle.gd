@tool
class_name MannequinIdle
extends RefCounted
## The mannequin's idle: it stands with its arms down, and breathes.

const BREATH_SECONDS: float = 4.0
const KEYS: int = 16


## A player that starts by itself once it is a child of `rig`.
static func create_player(rig: Mannequin) -> AnimationPlayer:
	var idle: Animation = Animation.new()
	idle.length = BREATH_SECONDS
	idle.loop_mode = Animation.LOOP_LINEAR
	for key: int in KEYS:
		var pose: Dictionary[String, Vector3] = _pose(sin(TAU * key / KEYS))
		for bone: String in pose:
			var path: NodePath = NodePath(".:" + bone)
			if key == 0:
				idle.track_set_path(idle.add_track(Animation.TYPE_ROTATION_3D), path)
			var track: int = idle.find_track(path, Animation.TYPE_ROTATION_3D)
			var rotation: Quaternion = Quaternion.from_euler(pose[bone] * PI / 180.0)
			idle.rotation_track_insert_key(track, BREATH_SECONDS * key / KEYS, rotation)
	var hips: int = idle.add_track(Animation.TYPE_POSITION_3D)
	idle.track_set_path(hips, ^".:Hips")
	idle.position_track_insert_key(hips, 0.0, rig.rest_position("Hips") + Vector3(0, -0.006, 0))

	var library: AnimationLibrary = AnimationLibrary.new()
	library.add_animation(&"Idle", idle)
	var player: AnimationPlayer = AnimationPlayer.new()
	player.name = "AnimationPlayer"
	player.add_animation_library(&"", library)
	player.autoplay = &"Idle"
	return player


## Euler angles in degrees. `breath` runs from -1, all out, to 1, all in.
static func _pose(breath: float) -> Dictionary[String, Vector3]:
	var pose: Dictionary[String, Vector3] = {
		"Spine": Vector3(1.5 + 0.5 * breath, 0.0, 0.0),
		"Chest": Vector3(-1.6 * breath, 0.0, 0.0),
		"Head": Vector3(1.0 * breath, 0.0, 0.0),
	}
	for side: String in Mannequin.SIDES:
		var mirror: Vector3 = Vector3(1.0, Mannequin.SIDES[side], Mannequin.SIDES[side])
		pose[side + "Shoulder"] = Vector3(0.0, 0.0, -4.0 + 1.5 * breath) * mirror
		pose[side + "UpperArm"] = Vector3(3.0, 0.0, -74.0 - breath) * mirror
		pose[side + "LowerArm"] = Vector3(0.0, -16.0, 0.0) * mirror
		pose[side + "Hand"] = Vector3(0.0, 0.0, -6.0) * mirror
		pose[side + "UpperLeg"] = Vector3(-5.0, 0.0, 2.0) * mirror
		pose[side + "LowerLeg"] = Vector3(10.0, 0.0, 0.0)
		pose[side + "Foot"] = Vector3(-5.0, 6.0, -2.0) * mirror
		for finger: String in Mannequin.FINGERS:
			for bone: String in Mannequin.finger_bones(side, finger):
				var curl: Vector3 = Vector3(0, 12, -5) if finger == "Thumb" else Vector3(0, 0, -18)
				pose[bone] = curl * mirror
	return pose
