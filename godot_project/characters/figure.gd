@tool
class_name Figure
extends Skeleton3D
## A stylised person, 1.75 m tall, who is built on entering the tree. It has no clips, since Embrace
## makes it idle, walk and look.
##
## It faces +Z and rests in an A-pose, with SkeletonProfileHumanoid's bone names.

const SIDES: Dictionary[String, float] = {"Left": 1.0, "Right": -1.0}

## How far the arms hang below level at rest, in radians.
const ARM_DROOP: float = 0.84
## How far the elbow and the wrist are from the shoulder, in metres.
const ELBOW: float = 0.28
const WRIST: float = 0.53

## Each finger's knuckle relative to the wrist, and its reach from there, in the arm's space.
const FINGERS: Dictionary[String, Array] = {
	"Thumb": [Vector3(0.022, -0.006, 0.02), Vector3(0.058, -0.012, 0.058)],
	"Index": [Vector3(0.086, 0.0, 0.029), Vector3(0.076, 0.0, 0.005)],
	"Middle": [Vector3(0.09, 0.0, 0.01), Vector3(0.082, 0.0, 0.0)],
	"Ring": [Vector3(0.087, 0.0, -0.01), Vector3(0.076, 0.0, -0.003)],
	"Little": [Vector3(0.08, 0.0, -0.028), Vector3(0.062, 0.0, -0.008)],
}

## Where each of a finger's three bones starts, as a share of its reach.
const FINGER_JOINTS: Array[float] = [0.0, 0.45, 0.75]

@export var style: FigureStyle

var _is_built: bool = false


static func finger_bones(side: String, finger: String) -> Array[String]:
	var stem: String = side + finger
	if finger == "Thumb":
		return [stem + "Metacarpal", stem + "Proximal", stem + "Distal"]
	return [stem + "Proximal", stem + "Intermediate", stem + "Distal"]


func _enter_tree() -> void:
	if _is_built:
		return
	_is_built = true
	if not style:
		style = FigureStyle.new()
	clear_bones()
	_add_trunk()
	for side: String in SIDES:
		_add_limbs(side)
	reset_bone_poses()
	if style.meshes.is_empty():
		style.meshes = _build_meshes()
	for index: int in style.meshes.size():
		var instance: MeshInstance3D = MeshInstance3D.new()
		instance.name = ["Body", "Face"][index]
		instance.mesh = style.meshes[index]
		instance.skin = create_skin_from_rest_transforms()
		instance.skeleton = ^".."
		add_child(instance)
	($Face as MeshInstance3D).cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_OFF


func rest_position(bone: String) -> Vector3:
	return get_bone_global_rest(find_bone(bone)).origin


## It has its origin at the shoulder, X along the arm, Y over the back of the hand, and Z forward.
func arm_space(side: String) -> Transform3D:
	var left: Transform3D = Transform3D(
		Basis(Vector3.FORWARD, ARM_DROOP), Vector3(0.168 * style.shoulders, 1.375, -0.005)
	)
	return left.scaled(Vector3(SIDES[side], 1.0, 1.0))


func _build_meshes() -> Array[ArrayMesh]:
	var body: PolyMesh = FigureBody.new(self).build()
	var head: PolyMesh = FigureHead.build(style)
	FigureHair.add_to(head, style)
	head.bind_to(find_bone("Head"))
	body.append(head, Transform3D(Basis.IDENTITY, FigureHead.CENTRE))
	var material: StandardMaterial3D = PolyMesh.create_material()
	# A face is friendlier without the hard shadows of its own hair and nose.
	material.disable_receive_shadows = true
	return [body.commit(material), FigureFace.build(style, find_bone("Head"), material)]


func _add_trunk() -> void:
	_add("Hips", "", Vector3(0.0, 0.95, 0.0))
	_add("Spine", "Hips", Vector3(0.0, 1.06, 0.0))
	_add("Chest", "Spine", Vector3(0.0, 1.22, 0.0))
	_add("Neck", "Chest", Vector3(0.0, 1.445, -0.012))
	_add("Head", "Neck", Vector3(0.0, 1.525, -0.005))


func _add_limbs(side: String) -> void:
	var mirror: Vector3 = Vector3(SIDES[side], 1.0, 1.0)
	var arm: Transform3D = arm_space(side)
	_add(side + "Shoulder", "Chest", Vector3(0.03, 1.39, -0.005) * mirror)
	_add(side + "UpperArm", side + "Shoulder", arm.origin)
	_add(side + "LowerArm", side + "UpperArm", arm * (Vector3.RIGHT * ELBOW))
	_add(side + "Hand", side + "LowerArm", arm * (Vector3.RIGHT * WRIST))
	for finger: String in FINGERS:
		var parent: String = side + "Hand"
		var bones: Array[String] = finger_bones(side, finger)
		for joint: int in bones.size():
			var offset: Vector3 = FINGERS[finger][0] + FINGERS[finger][1] * FINGER_JOINTS[joint]
			_add(bones[joint], parent, arm * (Vector3.RIGHT * WRIST + offset))
			parent = bones[joint]
	var stance: float = 0.09 * style.hips
	_add(side + "UpperLeg", "Hips", Vector3(stance, 0.9, 0.0) * mirror)
	_add(side + "LowerLeg", side + "UpperLeg", Vector3(stance + 0.004, 0.49, 0.005) * mirror)
	_add(side + "Foot", side + "LowerLeg", Vector3(stance + 0.008, 0.075, -0.02) * mirror)
	_add(side + "Toes", side + "Foot", Vector3(stance + 0.008, 0.02, 0.11) * mirror)


func _add(bone: String, parent: String, at: Vector3) -> void:
	var offset: Vector3 = at - (rest_position(parent) if parent else Vector3.ZERO)
	var index: int = add_bone(bone)
	set_bone_parent(index, find_bone(parent))
	set_bone_rest(index, Transform3D(Basis.IDENTITY, offset))
