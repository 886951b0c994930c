extends HugCase
## The player's body on a seat, on its knees, on the floor, over a raised origin, and tracked.

const BONES = ["Hips", "Head", "LeftLowerLeg", "RightLowerLeg", "LeftFoot", "RightFoot"]

var _avatar


func _enter():
	clear()
	Scenery.ground(self)
	visitor = Visitor.new(self, Vector3.ZERO).enter()
	_avatar = Mannequin.new()
	_avatar.breathes = false
	add_child(_avatar)
	visitor.body.skeleton = _avatar
	await during(0.5)


func _at(bone):
	return _avatar.global_transform * _avatar.get_bone_global_pose(_avatar.find_bone(bone)).origin


func _lowest():
	return BONES.map(func(bone): return _at(bone).y).min()


## Gives the lowest that any joint has been on the way.
func _lower_to(height, pitch = 0.0):
	var heights = []
	var step = func(share):
		var eased = smoothstep(0, 0.6, share)
		var eyes = lerpf(HugMotion.EYE_HEIGHT, height, eased)
		visitor.headset.move_head(
			Transform3D(Basis(Vector3.RIGHT, pitch * eased), Vector3.UP * eyes)
		)
		for side in 2:
			visitor.put(
				side, Vector3(0.6 * side - 0.3, maxf(eyes - 0.5, minf(eyes, 0.7) - 0.05), -0.3)
			)
		heights.append(_lowest())
	await during(4.0, step)
	snap(Vector3(0, 0.6, 0), 1.0)
	check_under(absf(_at("Head").y - height), 0.15, "its head's way from the eyes at %s" % height)
	return heights.min()


func test_it_kneels_sits_and_lies_on_the_floor():
	for case in [
		[1.2, 0.0, 0],
		[0.8, 0.0, -1],
		[0.5, 0.6, -1],
		[0.2, 1.5, -1],
		[0.3, -0.5, 1],
		[0.7, -0.8, 1]
	]:
		await _enter()
		check_over(
			await _lower_to(case[0], case[1]), -0.06, "the lowest joint on the way to %s" % [case]
		)
		check_between(_lowest(), 0.0, 0.15, "the lowest joint in %s" % [case])
		check_under(_at("LeftLowerLeg").y, 0.3 if case[2] < 0 else 0.15, "the knee in %s" % [case])
		check_over(
			_at("LeftFoot").z * (case[2] if case[2] else 1),
			0.25,
			"where the feet are in %s" % [case]
		)


func test_it_sits_on_a_seat_and_lies_on_a_bed():
	await _enter()
	Scenery.block(self, Vector3(1.5, 0.44, 0.5), Vector3(0, 0.22, 0.1))
	await _lower_to(1.21)
	check_between(_at("Hips").y, 0.48, 0.65, "the hips' height on the seat")
	check_between(_at("LeftFoot").y, 0.03, 0.15, "the foot's height")
	check_under(_at("LeftLowerLeg").z - _at("Hips").z, -0.3, "where the knee is")
	await _enter()
	Scenery.block(self, Vector3(1.5, 0.5, 2.4), Vector3(0, 0.25, -0.7))
	await _lower_to(0.72, 1.5)
	check_between(_lowest(), 0.5, 0.65, "the lowest joint on the bed")


func test_it_stands_on_the_floor_under_a_raised_origin_and_is_hugged():
	await _enter()
	visitor.origin.position.y = 0.54
	visitor.lowering = 0.54
	visitor.pose()
	await during(2.0)
	snap(Vector3(0, 0.9, 0), 1.0)
	check_between(_at("LeftFoot").y, 0.03, 0.15, "the foot's height")
	check_between(_at("LeftLowerLeg").y, 0.4, 0.6, "the knee's height")


func test_a_seated_player_can_be_hugged_by_order():
	for make in [Actor.mannequin, Actor.main]:
		for raised in [0.0, 0.42]:
			if not await meet(make):
				return
			if not raised:
				Scenery.block(self, Vector3(0.6, 0.44, 0.5), Vector3(0, 0.22, 0.95))
			visitor.origin.position.y = raised
			visitor.lowering = 0.42
			await visitor.move(Vector3.BACK * 0.8, HugMotion.HANGING, 2.0)
			var contacts = record(actor.touch.contact_made)
			check_equal(actor.touch.check("hug", visitor.body).message, "", "the refusal")
			actor.touch.start("hug", visitor.body)
			await during(6.0)
			snap(Vector3(0, 1.0, 0.7), 0.8, visitor.camera)
			check_equal(contacts.size(), 1, "its contacts")
			check_over(hands_on_back(), 1, "its hands on the back")


func test_a_body_tracker_moves_the_chest_the_elbows_and_the_feet():
	await _enter()
	var tracker = XRBodyTracker.new()
	tracker.name = &"/user/body_tracker"
	tracker.has_tracking_data = true
	XRServer.add_tracker(tracker)
	var profile = SkeletonProfileHumanoid.new()
	var foot = Transform3D()
	for bone in ["LeftUpperLeg", "LeftLowerLeg", "LeftFoot"]:
		foot *= profile.get_reference_pose(profile.find_bone(bone))
	var facing = Basis(Vector3.UP, PI + 0.6)
	var joints = {
		XRBodyTracker.JOINT_HIPS: Transform3D(facing, Vector3(0, 0.96, 0.09)),
		XRBodyTracker.JOINT_CHEST: Transform3D(facing, Vector3(0, 1.25, 0.09)),
		XRBodyTracker.JOINT_RIGHT_LOWER_ARM: Transform3D(Basis(), Vector3(0.45, 1.45, 0.0)),
		XRBodyTracker.JOINT_LEFT_FOOT: Transform3D(facing * foot.basis, Vector3(-0.2, 0.35, -0.3)),
	}
	for joint in joints:
		tracker.set_joint_transform(joint, joints[joint])
		tracker.set_joint_flags(joint, 15)
	await visitor.reach(1, Vector3(0.2, 1.35, -0.35), 1.0)
	snap(Vector3(0, 0.9, 0), 1.0)
	var chest = visitor.body.get_part_transform("Chest").basis
	check_under(chest.z.angle_to(-facing.z), 0.1, "the chest's turn from the tracked one")
	check_over(_at("RightLowerArm").y, 1.35, "the elbow's height")
	check_under(_at("LeftFoot").distance_to(Vector3(-0.2, 0.35, -0.3)), 0.04, "the foot's miss")
	check_under(
		(_at("LeftToes") - _at("LeftFoot")).slide(Vector3.UP).angle_to(facing.z), 0.2, "its turn"
	)
	check_under(_at("RightFoot").y, 0.15, "the height of the foot that is not tracked")
	XRServer.remove_tracker(tracker)
	await during(1.0)
	check_under(_at("LeftFoot").y, 0.15, "the foot's height once the tracker has gone")


func test_a_character_stands_up_from_a_sofa_without_staggering():
	for clips in [["Idle_Loop"], ["Sitting_Exit", "Idle_Loop"]]:
		clear()
		Scenery.ground(self)
		Scenery.block(self, Vector3(1.8, 0.44, 0.5), Vector3(0, 0.22, -0.4))
		Scenery.block(self, Vector3(1.8, 0.9, 0.15), Vector3(0, 0.45, -0.62))
		actor = Actor.from_file(self, Actor.MAIN_RIG, "Sitting_Idle_Loop")
		if not actor:
			return
		await during(2.0)
		var mishaps = [record(actor.ragdoll.staggered), record(actor.ragdoll.fell)]
		var animator = actor.model.get_node("AnimationPlayer")
		animator.play(clips[0], 0.3)
		clips.slice(1).map(animator.queue)
		for moment in 6:
			await during(0.3)
			snap(Vector3(0, 0.9, 0), 1.0)
		await during(1.0)
		check_equal(mishaps, [[], []], "its staggers and falls with %s" % [clips])
		check_over(actor.at("Hips").y, 0.8, "its hips' height")
