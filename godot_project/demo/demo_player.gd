class_name DemoPlayer
extends "res://addons/embrace/scenes/player.gd"
## The player of every demo scene. It offers mouse and keyboard if there is no headset.
## Tab, or the B or Y button, goes to the courtyard. A or X calibrates.

const HUB: String = "res://demo/hub.tscn"

static var _has_said_no_headset: bool = false

## Null with a headset.
var desk: DeskPlayer

@onready var body: PhysicsBody = $PhysicsBody


func _ready() -> void:
	if _openxr:
		return
	if not _has_said_no_headset:
		_has_said_no_headset = true
		print("No headset was found, so the demo uses mouse and keyboard.")
	($Help as Label).text = DeskPlayer.HELP
	desk = DeskPlayer.new()
	desk.origin = self
	desk.body = body
	add_child(desk)


func _unhandled_key_input(event: InputEvent) -> void:
	if event.is_pressed() and (event as InputEventKey).keycode == KEY_TAB:
		get_tree().change_scene_to_file.call_deferred(HUB)


func _on_button_pressed(button: String) -> void:
	if button == "by_button":
		get_tree().change_scene_to_file.call_deferred(HUB)
	elif button == "ax_button":
		body.calibrate()
