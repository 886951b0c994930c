extends "view.gd"
## A test in the editor, with a scene of its own that holds an imported model.

const EXTENSION = "res://addons/embrace/embrace.gdextension"
const CONTENT = "res://embrace_content"
const Model = preload("model.gd")
const FOREARM = Vector3(0.56, 1.42, 0)

var scene_path = "res://work/scene_%d.tscn" % Time.get_ticks_msec()


func select(node):
	EditorInterface.get_selection().clear()
	EditorInterface.get_selection().add_node(node)
	await frames()


func import_model(change = func(_skeleton): pass, style = null):
	var files = EditorInterface.get_resource_filesystem()
	var imports = record(files.resources_reimported)
	Model.save(self, change, style)
	files.scan()
	check(await until(func(): return imports and not files.is_scanning()), "the model is imported")
	await seconds(0.5)


## Opens a new scene that has the model as an instance, and whatever else `build` adds.
func open_scene(build = func(_root): pass):
	while scene():
		EditorInterface.close_scene()
		await frames()
	if not ResourceLoader.exists(Model.PATH):
		await import_model()
	var root = Node3D.new()
	root.name = "Room"
	root.add_child(load(Model.PATH).instantiate(PackedScene.GEN_EDIT_STATE_INSTANCE))
	build.call(root)
	for child in root.get_children():
		child.owner = root
	var packed = PackedScene.new()
	packed.pack(root)
	root.free()
	ResourceSaver.save(packed, scene_path)
	await reopen()


func reopen():
	if scene():
		EditorInterface.close_scene()
		await frames()
	EditorInterface.open_scene_from_path(scene_path)
	EditorInterface.set_main_screen_editor("3D")
	await frames()


func make_huggable(model = scene().get_child(0)):
	await select(model)
	await click("Make huggable")


## Opens a scene with a huggable model, and puts the tools as they start.
func open_character(build = func(_root): pass):
	await open_scene(build)
	await make_huggable()
	await turn_to("Parts")
	await click("Size")
	await turn_to("Hull", "Details")
	if not control("Mirror").button_pressed:
		await click("Mirror")
	await look_from(Vector3(0, 1.3, 1.3), Vector3(0, 1.1, 0))


func save():
	await keys("ctrl+s")
	await seconds(0.3)
	return FileAccess.get_file_as_string(scene_path)


func undo():
	await keys("ctrl+z")


func redo():
	await keys("ctrl+shift+z")


## What the profile says of a part, or null.
func entry(part):
	var profile = find("ActiveRagdoll").profile
	var entries = profile.parts.filter(func(each): return each.part == part) if profile else []
	return entries[0] if entries else null


func changes():
	return control("ChangeTable").get_root().get_children().map(func(row): return row.get_text(0))


func verdict_with(words, named = "Verdict"):
	await frames()
	var has_come = await until(func(): return words in control(named).text)
	check(has_come, '"%s" is in: %s' % [words, control(named).text])


## Presses a button that asks for a name, and answers.
func name_with(button, text):
	await click(button)
	await type_in(text)


## Deletes what a test has saved into the project's content folder.
func clear_content():
	if not control("Save").disabled:
		await click("Save")
	for file in DirAccess.get_files_at(CONTENT):
		DirAccess.remove_absolute(CONTENT.path_join(file))
	await seconds(1.2)


func plugin():
	var plugins = get_tree().root.find_children("*", "EditorPlugin", true, false)
	return plugins.filter(func(each): return each.has_method("_get_handle_position"))[0]


## Where a handle is in the scene, or null.
func handle(named):
	return plugin().call("_get_handle_position", named)


func drag_handle(named, by, before_release = func(): pass):
	if check(handle(named) != null, "there is a handle for %s" % named):
		await drag(seen(handle(named)), seen(handle(named) + by), before_release)


## Runs a script as a game, in a process of its own. Returns what it prints.
func run_game(script, arguments, options = ["--headless"]):
	var output = []
	var command = ["--path", ProjectSettings.globalize_path("res://"), "--xr-mode", "off"]
	command += options + ["--fixed-fps", "90", "--script", script, "--"] + arguments
	OS.execute(OS.get_executable_path(), command, output, true)
	check("ERROR" not in output[0], "the game logs no error: " + output[0])
	return output[0]


## Replaces the library's file, as a build does, and has the editor load it.
func rebuild_library():
	var folder = EXTENSION.get_base_dir().path_join("bin")
	var library = folder.path_join(DirAccess.get_files_at(folder)[0])
	DirAccess.copy_absolute(library, library + ".new")
	DirAccess.rename_absolute(library + ".new", library)
	check_equal(GDExtensionManager.reload_extension(EXTENSION), 0, "the reload's status")
	await seconds(1.0)
