extends Node3D
## A room with a character to hug.
##
## After `--`, `--scripted-hug` plays the scripted hug, has the character make a touch from this
## project's own content folder, and quits. `--capture DIR` saves frames.
## `--check-headset` measures how the palms follow the controllers, and quits.

const CAPTURE_SECONDS: float = 0.1
const VIEWS: Array[String] = ["side", "back", "eyes"]
const OWN_TOUCH: StringName = &"tap_arm"

var _seconds: float = 0.0
var _peak_pressure: float = 0.0
var _hug_was_completed: bool = false

@onready var _player: DemoPlayer = $Player
@onready var _detector: HugDetector = %HugDetector
@onready var _status: Label = %Status


func _ready() -> void:
	var arguments: PackedStringArray = OS.get_cmdline_user_args()
	if "--check-headset" in arguments:
		_player.add_child(HeadsetCheck.new())
	if not _player.desk:
		return
	_player.desk.character = $Character
	if "--scripted-hug" in arguments:
		_player.desk.scripted_hug_finished.connect(_say_goodbye)
		_player.desk.play_hug()
	var capture: int = arguments.find("--capture")
	if capture >= 0 and capture + 1 < arguments.size():
		_capture(arguments[capture + 1])


func _physics_process(delta: float) -> void:
	_seconds += delta
	_peak_pressure = maxf(_peak_pressure, _detector.get_pressure())


func _process(_delta: float) -> void:
	var state: String = "Hugging" if _detector.is_hugging() else "Not hugging"
	_status.text = "%s\nPressure: %.0f N" % [state, _detector.get_pressure()]
	(%Sign as Label3D).text = _status.text


func _on_hug_started(_partner: Node3D) -> void:
	_peak_pressure = 0.0
	_tell("The hug started, with a pressure of %.0f N." % _detector.get_pressure())


func _on_contact_made(touch: StringName) -> void:
	if touch == OWN_TOUCH:
		_tell("The character taps the player's arm, which is the demo's own touch.")
	else:
		_tell("The character hugs back: its hands are on the player's back.")


func _on_hug_ended(_partner: Node3D, duration: float) -> void:
	_hug_was_completed = true
	_tell("The hug ended after %.1f s. The pressure peaked at %.0f N." % [duration, _peak_pressure])


func _on_touch_finished(touch: StringName, _outcome: StringName) -> void:
	_tell("The character has walked up." if touch == &"move_to" else "The character has let go.")


func _tell(what: String) -> void:
	print("%5.2f s  %s" % [_seconds, what])


func _say_goodbye() -> void:
	var toucher: TouchInteraction = $Character/Figure/ActiveRagdoll/TouchInteraction
	if toucher.move_to(_player.body):
		await toucher.finished
	if toucher.start(OWN_TOUCH, _player.body):
		await toucher.finished
	if not _hug_was_completed:
		push_error("The scripted hug was not recognised.")
	get_tree().quit(0 if _hug_was_completed else 1)


func _capture(folder: String) -> void:
	var photographer: Photographer = Photographer.new()
	add_child(photographer)
	photographer.global_position = ($Character as Node3D).global_position + Vector3(0.0, 1.15, 0.35)
	photographer.viewpoints = [Vector3(-2.0, 0.3, 0.9), Vector3(1.3, 0.5, -1.6)]
	photographer.picture_size = Vector2i(420, 480)
	var timer: Timer = Timer.new()
	timer.timeout.connect(_save_frame.bind(photographer, folder))
	add_child(timer)
	timer.start(CAPTURE_SECONDS)


func _save_frame(photographer: Photographer, folder: String) -> void:
	var pictures: Array[Image] = photographer.shoot()
	var frame: int = roundi(_seconds / CAPTURE_SECONDS)
	pictures.append(photographer.shoot_through($Player/Camera as Camera3D))
	for view: int in pictures.size():
		pictures[view].save_png(folder.path_join("%s_%03d.png" % [VIEWS[view], frame]))
