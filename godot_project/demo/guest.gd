class_name DemoGuest
extends Node3D
## A model from a file of the player's, which is made huggable while the game runs.

const MAX_MEGABYTES: int = 200

## A model outside these heights, in metres, would not suit the room, and gets the third.
const LEAST_HEIGHT: float = 0.9
const MOST_HEIGHT: float = 2.1
const USUAL_HEIGHT: float = 1.7

## A body's ankles are taken to be at most this share of its height above its soles.
const ANKLE_SHARE: float = 0.1

var toucher: TouchInteraction
var detector: HugDetector


## Call it once the node is in the tree. Returns why the file will not do, or an empty string.
func load_model(path: String) -> String:
	var extension: String = path.get_extension().to_lower()
	if extension not in ["glb", "gltf", "vrm", "fbx"]:
		return "Only .glb, .gltf, .vrm and .fbx files can be read. Export it as one of those."
	if FileAccess.get_size(path) > MAX_MEGABYTES * 1_000_000:
		return "It is larger than %d MB. Export it with smaller textures." % MAX_MEGABYTES
	var document: GLTFDocument = FBXDocument.new() if extension == "fbx" else GLTFDocument.new()
	var state: GLTFState = FBXState.new() if extension == "fbx" else GLTFState.new()
	var model: Node3D
	if document.append_from_file(path, state) == OK:
		model = document.generate_scene(state) as Node3D
	if not model:
		return "It is damaged, or compressed in a way that Godot cannot read. Export it again."
	add_child(model)
	var skeletons: Array[Node] = model.find_children("*", "Skeleton3D", true, false)
	if skeletons.is_empty():
		return "It has no skeleton. Rig it, and export it with its skin."
	skeletons.sort_custom(
		func(a: Skeleton3D, b: Skeleton3D) -> bool: return a.get_bone_count() > b.get_bone_count()
	)
	return _make_huggable(model, skeletons[0] as Skeleton3D)


func walk_up_to(player: PhysicsBody) -> void:
	toucher.finished.connect(_on_arrived.unbind(2), CONNECT_ONE_SHOT)
	toucher.move_to(player)


func _on_arrived() -> void:
	if is_inside_tree():
		detector.invite()


func _make_huggable(model: Node3D, skeleton: Skeleton3D) -> String:
	var ragdoll: ActiveRagdoll = ActiveRagdoll.new()
	skeleton.reset_bone_poses()
	ragdoll.name = "ActiveRagdoll"
	ragdoll.character = self
	skeleton.add_child(ragdoll)
	if ragdoll.get_part_bone(&"LeftUpperArm") < 0 or ragdoll.get_part_bone(&"Head") < 0:
		return "Its skeleton is not that of an upright person, with two arms, two legs and a head."
	var bone_place: Callable = func(part: StringName) -> Vector3:
		return to_local(
			skeleton.to_global(skeleton.get_bone_global_rest(ragdoll.get_part_bone(part)).origin)
		)
	var feet: Vector3 = (bone_place.call(&"LeftUpperLeg") + bone_place.call(&"RightUpperLeg")) / 2.0
	# A rig with no feet is taken to stand on its origin's floor.
	var has_feet: bool = ragdoll.get_part_bone(&"LeftFoot") >= 0
	feet.y = bone_place.call(&"LeftFoot").y if has_feet else 0.0
	toucher = TouchInteraction.new()
	toucher.answer_offers = true
	ragdoll.add_child(toucher)
	var height: float = (to_local(toucher.get_zone_transform(&"head_top").origin) - feet).y
	var size: float = (
		1.0 if height >= LEAST_HEIGHT and height <= MOST_HEIGHT else USUAL_HEIGHT / height
	)
	var ahead: Vector3 = (
		(bone_place.call(&"LeftUpperLeg") - bone_place.call(&"RightUpperLeg")).cross(Vector3.UP)
	)
	var to_front: Basis = Basis.looking_at(ahead, Vector3.UP, true).inverse().scaled(
		Vector3.ONE * size
	)
	var under_feet: Vector3 = (
		feet + Vector3.DOWN * minf(feet.y if feet.y > 0.0 else INF, ANKLE_SHARE * height)
	)
	# The ragdoll is made anew for the model's new place and size.
	skeleton.remove_child(ragdoll)
	model.transform = Transform3D(to_front).translated_local(-under_feet) * model.transform
	skeleton.add_child(ragdoll)
	detector = HugDetector.new()
	ragdoll.add_child(detector)
	ragdoll.add_child(EmbraceFace.new())
	return ""
