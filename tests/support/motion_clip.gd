class_name MotionClip
extends RefCounted
## A BVH file of the CMU motion capture database.

const METRES_A_UNIT = 0.05644

var frames = []
var _joints = []


func _init(path):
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
		var local = Transform3D(Basis(), joint.offset * METRES_A_UNIT)
		for channel in joint.channels:
			var axis = Basis()["XYZ".find(channel[0])]
			if channel.ends_with("position"):
				local.origin += axis * values[next] * METRES_A_UNIT
			else:
				local.basis *= Basis(axis, deg_to_rad(values[next]))
			next += 1
		globals.append(globals[joint.parent] * local if joint.parent >= 0 else local)
		named[joint.name] = globals[-1]
	return named


## Puts the headset on the actor's face, and a controller in each of their hands.
static func wear(headset, joints):
	headset.move_head(joints.Head * Transform3D(Basis(Vector3.UP, PI), Vector3(0, 0.08, 0.09)))
	for side in 2:
		var along = Vector3(1 - 2 * side, 0, 0)
		var in_hand = Transform3D(HugMotion.grip_basis(side, along, Vector3.DOWN), along * 0.08)
		headset.move_hand(side, joints[["LeftHand", "RightHand"][side]] * in_hand)
