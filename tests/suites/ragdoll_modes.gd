extends TestCase
## Modes, spawning, and living in a scene.

var _actor


func _enter():
	Scenery.ground(self)
	_actor = Actor.mannequin(self)
	await during(0.5)


## The fastest that the drawn head or a hand moves, in m/s, while `step` is called in each tick.
func _top_speed(seconds, step = func(_share): pass):
	var path = []
	var read = func():
		path.append(["Head", "LeftHand"].map(func(part): return _actor.animated(part).origin))
	_actor.skeleton.skeleton_updated.connect(read)
	await during(seconds, step)
	_actor.skeleton.skeleton_updated.disconnect(read)
	var moves = range(1, path.size()).map(
		func(at):
			return maxf(
				path[at][0].distance_to(path[at - 1][0]), path[at][1].distance_to(path[at - 1][1])
			)
	)
	return moves.max() / tick_length()


func test_no_change_of_mode_or_influence_pops():
	await _enter()
	for mode in [2, 0, 3, 1, 2, 1, 3, 0, 1]:
		var change = func(share):
			_actor.ragdoll.mode = mode if share > 0.05 else _actor.ragdoll.mode
		check_under(await _top_speed(2.0, change), 8.0, "the speed into mode %d" % mode)
		check_equal(
			_actor.at("Head").y < 1.0, mode == ActiveRagdoll.MODE_LIMP, "whether it is down"
		)
	var sweep = func(share): _actor.ragdoll.influence = absf(1 - 2 * share)
	check_under(await _top_speed(2.0, sweep), 4.5, "the speed as influence sweeps")


func test_a_kinematic_body_pushes_and_a_sensor_only_reports():
	for mode in [ActiveRagdoll.MODE_KINEMATIC, ActiveRagdoll.MODE_SENSOR]:
		await _enter()
		_actor.ragdoll.mode = mode
		var crate = Scenery.floating(self, 200.0, Vector3.ONE * 0.2, Vector3(0, 1.25, 0.5))
		var touched = record(_actor.ragdoll.contact_started)
		await during(0.6)
		await during(0.6, func(share): _actor.model.position.z = 0.6 * share)
		var speeds = [0.9, 1.2] if mode == ActiveRagdoll.MODE_KINEMATIC else [0.0, 0.0]
		check_between(crate.linear_velocity.z, speeds[0], speeds[1], "the crate's speed")
		check(touched.any(func(touch): return touch[1] == crate), "the contact is reported")
		check_under(
			_actor.at("Head").distance_to(_actor.animated("Head").origin), 0.002, "the head's error"
		)
		clear()


## The speed of a crate that floats before the left hand, once the arm is raised in `seconds`.
func _speed_from_a_swing(seconds):
	await _enter()
	_actor.skeleton.get_node("AnimationPlayer").free()
	_actor.ragdoll.auto_idle = false
	_actor.ragdoll.mode = ActiveRagdoll.MODE_KINEMATIC
	await during(1.5)
	var bone = _actor.skeleton.find_bone("LeftUpperArm")
	var from = _actor.skeleton.get_bone_global_pose(bone)
	var turned = func(share): return Basis(Vector3.LEFT, share * PI / 2)
	var shoulder = _actor.at("LeftUpperArm")
	var place = shoulder + turned.call(1.0) * (_actor.at("LeftHand") - shoulder)
	var ahead = _actor.at("LeftHand") + Vector3(0, -0.05, 0.14)
	var crate = Scenery.floating(self, 2.0, Vector3.ONE * 0.15, ahead)
	await during(0.2)
	var swing = func(share):
		var pose = Transform3D(turned.call(smoothstep(0, 1, share)) * from.basis, from.origin)
		_actor.skeleton.set_bone_global_pose(bone, pose)
	await during(seconds, swing)
	await during(0.2)
	check_under(_actor.at("LeftHand").distance_to(place), 0.1, "the hand's distance from its goal")
	var speed = crate.linear_velocity.length()
	clear()
	return speed


func test_a_kinematic_limb_strikes_in_a_fast_swing_but_not_when_its_pose_jumps():
	check_between(await _speed_from_a_swing(0.1), 5.0, 20.0, "the crate's speed after a swing")
	check_under(await _speed_from_a_swing(tick_length()), 1.0, "the crate's speed after a jump")


func test_going_limp_in_mid_run_keeps_the_momentum():
	await _enter()
	await during(1.0, func(_share): _actor.model.position.z += 3.0 * tick_length())
	_actor.ragdoll.mode = ActiveRagdoll.MODE_LIMP
	var before = _actor.at("Chest")
	await during(0.1)
	check_between((_actor.at("Chest") - before).z / 0.1, 2.6, 3.4, "the chest's speed")


func test_a_hit_weakens_the_parts_near_it_and_part_strength_scales_one():
	var droops = []
	for case in ["plain", "struck", "weak"]:
		await _enter()
		if case == "struck":
			_actor.ragdoll.apply_impulse("LeftUpperArm", Vector3.DOWN * 15.0)
		_actor.ragdoll.set_part_strength("LeftUpperArm", 0.2 if case == "weak" else 1.0)
		await during(
			0.25, func(_share): _actor.ragdoll.apply_force("LeftHand", Vector3.BACK * 20.0)
		)
		droops.append((_actor.at("LeftHand") - _actor.animated("LeftHand").origin).z)
		clear()
	check(
		droops[1] > 1.1 * droops[0] and droops[2] > 1.5 * droops[0],
		"the arm gives more: %s" % [droops]
	)


func test_switched_on_inside_its_own_capsule_with_its_feet_in_the_floor_it_stays_put():
	Scenery.ground(self, 0.08)
	var npc = Scenery.box(self, CharacterBody3D.new(), Vector3(0.6, 3.6, 0.6), Vector3())
	_actor = Actor.mannequin(self)
	_actor.model.reparent(npc)
	await during(0.15)
	check_under(await _top_speed(2.0), 0.5, "its speed")
	check_between(_actor.at("LeftFoot").y, 0.14, 0.17, "the ankle's height")
	await during(1.5, func(_share): _actor.ragdoll.apply_force("Chest", Vector3.FORWARD * 120.0))
	await during(3.0)
	check_under(npc.position.z, -0.15, "how far its steps move the CharacterBody3D")
	check_equal(_actor.model.position, Vector3.ZERO, "the model's place in that")


func test_without_gravity_any_pose_stays_still():
	var space = get_world_3d().space
	PhysicsServer3D.area_set_param(space, PhysicsServer3D.AREA_PARAM_GRAVITY, 0.0)
	for pose in [
		{},
		{LeftUpperArm = Vector3(0, 0, -0.8), RightUpperArm = Vector3(0, 0, 0.8)},
		{
			LeftUpperLeg = Vector3(-1.5, 0, 0),
			LeftLowerLeg = Vector3(2, 0, 0),
			RightUpperLeg = Vector3(-1.5, 0, 0),
			RightLowerLeg = Vector3(2, 0, 0)
		}
	]:
		_actor = Actor.mannequin(self)
		_actor.skeleton.get_node("AnimationPlayer").free()
		_actor.ragdoll.auto_idle = false
		_actor.skeleton.reset_bone_poses()
		for bone in pose:
			_actor.skeleton.set_bone_pose_rotation(
				_actor.skeleton.find_bone(bone), Quaternion.from_euler(pose[bone])
			)
		check_under(await _top_speed(2.0), 0.02, "its speed")
		clear()
	PhysicsServer3D.area_set_param(space, PhysicsServer3D.AREA_PARAM_GRAVITY, 9.8)


func test_its_feet_plant_on_a_slope_and_on_stairs():
	for on_stairs in [false, true]:
		var tilt = Basis(Vector3(1, 0, 1).normalized(), 0.0 if on_stairs else 0.3)
		Scenery.block(self, Vector3(9, 1, 9), Transform3D(tilt, tilt * Vector3.DOWN * 0.5))
		if on_stairs:
			Scenery.block(self, Vector3(1, 0.17, 2), Vector3(0.5, 0.085, 0))
		_actor = Actor.mannequin(self)
		await during(3.0)
		var feet = ["LeftFoot", "RightFoot"].map(_actor.at)
		await during(3.0)
		snap()
		for side in 2:
			var foot = ["LeftFoot", "RightFoot"][side]
			check_over(_actor.ragdoll.get_contact_force(foot).y, 100.0, foot + "'s load")
			check_under(_actor.at(foot).distance_to(feet[side]), 0.005, "its slide")
		check_equal(_actor.ragdoll.get_state(), &"standing", "the state")
		clear()


func test_after_falling_10_m_away_it_gets_up_there_from_its_front_and_its_back():
	for lean in [1.0, -1.0]:
		await _enter()
		_actor.ragdoll.mode = ActiveRagdoll.MODE_LIMP
		_actor.ragdoll.apply_impulse("Chest", Vector3.BACK * 90.0 * lean)
		await during(2.0)
		var haul = func(_share):
			for part in ["Hips", "Chest"]:
				_actor.ragdoll.apply_force(
					part, Vector3(280, 120, 0) if _actor.at("Hips").x < 7.5 else Vector3.ZERO
				)
		await during(7.0, haul)
		var lying = _actor.at("Hips")
		_actor.ragdoll.get_up()
		await during(9.0)
		check_over(lying.x, 8.0, "where it lay")
		check_equal(_actor.ragdoll.get_state(), &"standing", "the state")
		check_under(
			_actor.skeleton.global_position.distance_to(lying),
			1.5,
			"how far off the character stands"
		)
		clear()


func test_it_gets_up_along_a_named_clip():
	Scenery.ground(self)
	_actor = Actor.from_file(self, "rigs/kaykit_knight.glb", "Idle")
	if not _actor:
		return
	var played = record(_actor.model.get_node("AnimationPlayer").animation_started)
	var got_up = record(_actor.ragdoll.got_up)
	_actor.ragdoll.get_up_back_clip = &"Lie_StandUp"
	await during(0.5)
	await during(0.5, func(_share): _actor.ragdoll.apply_force("Head", Vector3.FORWARD * 400.0))
	for moment in 10:
		await during(0.7)
		snap(_actor.at("Hips"), 1.4)
	await during(15.0)
	check(
		[&"Lie_StandUp"] in played and played[-1] == [&"Idle"],
		"it plays the clip and goes back: %s" % [played]
	)
	check_equal(
		[got_up.size(), _actor.ragdoll.get_state()], [1, &"standing"], "got_up and the state"
	)


func test_it_hangs_by_a_hand_from_a_moving_node_and_keeps_animating():
	await _enter()
	var hook = Node3D.new()
	add_child(hook)
	hook.position = _actor.at("RightHand")
	_actor.ragdoll.hang("RightHand", hook)
	await during(4.0, func(_share): hook.position += Vector3(0.3, 0.6, 0) * tick_length())
	await during(2.0)
	snap(_actor.at("Hips"), 1.3)
	check_under(
		_actor.at("RightHand").distance_to(hook.position), 0.15, "the hand's distance from the hook"
	)
	check_between(
		hook.position.y - _actor.at("Hips").y, 0.8, 1.25, "how far the hips hang under it"
	)
	var knee = func(pose):
		return pose.call("LeftUpperLeg").basis.y.angle_to(pose.call("LeftLowerLeg").basis.y)
	check_under(
		absf(knee.call(_actor.ragdoll.get_part_transform) - knee.call(_actor.animated)),
		0.05,
		"the knee's error"
	)
	hook.free()
	await during(1.5)
	check_under(_actor.at("Hips").y, 1.0, "the hips' height once the hook is gone")


func test_it_neither_jitters_nor_trails_with_interpolation_or_in_either_callback_mode():
	Engine.physics_ticks_per_second = 60
	for case in 4:
		get_tree().physics_interpolation = case % 2 == 1
		await _enter()
		_actor.skeleton.modifier_callback_mode_process = case / 2
		var offsets = []
		_actor.skeleton.skeleton_updated.connect(
			func(): offsets.append(_actor.skeleton.to_local(_actor.animated("LeftHand").origin))
		)
		await during(2.0, func(_share): _actor.model.position.z += tick_length())
		var steps = range(60, offsets.size()).map(
			func(at): return offsets[at].distance_to(offsets[at - 1])
		)
		check_under(steps.max(), 0.002, "the hand's jitter in case %d" % case)
		check_under(offsets[-1].distance_to(offsets[0]), 0.04, "how far it trails")
		clear()
	get_tree().physics_interpolation = false
	Engine.physics_ticks_per_second = 90


func test_pooled_reparented_and_reloaded_100_times_it_works_and_leaves_no_body():
	await _enter()
	var shelf = Node3D.new()
	add_child(shelf)
	for round in 100:
		if round % 10 == 0:
			_actor.model.free()
			_actor = Actor.mannequin(self)
		_actor.model.get_parent().remove_child(_actor.model)
		[self, shelf][round % 2].add_child(_actor.model)
		await ticks(2)
	await during(1.0)
	check_under(
		_actor.at("Head").distance_to(_actor.animated("Head").origin), 0.04, "the head's error"
	)
	_actor.model.position.x = 5.0
	var crate = Scenery.crate(self, 1.0, Vector3.ONE * 0.3, Vector3(0, 2.2, 0))
	await during(1.5)
	check_under(
		crate.position.distance_to(Vector3(0, 0.15, 0)),
		0.03,
		"a crate's offset, dropped where it was"
	)


func test_a_zero_scale_a_bad_pose_and_a_zero_delta_are_got_over():
	await _enter()
	_actor.model.transform = Transform3D(Basis.from_scale(Vector3(-1, 1, 1)), Vector3())
	await during(0.2)
	check_one_message(["ActiveRagdoll", "positive scale"])
	_actor.model.transform = Transform3D()
	await during(0.2)
	_actor.skeleton.set_bone_pose_position(_actor.skeleton.find_bone("Neck"), Vector3.ONE * 1e30)
	await during(0.2)
	check_one_message(["ActiveRagdoll", "Neck"])
	_actor.skeleton.reset_bone_pose(_actor.skeleton.find_bone("Neck"))
	Engine.time_scale = 0.0
	await ticks(5)
	Engine.time_scale = 1.0
	await during(1.0)
	check_under(
		_actor.at("Head").distance_to(_actor.animated("Head").origin), 0.04, "the head's error"
	)
