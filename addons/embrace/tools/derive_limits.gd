extends SceneTree
## Writes a limits file from a rigged model's own clips:
##
## godot --headless --script addons/embrace/tools/derive_limits.gd -- MODEL OUT.limits.json


func _initialize() -> void:
	var arguments: PackedStringArray = OS.get_cmdline_user_args()
	var fault: String = "expected two arguments after --: the model, and the file to write"
	if arguments.size() == 2:
		fault = _derive(arguments[0], arguments[1])
	if not fault.is_empty():
		printerr("derive_limits: ", fault)
	quit(0 if fault.is_empty() else 1)


func _derive(path: String, output: String) -> String:
	var model: Node = _load(path)
	if not model:
		return '"%s" is not a scene or a glTF model' % path
	var skeletons: Array[Node] = model.find_children("*", "Skeleton3D", true, false)
	var animators: Array[Node] = model.find_children("*", "AnimationPlayer", true, false)
	var text: String = ""
	if skeletons and animators:
		var ragdoll: ActiveRagdoll = ActiveRagdoll.new()
		skeletons[0].add_child(ragdoll)
		text = ragdoll.derive_limits(animators[0] as AnimationPlayer)
	model.free()
	if text.is_empty():
		return '"%s" needs a humanoid Skeleton3D, and an AnimationPlayer with its clips' % path
	var file: FileAccess = FileAccess.open(output, FileAccess.WRITE)
	if not file or not file.store_string(text):
		return 'cannot write "%s": %s' % [output, error_string(FileAccess.get_open_error())]
	print("Wrote ", output)
	return ""


func _load(path: String) -> Node:
	if ResourceLoader.exists(path, "PackedScene"):
		var scene: PackedScene = load(path) as PackedScene
		return scene.instantiate() if scene else null
	var document: GLTFDocument = GLTFDocument.new()
	var state: GLTFState = GLTFState.new()
	if not FileAccess.file_exists(path) or document.append_from_file(path, state) != OK:
		return null
	return document.generate_scene(state)
