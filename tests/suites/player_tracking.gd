extends TestCase
## Scenarios about trackers and the origin.

var _visitor


func _enter():
	_visitor = Visitor.new(self, Vector3.ZERO).enter()
	await ticks(3)


func _pose_in(row, start):
	var turn = (
		Quaternion(row[start + 3], row[start + 4], row[start + 5], row[start + 6]).normalized()
	)
	return Transform3D(Basis(turn), Vector3(row[start], row[start + 1], row[start + 2]))


func test_free_palms_follow_real_recordings():
	for recording in ["standing", "crouch_and_grab", "dance"]:
		var path = data("vr/%s.csv" % recording)
		if path.is_empty():
			return
		var visitor = Visitor.new(self)
		var errors = []
		for line in FileAccess.get_file_as_string(path).split("\n", false).slice(1):
			var row = line.split_floats(",")
			visitor.headset.move_head(_pose_in(row, 1))
			for side in 2:
				visitor.headset.move_hand(side, _pose_in(row, 8 + 7 * side))
			if not visitor.body.is_inside_tree():
				[visitor.camera, visitor.body].map(visitor.origin.add_child)
				visitor.controllers.map(visitor.origin.add_child)
				add_child(visitor.origin)
				continue
			await ticks()
			if visitor.body.get_contact_force("LeftHand") == Vector3.ZERO:
				errors.append_array([visitor.error(0), visitor.error(1)])
		errors.sort()
		var typical = errors[errors.size() * 95 / 100]
		check_under(typical, 0.005, recording + "'s 95th percentile")
		note("%s: %.2f mm at the 95th percentile" % [recording, typical * 1000])
		clear()


func test_elbows_match_motion_capture_and_never_flip():
	var everything = []
	for title in ["02_01", "05_04", "06_14", "14_08"]:
		var path = data("mocap/%s.bvh" % title)
		if path.is_empty():
			return
		var clip = MotionClip.new(path)
		var visitor = Visitor.new(self).enter()
		var errors = []
		var jumps = [0.0]
		var last = []
		MotionClip.wear(visitor.headset, clip.pose(0))
		await during(0.5)
		for tick in clip.frames.size() * 3 / 4:
			var joints = clip.pose(tick * 4 / 3)
			MotionClip.wear(visitor.headset, joints)
			await ticks()
			var offsets = [
				visitor.at("LeftLowerArm") - joints.LeftForeArm.origin,
				visitor.at("RightLowerArm") - joints.RightForeArm.origin,
			]
			for side in 2:
				errors.append(offsets[side].length())
				jumps.append(offsets[side].distance_to(last[side]) if last else 0.0)
			last = offsets
			if title == "06_14" and tick % 50 == 0:
				snap(joints.Hips.origin)
		check_under(jumps.max(), 0.08, title + "'s largest jump of an elbow in one tick")
		note("%s: %.1f cm, largest jump %.1f cm" % [title, mean(errors) * 100, jumps.max() * 100])
		everything.append_array(errors)
		clear()
	check_under(mean(everything), 0.08, "the mean error")
	note("all: %.1f cm" % (mean(everything) * 100))


func test_walking_on_the_stick_adds_no_hand_error():
	await _enter()
	var worst = []
	for speed in [0.0, 5.0, -5.0, 0.0]:
		var errors = []
		for tick in 90:
			_visitor.origin.position.z -= speed * tick_length()
			_visitor.put(1, Vector3(0.3, 1.2 + 0.1 * cos(TAU * tick / 90), -0.3))
			await ticks()
			errors.append(_visitor.error(1))
		worst.append(errors.slice(0 if worst else 30).max())
	check_under(worst.max() - worst[0], 0.0002, "the added error")


func test_drawn_hands_are_smooth_at_any_pair_of_rates():
	await _enter()
	var avatar = Mannequin.new()
	avatar.breathes = false
	add_child(avatar)
	_visitor.body.skeleton = avatar
	var wrist = func(): return avatar.get_bone_global_pose(avatar.find_bone("RightHand")).origin
	for display in [72, 90, 120]:
		for physics in [60, 72, 90]:
			# The runner's frames come at 90 Hz, so time is scaled to give these lengths.
			Engine.time_scale = 90.0 / display
			Engine.physics_ticks_per_second = roundi(physics * Engine.time_scale)
			var offsets = []
			for frame in 2 * display:
				var shown = frame if frame % 40 > 4 else frame - frame % 40
				var angle = TAU * shown / display
				_visitor.put(1, Vector3(0.3 + 0.15 * cos(angle), 1.2 + 0.15 * sin(angle), -0.3))
				await get_tree().process_frame
				await get_tree().create_timer(0).timeout
				offsets.append(wrist.call() - _visitor.grip(1).origin)
			var wobble = offsets.slice(display / 2).map(
				func(at): return at.distance_to(offsets[-1])
			)
			check_under(wobble.max(), 0.0005, "the wobble at %d and %d Hz" % [physics, display])
	Engine.time_scale = 1.0
	Engine.physics_ticks_per_second = 90


func test_a_recentre_gives_nothing_an_impulse():
	for signals in [0, 1, 3]:
		for leap in [
			Transform3D(Basis(Vector3.UP, 2.0), Vector3(1, 0, -1)),
			Transform3D(Basis(), Vector3(0, 0, -0.2))
		]:
			await _enter()
			_visitor.closure = HugMotion.OPEN
			_visitor.pose()
			await during(0.5)
			var hand = _visitor.at("RightHand")
			var places = [
				hand.lerp(leap * hand, 0.6),
				leap * _visitor.at("Chest"),
				leap * _visitor.at("LeftHand")
			]
			var crates = places.map(
				func(at): return Scenery.floating(self, 1.0, Vector3.ONE * 0.06, at)
			)
			await ticks(3)
			_visitor.stance = leap
			_visitor.pose()
			for count in signals:
				XRServer.reference_frame_changed.emit()
			await ticks(2)
			check_under(_visitor.error(1), 0.001, "the palm's error")
			await during(0.5)
			for crate in crates:
				check_equal(crate.linear_velocity, Vector3.ZERO, "a crate's velocity")
			clear()


func test_a_lost_controller_throws_nothing_and_drops_only_after_a_while():
	for seconds in [0.2, 10.0]:
		await _enter()
		Scenery.ground(self)
		var crate = await _visitor.hold(1.0)
		var speeds = []
		var watch = func(_share): speeds.append(crate.linear_velocity.slide(Vector3.UP).length())
		_visitor.headset.controller(1).invalidate_pose(&"grip")
		await during(seconds, watch)
		_visitor.put(1, Vector3(0.6, 1.4, -0.1))
		await during(1.5, watch)
		check_under(speeds.max(), 1.2, "the crate's level speed")
		check_equal(
			_visitor.body.get_held("RightHand"), crate if seconds < 1 else null, "what is held"
		)
		check_under(_visitor.error(1), 0.01, "the palm's error")
		clear()


func test_lost_controllers_start_no_hug():
	Scenery.ground(self)
	var actor = Actor.mannequin(self)
	var started = record(actor.detector.hug_started)
	var visitor = Visitor.new(self).enter()
	await visitor.step_up(actor)
	await visitor.set_arms(HugMotion.CLOSED, 0.4)
	for side in 2:
		visitor.headset.controller(side).invalidate_pose(&"grip")
	await during(3.0)
	check_equal(started, [], "hug_started")


func test_a_hand_trapped_behind_a_wall_comes_back_and_flings_nothing():
	await _enter()
	Scenery.block(self, Vector3(2, 3, 0.05), Vector3(1.15, 1.5, -0.3))
	var crate = Scenery.floating(self, 0.5, Vector3.ONE * 0.1, Vector3(0.5, 1.3, -0.1))
	await _visitor.reach(1, Vector3(0.0, 1.3, -0.1), 0.3)
	await _visitor.reach(1, Vector3(0.0, 1.3, -0.5), 0.3)
	await _visitor.reach(1, Vector3(0.5, 1.3, -0.5), 0.5)
	await during(0.8, func(share): _visitor.origin.position.z = 0.8 * share)
	await during(0.6)
	check_under(_visitor.error(1), 0.001, "the palm's error")
	check_under(crate.linear_velocity.length(), 0.5, "the speed of a crate on its way")


func test_the_palm_is_at_the_grip_whichever_pose_the_controller_shows():
	await _enter()
	var grip = Transform3D(Basis(Vector3(1, 2, 3).normalized(), 0.7), Vector3(0.9, 1.4, -0.6))
	var slant = Basis(Vector3.RIGHT, PI / 3)
	var poses = {
		aim = grip * Transform3D(slant, Vector3(0, -0.02, 0.09)).inverse(),
		palm = grip * Transform3D(slant, Vector3(-0.015, 0, 0)).inverse(),
		grip = grip,
	}
	var tracker = _visitor.headset.controller(1)
	for has_grip in [true, false]:
		for shown in ["grip", "aim", "palm"] if has_grip else ["aim", "palm"]:
			for title in poses:
				tracker.set_pose(
					title, poses[title], Vector3(), Vector3(), XRPose.XR_TRACKING_CONFIDENCE_HIGH
				)
			if not has_grip:
				tracker.invalidate_pose(&"grip")
			_visitor.controllers[1].pose = shown
			await during(0.6)
			var palm = _visitor.body.get_part_transform("RightHand")
			check_under(palm.origin.distance_to(grip.origin), 0.001, "the error with " + shown)
			check_under((palm.basis.z - grip.basis.z).length(), 0.01, "the turn with " + shown)


func test_a_pose_that_is_not_finite_gives_one_message_and_recovers():
	await _enter()
	var marker = Node3D.new()
	add_child(marker)
	_visitor.body.left_hand = marker
	marker.scale = Vector3(1, 1, -1)
	await during(0.3)
	check_one_message(["PhysicsBody", "the left hand"])
	marker.transform = Transform3D(Basis(), Vector3(-0.3, 1.0, -0.3))
	await during(0.3)
	check_under(_visitor.at("LeftHand").distance_to(marker.position), 0.001, "the palm's error")
