@tool
extends EditorPlugin
## Has the editor use the library's caches, reload it twice and quit.

const EXTENSION = "res://addons/embrace/embrace.gdextension"


func _enter_tree():
	await _wait()
	while EditorInterface.get_resource_filesystem().is_scanning():
		await _wait()
	EditorInterface.open_scene_from_path("res://demo/hug.tscn")
	for attempt in 2:
		await _use()
		if GDExtensionManager.reload_extension(EXTENSION) != GDExtensionManager.LOAD_STATUS_OK:
			push_error("The library did not reload.")
	await _use()
	print("quitting")
	get_tree().quit()


func _use():
	await _wait()
	var scene = EditorInterface.get_edited_scene_root()
	EditorInterface.edit_node(scene.find_children("*", "ActiveRagdoll", true, false)[0])
	if scene.find_children("*", "TouchInteraction", true, false)[0].get_touches().is_empty():
		push_error("No touches are loaded.")
	await _wait()


func _wait():
	for frame in 30:
		await get_tree().process_frame
