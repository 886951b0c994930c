class_name HeadsetCheck
extends Node
## Under the demo's player, checks an OpenXR session: the palms have to follow the controllers,
## and the player has to answer a recentre and a loss of focus.

const TIME_LIMIT_MS: int = 120_000
const TICKS: int = 180
const HANDS: Array[StringName] = [&"LeftHand", &"RightHand"]

@onready var _player: DemoPlayer = get_parent()


func _ready() -> void:
	var failure: String = await _follow_controllers()
	if not failure:
		failure = await _answer_session_events()
	if failure:
		push_error(failure)
	# On the errors' own stream, which a release build does not hold back.
	printerr("session over")
	get_tree().quit(1 if failure else 0)


func _follow_controllers() -> String:
	var openxr: OpenXRInterface = XRServer.find_interface("OpenXR") as OpenXRInterface
	if not openxr or not openxr.is_initialized():
		return "OpenXR did not start."
	while openxr.get_session_state() != OpenXRInterface.SESSION_STATE_FOCUSED or not _are_tracked():
		if Time.get_ticks_msec() > TIME_LIMIT_MS:
			return "The session did not reach focus with both controllers tracked."
		await get_tree().process_frame

	await get_tree().process_frame
	if XRServer.get_reference_frame() == Transform3D.IDENTITY:
		return "The player was not centred at the start."

	var errors: Array[float] = []
	# Simulated controllers may hardly move, so the origin carries them about as well.
	for tick: int in TICKS:
		await get_tree().physics_frame
		for hand: StringName in HANDS:
			var palm: Vector3 = _player.body.get_part_transform(hand).origin
			errors.append(palm.distance_to(_controller(hand).global_position))
		_player.position.x += 0.005
	errors.sort()
	var median: float = errors[TICKS]
	var rates: Array[float] = [openxr.display_refresh_rate, Engine.physics_ticks_per_second]
	print("     session: the display has %.0f Hz, and physics %.0f Hz" % rates)
	print("     session: focused, with the palms a median %.2f mm from the grips" % (median * 1000))
	if rates[0] > 0.0 and roundi(rates[1]) % roundi(rates[0]) != 0:
		return "The physics rate does not follow the display's."
	return "The palms do not follow the controllers." if median > 0.005 else ""


## The simulated headset has no button for either, so its interface is made to signal them.
func _answer_session_events() -> String:
	var openxr: OpenXRInterface = XRServer.find_interface("OpenXR") as OpenXRInterface
	openxr.session_visible.emit()
	var has_stopped: bool = get_tree().paused and not _player.body.visible
	openxr.session_focussed.emit()
	if not has_stopped or get_tree().paused or not _player.body.visible:
		return "The player does not pause and hide for as long as it has no focus."

	XRServer.clear_reference_frame()
	openxr.pose_recentered.emit()
	var head: Transform3D = XRServer.get_reference_frame() * XRServer.get_hmd_transform()
	var aside: float = head.origin.slide(Vector3.UP).length()
	print("     session: a recentre leaves the head %.2f mm from the origin" % (aside * 1000))
	return "The player does not answer a recentre." if aside > 0.001 else ""


func _controller(hand: StringName) -> XRController3D:
	return _player.get_node(NodePath(hand))


func _are_tracked() -> bool:
	return HANDS.all(
		func(hand: StringName) -> bool: return _controller(hand).get_has_tracking_data()
	)
