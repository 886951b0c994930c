class_name DemoPlayer
extends XROrigin3D
## The player of every demo scene. It starts OpenXR if there is a headset, and offers mouse and
## keyboard if not. Tab, or the B or Y button, goes to the next scene. A or X calibrates.

const SCENES: Array[String] = [
	"res://demo/hug.tscn",
	"res://demo/course.tscn",
	"res://demo/balance.tscn",
	"res://demo/gallery.tscn"
]

static var _has_said_no_headset: bool = false

## Null with a headset.
var desk: DeskPlayer

@onready var body: PhysicsBody = $PhysicsBody


func _ready() -> void:
	var openxr: XRInterface = XRServer.find_interface("OpenXR")
	if openxr and openxr.is_initialized():
		DisplayServer.window_set_vsync_mode(DisplayServer.VSYNC_DISABLED)
		get_viewport().use_xr = true
		return
	if not _has_said_no_headset:
		_has_said_no_headset = true
		print("No headset was found, so the demo uses mouse and keyboard.")
	($Help as Label).text = DeskPlayer.HELP
	desk = DeskPlayer.new()
	desk.origin = self
	add_child(desk)


func _unhandled_key_input(event: InputEvent) -> void:
	if event.is_pressed() and (event as InputEventKey).keycode == KEY_TAB:
		_go_to_next_scene()


func _on_button_pressed(button: String) -> void:
	if button == "by_button":
		_go_to_next_scene()
	elif button == "ax_button":
		body.calibrate()


func _go_to_next_scene() -> void:
	var next: int = (SCENES.find(owner.scene_file_path) + 1) % SCENES.size()
	get_tree().change_scene_to_file.call_deferred(SCENES[next])
