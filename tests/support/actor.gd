class_name Actor
extends RefCounted
## A character with the four nodes at their defaults. It stands at the origin and faces +Z.

const MAIN_RIG = "rigs/quaternius_ual_mannequin.gltf"
const PARENTS = {
	"Spine": "Hips",
	"Chest": "Spine",
	"Head": "Chest",
	"LeftUpperArm": "Chest",
	"LeftLowerArm": "LeftUpperArm",
	"LeftHand": "LeftLowerArm",
	"LeftUpperLeg": "Hips",
	"LeftLowerLeg": "LeftUpperLeg",
	"LeftFoot": "LeftLowerLeg",
	"RightUpperArm": "Chest",
	"RightLowerArm": "RightUpperArm",
	"RightHand": "RightLowerArm",
	"RightUpperLeg": "Hips",
	"RightLowerLeg": "RightUpperLeg",
	"RightFoot": "RightLowerLeg",
}

static var _scenes = {}

var model
var skeleton
var ragdoll = ActiveRagdoll.new()
var touch = TouchInteraction.new()
var detector = HugDetector.new()
var face = EmbraceFace.new()


## The main rig playing its idle, or null if the test data is absent.
static func main(test):
	return from_file(test, MAIN_RIG, "Idle_Loop")


static func from_file(test, file, clip = ""):
	var loaded = load_model(test, file, clip)
	return Actor.new(loaded).enter(test) if loaded else null


static func mannequin(test):
	var root = Node3D.new()
	root.add_child(Mannequin.new())
	return Actor.new(root).enter(test)


static func load_model(test, file, clip = ""):
	var path = test.data(file)
	if path.is_empty():
		return null
	if path not in _scenes:
		var document = GLTFDocument.new()
		var state = GLTFState.new()
		document.append_from_file(path, state)
		var scene = document.generate_scene(state)
		_scenes[path] = PackedScene.new()
		_scenes[path].pack(scene)
		scene.free()
	var loaded = _scenes[path].instantiate()
	if clip:
		var animator = loaded.get_node("AnimationPlayer")
		animator.get_animation(clip).loop_mode = Animation.LOOP_LINEAR
		animator.autoplay = clip
	return loaded


func _init(from_model):
	model = from_model
	skeleton = model.find_children("*", "Skeleton3D", true, false)[0]


func equip():
	ragdoll.add_child(touch)
	ragdoll.add_child(detector)
	ragdoll.add_child(face)
	skeleton.add_child(ragdoll)


func enter(parent):
	equip()
	parent.add_child(model)
	return self


func play(clip):
	var animator = model.get_node("AnimationPlayer")
	animator.get_animation(clip).loop_mode = Animation.LOOP_LINEAR
	animator.play(clip, 0.3)


func at(part):
	return ragdoll.get_part_transform(part).origin


## Where a part's bone is in the clip. Outside a modifier, a skeleton shows its animated pose.
func animated(part):
	return skeleton.global_transform * skeleton.get_bone_global_pose(ragdoll.get_part_bone(part))
