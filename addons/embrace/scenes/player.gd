extends XROrigin3D
## A ready player. It shows the game in the headset, if OpenXR has one.

## Bodies need at least this many ticks a second.
const LEAST_RATE: float = 60.0

## Whether physics ticks at the rate of the headset's display.
@export var follows_display_rate: bool = true

## Null without a headset.
var _openxr: OpenXRInterface


func _enter_tree() -> void:
	var found: OpenXRInterface = XRServer.find_interface("OpenXR") as OpenXRInterface
	if found and found.is_initialized():
		_openxr = found
		DisplayServer.window_set_vsync_mode(DisplayServer.VSYNC_DISABLED)
		get_viewport().use_xr = true
		_openxr.session_begun.connect(_on_session_begun)
		_openxr.refresh_rate_changed.connect(_follow_rate)
		_on_session_begun()


func _exit_tree() -> void:
	if _openxr:
		_openxr.session_begun.disconnect(_on_session_begun)
		_openxr.refresh_rate_changed.disconnect(_follow_rate)
		_openxr = null


func _ready() -> void:
	if not _openxr and not ProjectSettings.get_setting("xr/openxr/enabled"):
		print(
			"Embrace: for a headset, turn on XR > OpenXR and XR > Shaders in the project settings."
		)


func _on_session_begun() -> void:
	_follow_rate(_openxr.display_refresh_rate)


## A runtime that does not tell its rate gives 0. A slow display gets several ticks in a frame.
func _follow_rate(rate: float) -> void:
	if follows_display_rate and rate > 0.0:
		var frames: float = roundf(rate)
		Engine.physics_ticks_per_second = roundi(frames * ceilf(LEAST_RATE / frames))
