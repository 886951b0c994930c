@tool
class_name Mannequin
extends Skeleton3D
## A skinned figure, 1.75 m tall, with fingers and a breathing idle. It builds itself when it
## enters the tree. It faces +Z and rests in a T-pose, with SkeletonProfileHumanoid's bone names.

const SIDES: Dictionary[String, float] = {"Left": 1.0, "Right": -1.0}

## Each finger's knuckle relative to the left wrist, and its reach from there.
const FINGERS: Dictionary[String, Array] = {
	"Thumb": [Vector3(0.022, -0.006, 0.022), Vector3(0.062, -0.008, 0.064)],
	"Index": [Vector3(0.088, 0.0, 0.029), Vector3(0.082, 0.0, 0.004)],
	"Middle": [Vector3(0.092, 0.0, 0.01), Vector3(0.088, 0.0, 0.0)],
	"Ring": [Vector3(0.089, 0.0, -0.01), Vector3(0.082, 0.0, -0.003)],
	"Little": [Vector3(0.082, 0.0, -0.028), Vector3(0.066, 0.0, -0.007)],
}

## Where each of a finger's three bones starts, as a share of its reach.
const FINGER_JOINTS: Array[float] = [0.0, 0.45, 0.75]

@export var color: Color = Color(0.87, 0.6, 0.4)
## Scales the trunk from front to back, and half as much from side to side.
@export_range(0.8, 1.5) var girth: float = 1.0
## Whether it plays its idle. Turn this off to pose it by other means.
@export var breathes: bool = true

var _built: bool = false


static func finger_bones(side: String, finger: String) -> Array[String]:
	var stem: String = side + finger
	if finger == "Thumb":
		return [stem + "Metacarpal", stem + "Proximal", stem + "Distal"]
	return [stem + "Proximal", stem + "Intermediate", stem + "Distal"]


func _enter_tree() -> void:
	if _built:
		return
	_built = true
	clear_bones()
	_add_trunk()
	for side: String in SIDES:
		_add_limbs(side)
	reset_bone_poses()

	var body: MeshInstance3D = MeshInstance3D.new()
	body.name = "Body"
	body.mesh = MannequinSkin.new(self).build(color)
	body.skin = create_skin_from_rest_transforms()
	body.skeleton = ^".."
	add_child(body)
	if breathes and not Engine.is_editor_hint():
		add_child(MannequinIdle.create_player(self))


func rest_position(bone: String) -> Vector3:
	return get_bone_global_rest(find_bone(bone)).origin


func _add_trunk() -> void:
	_add("Hips", "", Vector3(0.0, 0.96, 0.0))
	_add("Spine", "Hips", Vector3(0.0, 1.07, 0.0))
	_add("Chest", "Spine", Vector3(0.0, 1.24, 0.0))
	_add("Neck", "Chest", Vector3(0.0, 1.47, -0.015))
	_add("Head", "Neck", Vector3(0.0, 1.55, -0.005))


func _add_limbs(side: String) -> void:
	var mirror: Vector3 = Vector3(SIDES[side], 1.0, 1.0)
	var wrist: Vector3 = Vector3(0.715, 1.41, -0.01)
	_add(side + "Shoulder", "Chest", Vector3(0.03, 1.42, -0.01) * mirror)
	_add(side + "UpperArm", side + "Shoulder", Vector3(0.175, 1.41, -0.01) * mirror)
	_add(side + "LowerArm", side + "UpperArm", Vector3(0.46, 1.41, -0.01) * mirror)
	_add(side + "Hand", side + "LowerArm", wrist * mirror)
	for finger: String in FINGERS:
		var parent: String = side + "Hand"
		var bones: Array[String] = finger_bones(side, finger)
		for joint: int in bones.size():
			var offset: Vector3 = FINGERS[finger][0] + FINGERS[finger][1] * FINGER_JOINTS[joint]
			_add(bones[joint], parent, (wrist + offset) * mirror)
			parent = bones[joint]
	_add(side + "UpperLeg", "Hips", Vector3(0.088, 0.91, 0.0) * mirror)
	_add(side + "LowerLeg", side + "UpperLeg", Vector3(0.092, 0.495, 0.005) * mirror)
	_add(side + "Foot", side + "LowerLeg", Vector3(0.096, 0.075, -0.02) * mirror)
	_add(side + "Toes", side + "Foot", Vector3(0.096, 0.02, 0.11) * mirror)


func _add(bone: String, parent: String, at: Vector3) -> void:
	var offset: Vector3 = at - (rest_position(parent) if parent else Vector3.ZERO)
	var index: int = add_bone(bone)
	set_bone_parent(index, find_bone(parent))
	set_bone_rest(index, Transform3D(Basis.IDENTITY, offset))
