@tool
extends EditorPlugin
## Runs the folder that `--suites=` names in the real editor, and quits.

const Run = preload("res://support/run.gd")
## Drawing in software takes most of a frame, so the tests draw one frame in this many.
const DRAWN_EVERY = 25


func _ready():
	for argument in OS.get_cmdline_user_args():
		if argument.begins_with("--suites="):
			_run(argument.get_slice("=", 1))
		elif argument == "--warm-up":
			_warm_up()


## At its first start Godot loads every script on a thread, the root folder's last, for their help.
## It can crash if it quits meanwhile.
func _warm_up():
	while not ResourceLoader.has_cached("res://runner.gd"):
		await get_tree().process_frame
	await get_tree().create_timer(2.0).timeout
	get_tree().quit()


func _run(folder):
	var settings = EditorInterface.get_editor_settings()
	# With no window manager, the editor never has the focus.
	settings.set_setting("interface/editor/unfocused_low_processor_mode_sleep_usec", 6900)
	await get_tree().create_timer(2.0).timeout
	while EditorInterface.get_resource_filesystem().is_scanning():
		await get_tree().process_frame
	if folder.ends_with("suites"):
		get_tree().process_frame.connect(_ration_drawing)
	get_tree().quit(await Run.new().run(folder))


func _ration_drawing():
	RenderingServer.render_loop_enabled = Engine.get_process_frames() % DRAWN_EVERY == 0
