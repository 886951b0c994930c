extends TestCase
## What the player sees and feels.

var _visitor


func _enter():
	_visitor = Visitor.new(self, Vector3.ZERO).enter()
	await ticks(3)


func _wear(skeleton):
	_visitor.body.skeleton = skeleton
	await during(0.3)
	var probe = ActiveRagdoll.new()
	probe.active = false
	skeleton.add_child(probe)
	return func(part):
		return skeleton.to_global(skeleton.get_bone_global_pose(probe.get_part_bone(part)).origin)


func _mannequin():
	var avatar = Mannequin.new()
	avatar.breathes = false
	add_child(avatar)
	return avatar


func _drawn(batch):
	return _visitor.body.find_children(batch, "", true, false)[0].multimesh.instance_count


func test_fingers_curl_with_grip_and_trigger_and_stop_on_what_they_hold():
	await _enter()
	var tracker = _visitor.headset.controller(1)
	tracker.set_input(&"trigger", 1.0)
	await during(0.3)
	var curls = _visitor.body.get_finger_curls("RightHand")
	check(curls[1] > 0.95 and curls[2] < 0.2, "the trigger curls the index finger alone")
	tracker.set_input(&"grip", 1.0)
	await during(0.3)
	check_over(_visitor.body.get_finger_curls("RightHand")[2], 0.95, "the middle finger in a fist")
	var closed = []
	for width in [0.03, 0.3]:
		var crate = await _visitor.hold(
			0.2, false, Vector3(0, 1.1, -0.4), Vector3(width, width, 0.2)
		)
		closed.append(_visitor.body.get_finger_curls("RightHand")[2])
		snap(_visitor.at("RightHand"), 0.2)
		crate.free()
	check_between(closed[0], 0.2, 0.9, "its curl round a handle")
	check_under(closed[1], 0.15, "its curl on a crate")


func test_hand_tracking_drives_the_palm_and_the_fingers():
	await _enter()
	_visitor.headset.controller(0).invalidate_pose(&"grip")
	var tracker = XRHandTracker.new()
	tracker.name = &"/user/hand_tracker/left"
	tracker.has_tracking_data = true
	XRServer.add_tracker(tracker)
	var wrist = Vector3(-0.2, 1.2, -0.3)
	tracker.set_hand_joint_transform(XRHandTracker.HAND_JOINT_WRIST, Transform3D(Basis(), wrist))
	for finger in 5:
		var joint = wrist + Vector3(0.04 - 0.02 * finger, 0, -0.09)
		var bone = Vector3.FORWARD * 0.03
		for along in 4:
			tracker.set_hand_joint_transform(2 + 5 * finger + along, Transform3D(Basis(), joint))
			bone = bone.rotated(Vector3.RIGHT, -1.3 if finger == 1 else 0.0)
			joint += bone
	await during(0.6)
	XRServer.remove_tracker(tracker)
	var palm = _visitor.body.get_part_transform("LeftHand")
	var curls = _visitor.body.get_finger_curls("LeftHand")
	check_under(palm.origin.distance_to(wrist + Vector3.FORWARD * 0.07), 0.005, "the palm's offset")
	check_under(palm.basis.x.distance_to(Vector3.DOWN), 0.01, "how far it is from facing down")
	check(curls[1] > 0.85 and curls[2] < 0.1, "only the index finger is curled, in %s" % curls)


func test_haptics_follow_the_force_and_a_ghost_shows_the_real_hand():
	var motors = Motors.new(self)
	Scenery.ground(self)
	Actor.mannequin(self)
	_visitor = Visitor.new(self, Vector3(0, 0, 0.55)).enter()
	await _visitor.reach(1, Vector3(0, 1.3, 0.3), 0.5)
	check_equal([motors.amplitudes, _drawn("GhostBalls")], [{}, 0], "the feedback in free air")
	var felt = []
	for depth in [0.12, 0.06, -0.02]:
		await _visitor.reach(1, Vector3(0, 1.3, depth), 0.5)
		await during(0.5)
		felt.append(motors.amplitudes.get(&"right_hand", 0.0))
	snap(Vector3(0, 1.3, 0.2), 0.4)
	check(
		0 < felt[0] and felt[0] < felt[1] and felt[1] < felt[2], "the vibration rises: %s" % [felt]
	)
	check(&"left_hand" not in motors.amplitudes, "the free hand is still")
	check_over(_drawn("GhostBalls"), 1, "the ghost's pieces")


func test_any_humanoid_is_posed_from_the_body():
	for file in [
		"",
		Actor.MAIN_RIG,
		"rigs/mannequiny.glb",
		"rigs/mesh2motion_female.glb",
		"rigs/kaykit_knight.glb"
	]:
		await _enter()
		Scenery.ground(self)
		var model = Actor.load_model(self, file) if file else _mannequin()
		if not model:
			return
		if file:
			add_child(model)
		var bone = await _wear(
			model.find_children("*", "Skeleton3D", true, false)[0] if file else model
		)
		await _visitor.move(Vector3(0, -0.35, -0.3), HugMotion.OPEN, 1.0)
		await during(1.0)
		snap(Vector3(0, 0.8, -0.3))
		check_equal(_drawn("Balls"), 0, "the default body's pieces")
		check_under(
			bone.call("Head").distance_to(_visitor.camera.global_position), 0.13, file + " head"
		)
		for side in 2:
			var from_grip = bone.call(Visitor.HANDS[side]).distance_to(
				_visitor.at(Visitor.HANDS[side])
			)
			check_between(from_grip, 0.065, 0.075, file + " wrist")
			check_between(bone.call(["LeftFoot", "RightFoot"][side]).y, 0.0, 0.2, file + " ankle")
		clear()


func test_the_feet_stay_planted_and_step_in_turn():
	await _enter()
	Scenery.ground(self)
	var bone = await _wear(_mannequin())
	var path = []
	for tick in 270:
		_visitor.origin.position.z -= 1.2 * tick_length()
		await ticks()
		path.append([bone.call("LeftFoot"), bone.call("RightFoot")])
		if tick > 180 and tick % 14 == 0:
			snap(_visitor.origin.position + Vector3.UP * 0.9)
	var slides = range(1, path.size()).map(
		func(at):
			return (
				[0, 1].map(func(side): return path[at][side].distance_to(path[at - 1][side])).min()
			)
	)
	check_under(mean(slides) / tick_length(), 0.05, "the stiller foot's mean speed")
	for side in 2:
		check_under(
			absf(path[-1][side].z - _visitor.origin.position.z), 0.55, "a foot's distance behind"
		)


func test_the_avatars_head_is_hidden_from_the_players_camera_alone():
	await _enter()
	var avatar = _mannequin()
	await _wear(avatar)
	var highest = func(mask):
		var heights = [0.0]
		for instance in avatar.find_children("*", "MeshInstance3D", true, false):
			if (
				instance.layers & mask
				and instance.cast_shadow != instance.SHADOW_CASTING_SETTING_SHADOWS_ONLY
			):
				var arrays = instance.mesh.surface_get_arrays(0)
				for index in arrays[Mesh.ARRAY_INDEX]:
					heights.append(arrays[Mesh.ARRAY_VERTEX][index].y)
		return heights.max()
	check_between(
		highest.call(_visitor.camera.cull_mask), 1.45, 1.55, "the top of what the player sees"
	)
	check_over(highest.call(0xFFFFF), 1.7, "the top of what a mirror sees")
	_visitor.body.skeleton = null
	await during(0.1)
	check_over(highest.call(1), 1.7, "the top once it is no avatar")
	check_equal(_visitor.camera.cull_mask, 0xFFFFF, "the camera's mask")


func test_calibrate_fits_the_height_and_the_reach():
	await _enter()
	var bone = await _wear(_mannequin())
	_visitor.headset.move_head(Transform3D(Basis(), Vector3(0, 1.3, 0)))
	for side in 2:
		_visitor.put(side, Vector3(1.44 * side - 0.72, 1.13, 0.05))
	await during(0.6)
	var knees_bent = bone.call("LeftLowerLeg").z
	check(_visitor.body.calibrate(), "it calibrates")
	await during(1.0)
	snap()
	check_between(_visitor.body.eye_height, 1.299, 1.301, "eye_height")
	check_between(_visitor.body.arm_length, 0.44, 0.48, "arm_length")
	check_over(bone.call("LeftLowerLeg").z - knees_bent, 0.1, "how far the knees straighten")
	_visitor.headset.move_head(Transform3D())
	check(not _visitor.body.calibrate(), "a headset on the floor is refused")
