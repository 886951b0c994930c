class_name MotionClip
extends RefCounted
## A BVH file of the CMU motion capture database.

var frames = []
var _unit
var _joints = []


## `unit` is in metres.
func _init(path, unit = 0.05644):
	_unit = unit
	var parents = []
	var lines = FileAccess.get_file_as_string(path).split("\n", false)
	for line in lines:
		var words = line.strip_edges().split(" ", false)
		match words[0] if words else "":
			"ROOT", "JOINT", "End":
				_joints.append(
					{name = words[1], parent = parents[-1] if parents else -1, channels = []}
				)
				parents.append(_joints.size() - 1)
			"OFFSET":
				_joints[-1].offset = Vector3(float(words[1]), float(words[2]), float(words[3]))
			"CHANNELS":
				_joints[-1].channels = words.slice(2)
			"}":
				parents.pop_back()
			var first when first.is_valid_float():
				frames.append(line.split_floats(" ", false))
	# The first frame is a T-pose that was added to the recording.
	frames.pop_front()


## Each joint's transform in metres, by name.
func pose(frame):
	var values = frames[mini(frame, frames.size() - 1)]
	var next = 0
	var globals = []
	var named = {}
	for joint in _joints:
		var local = Transform3D(Basis(), joint.offset * _unit)
		for channel in joint.channels:
			var axis = Basis()["XYZ".find(channel[0])]
			if channel.ends_with("position"):
				local.origin += axis * values[next] * _unit
			else:
				local.basis *= Basis(axis, deg_to_rad(values[next]))
			next += 1
		globals.append(globals[joint.parent] * local if joint.parent >= 0 else local)
		named[joint.name] = globals[-1]
	return named


## A skeleton of its joints, with no mesh.
func build():
	var skeleton = Skeleton3D.new()
	for joint in _joints:
		var bone = skeleton.add_bone(
			joint.name if joint.name != "Site" else "end%d" % skeleton.get_bone_count()
		)
		skeleton.set_bone_parent(bone, joint.parent)
		skeleton.set_bone_rest(bone, Transform3D(Basis(), joint.offset * _unit))
	var heights = range(_joints.size()).map(
		func(bone): return skeleton.get_bone_global_rest(bone).origin.y
	)
	skeleton.set_bone_rest(0, skeleton.get_bone_rest(0).translated(Vector3.DOWN * heights.min()))
	skeleton.reset_bone_poses()
	return skeleton


## The same between two frames.
func blend(frame):
	var joints = pose(int(frame))
	var next = pose(int(frame) + 1)
	for title in joints:
		joints[title] = joints[title].interpolate_with(next[title], frame - int(frame))
	return joints


## Poses a skeleton from `build`. Its parent goes along with the hips, as a game's character would.
static func play(skeleton, joints):
	var hips = joints[skeleton.get_bone_name(0)]
	var facing = Basis(Vector3.UP, atan2(hips.basis.z.x, hips.basis.z.z))
	var root = Transform3D(facing, hips.origin.slide(Vector3.UP))
	skeleton.get_parent().transform = root
	for bone in skeleton.get_bone_count():
		if skeleton.get_bone_name(bone) in joints:
			var parent = skeleton.get_bone_parent(bone)
			var above = joints[skeleton.get_bone_name(parent)] if parent >= 0 else root
			skeleton.set_bone_pose(
				bone, above.affine_inverse() * joints[skeleton.get_bone_name(bone)]
			)


## Puts the headset on the actor's face, and a controller in each of their hands.
static func wear(headset, joints):
	headset.move_head(joints.Head * Transform3D(Basis(Vector3.UP, PI), Vector3(0, 0.08, 0.09)))
	for side in 2:
		var along = Vector3(1 - 2 * side, 0, 0)
		var in_hand = Transform3D(HugMotion.grip_basis(side, along, Vector3.DOWN), along * 0.08)
		headset.move_hand(side, joints[["LeftHand", "RightHand"][side]] * in_hand)
