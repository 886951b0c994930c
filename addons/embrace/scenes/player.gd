extends XROrigin3D
## A ready player. It shows the game in the headset, if OpenXR has one.

## A system menu has opened, or the headset has been taken off.
signal input_focus_lost
## The game has the player's input again.
signal input_focus_gained
## The player has been put back over this node, facing along its -Z.
signal recentered

## Bodies need at least this many ticks a second.
const LEAST_RATE: float = 60.0

## Whether physics ticks at the rate of the headset's display.
@export var follows_display_rate: bool = true
## Whether the player starts over this node, wherever they stand in their room.
@export var centers_on_spawn: bool = true
## Whether the tree is paused while the game has no focus. Turn it off in a multiplayer game.
@export var pauses_without_focus: bool = true

## Null without a headset.
var _openxr: OpenXRInterface
var _has_input_focus: bool = false
## What the loss of focus has done, to be undone.
var _has_paused_tree: bool = false
var _hidden_without_focus: Array[Node3D] = []


func _enter_tree() -> void:
	var found: OpenXRInterface = XRServer.find_interface("OpenXR") as OpenXRInterface
	if found and found.is_initialized():
		_openxr = found
		DisplayServer.window_set_vsync_mode(DisplayServer.VSYNC_DISABLED)
		get_viewport().use_xr = true
		var handlers: Dictionary[Signal, Callable] = _session_handlers()
		for event: Signal in handlers:
			event.connect(handlers[event])
		_has_input_focus = _openxr.get_session_state() == OpenXRInterface.SESSION_STATE_FOCUSED
		_on_session_begun()
		if centers_on_spawn:
			get_tree().process_frame.connect(_center_once_tracked)
			_center_once_tracked()


func _exit_tree() -> void:
	if _openxr:
		var handlers: Dictionary[Signal, Callable] = _session_handlers()
		for event: Signal in handlers:
			event.disconnect(handlers[event])
		if get_tree().process_frame.is_connected(_center_once_tracked):
			get_tree().process_frame.disconnect(_center_once_tracked)
		_undo_focus_loss()
		_openxr = null


func _ready() -> void:
	if not _openxr and not ProjectSettings.get_setting("xr/openxr/enabled"):
		print(
			"Embrace: for a headset, turn on XR > OpenXR and XR > Shaders in the project settings."
		)
	elif _openxr and not ProjectSettings.get_setting("xr/openxr/extensions/hand_tracking"):
		print("Embrace: for bare hands, turn on XR > OpenXR > Extensions > Hand Tracking.")


func _session_handlers() -> Dictionary[Signal, Callable]:
	return {
		_openxr.session_begun: _on_session_begun,
		_openxr.refresh_rate_changed: _follow_rate,
		_openxr.pose_recentered: _on_openxr_recentered,
		_openxr.session_visible: _on_openxr_unfocused,
		_openxr.session_focussed: _on_openxr_focused,
	}


func _on_session_begun() -> void:
	_follow_rate(_openxr.display_refresh_rate)


## A runtime that does not tell its rate gives 0. A slow display gets several ticks in a frame.
func _follow_rate(rate: float) -> void:
	if follows_display_rate and rate > 0.0:
		var frames: float = roundf(rate)
		Engine.physics_ticks_per_second = roundi(frames * ceilf(LEAST_RATE / frames))


func _center_once_tracked() -> void:
	var head: XRPositionalTracker = XRServer.get_tracker(&"head") as XRPositionalTracker
	var pose: XRPose = head.get_pose(&"default") if head else null
	if pose and pose.tracking_confidence == XRPose.XR_TRACKING_CONFIDENCE_HIGH:
		get_tree().process_frame.disconnect(_center_once_tracked)
		XRServer.center_on_hmd(XRServer.RESET_BUT_KEEP_TILT, true)


## The runtime moves every reference space but the stage by itself.
func _on_openxr_recentered() -> void:
	if _openxr.xr_play_area_mode == XRInterface.XR_PLAY_AREA_STAGE:
		XRServer.center_on_hmd(XRServer.RESET_BUT_KEEP_TILT, true)
	else:
		XRServer.clear_reference_frame()
	recentered.emit()


## A session is also visible on its way to its first focus.
func _on_openxr_unfocused() -> void:
	if not _has_input_focus:
		return
	_has_input_focus = false
	# The system draws hands of its own.
	for body: PhysicsBody in find_children("*", "PhysicsBody", false, false):
		for drawn: Node3D in [body, body.skeleton]:
			if drawn and drawn.visible:
				drawn.hide()
				_hidden_without_focus.append(drawn)
	if pauses_without_focus and not get_tree().paused:
		_has_paused_tree = true
		get_tree().paused = true
	input_focus_lost.emit()


func _on_openxr_focused() -> void:
	_has_input_focus = true
	_undo_focus_loss()
	input_focus_gained.emit()


func _undo_focus_loss() -> void:
	for index: int in _hidden_without_focus.size():
		if is_instance_valid(_hidden_without_focus[index]):
			_hidden_without_focus[index].show()
	_hidden_without_focus.clear()
	if _has_paused_tree:
		_has_paused_tree = false
		get_tree().paused = false
