extends SceneTree
## Runs the demo in a real OpenXR session. `cargo xtask test` starts it beside Monado.

@warning_ignore_start("untyped_declaration")

const TIME_LIMIT_MS = 120_000


func _initialize():
	_run()


func _run():
	var failure = await _follow_controllers()
	if failure:
		push_error(failure)
	print("session over")
	quit(1 if failure else 0)


func _follow_controllers():
	var demo = load("res://demo/hug.tscn").instantiate()
	root.add_child(demo)
	var openxr = XRServer.find_interface("OpenXR")
	if not openxr.is_initialized():
		return "OpenXR did not start."
	var controllers = [demo.get_node("Player/LeftHand"), demo.get_node("Player/RightHand")]
	var is_tracked = func(controller): return controller.get_has_tracking_data()
	while not (_has_focus(openxr) and controllers.all(is_tracked)):
		if Time.get_ticks_msec() > TIME_LIMIT_MS:
			return "The session did not reach focus with both controllers tracked."
		await process_frame

	var body = demo.get_node("Player/PhysicsBody")
	var errors = []
	# Simulated controllers may hardly move, so the origin carries them about as well.
	for tick in 180:
		await physics_frame
		for side in 2:
			var palm = body.get_part_transform(["LeftHand", "RightHand"][side])
			errors.append(palm.origin.distance_to(controllers[side].global_position))
		demo.get_node("Player").position.x += 0.005
	errors.sort()
	var median = errors[errors.size() / 2]
	print("     session: focused, with the palms a median %.2f mm from the grips" % (median * 1000))
	return "The palms do not follow the controllers." if median > 0.005 else ""


func _has_focus(openxr):
	return root.use_xr and openxr.get_session_state() == OpenXRInterface.SESSION_STATE_FOCUSED
