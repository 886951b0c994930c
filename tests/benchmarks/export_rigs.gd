extends SceneTree
## Saves each test rig as Godot imports it, with its skin and its clips, for `rust/bench`.

## Each rig's file, its idle clip and further clips.
const RIGS = {
	main =
	[
		Actor.MAIN_RIG,
		"Idle_Loop",
		"Walk_Loop",
		"Dance_Loop",
		"Jog_Fwd_Loop",
		"Sprint_Loop",
		"Sitting_Idle_Loop"
	],
	female = ["rigs/mesh2motion_female.glb"],
	mannequiny = ["rigs/mannequiny.glb", "idle_root_001", "run_root_001"],
	knight = ["rigs/kaykit_knight.glb", "Idle", "Running_A", "Running_B"],
	soldier = ["rigs/kenney_soldier.glb", "idle", "sprint"],
	fox = ["rigs/khronos_fox.glb"],
	readyplayerme = ["rigs/readyplayerme.glb"],
}

const CLIP_RATE = 90.0


func _initialize():
	_export_all(OS.get_cmdline_user_args()[0])


func _export_all(folder):
	await process_frame
	var stage = TestCase.new()
	root.add_child(stage)
	var ours = Node3D.new()
	ours.add_child(Mannequin.new())
	stage.add_child(ours)
	var idle = ours.find_children("*", "AnimationPlayer", true, false)[0].get_animation_list()[0]
	_export(ours, [idle], folder.path_join("ours.json"))
	for title in RIGS:
		var model = Actor.load_model(stage, RIGS[title][0])
		if model:
			stage.add_child(model)
			_export(model, RIGS[title].slice(1), folder.path_join(title + ".json"))
	stage.free()
	quit()


func _export(model, clips, path):
	var skeleton = model.find_children("*", "Skeleton3D", true, false)[0]
	var rig = {root = _columns(skeleton.global_transform), bones = [], surfaces = [], clips = []}
	for bone in skeleton.get_bone_count():
		var rest = _columns(skeleton.get_bone_rest(bone))
		rig.bones.append([skeleton.get_bone_name(bone), skeleton.get_bone_parent(bone), rest])
	for mesh in model.find_children("*", "MeshInstance3D", true, false):
		if mesh.get_node_or_null(mesh.skeleton) == skeleton:
			rig.surfaces.append_array(_surfaces(mesh, skeleton))
	for clip in clips:
		var animator = model.find_children("*", "AnimationPlayer", true, false)[0]
		rig.clips.append([clip, _frames(animator, clip, skeleton)])
	FileAccess.open(path, FileAccess.WRITE).store_string(JSON.stringify(rig))


func _surfaces(instance, skeleton):
	var skin = instance.skin if instance.skin else skeleton.create_skin_from_rest_transforms()
	var binds = []
	for bind in skin.get_bind_count():
		var title = skin.get_bind_name(bind)
		var bone = skeleton.find_bone(title) if title else skin.get_bind_bone(bind)
		binds.append([bone, _columns(skin.get_bind_pose(bind))])
	var surfaces = []
	for surface in instance.mesh.get_surface_count():
		var arrays = instance.mesh.surface_get_arrays(surface)
		if arrays[Mesh.ARRAY_BONES]:
			var found = {binds = binds, bones = arrays[Mesh.ARRAY_BONES]}
			found.vertices = Array(arrays[Mesh.ARRAY_VERTEX]).map(
				func(at): return [at.x, at.y, at.z]
			)
			found.weights = arrays[Mesh.ARRAY_WEIGHTS]
			found.indices = arrays[Mesh.ARRAY_INDEX] if arrays[Mesh.ARRAY_INDEX] else []
			surfaces.append(found)
	return surfaces


func _frames(animator, clip, skeleton):
	var frames = []
	animator.play(clip)
	for frame in roundi(animator.get_animation(clip).length * CLIP_RATE):
		animator.seek(frame / CLIP_RATE, true)
		frames.append(range(skeleton.get_bone_count()).map(skeleton.get_bone_pose).map(_columns))
	return frames


func _columns(place):
	var columns = [place.basis.x, place.basis.y, place.basis.z, place.origin]
	return columns.map(func(column): return [column.x, column.y, column.z])
