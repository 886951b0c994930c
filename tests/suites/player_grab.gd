extends TestCase

const ENGINE_DEPENDENT = true

var _visitor


func _enter():
	_visitor = Visitor.new(self, Vector3.ZERO).enter()
	await ticks(3)


## Grabs a crate that stands on the floor, and moves the hands by `offset`.
func _heave(mass, two_hands, offset, friction = 1.0):
	await _enter()
	Scenery.ground(self)
	_visitor.headset.move_head(Transform3D(Basis(), Vector3(0, 0.95, 0)))
	var crate = await _visitor.hold(mass, two_hands, Vector3(0, 0.15, -0.45), Vector3.ONE * 0.3)
	crate.physics_material_override.friction = friction
	await _visitor.shift([offset if two_hands else Vector3.ZERO, offset], 1.5)
	await during(1.5)
	var moved = crate.position - Vector3(0, 0.15, -0.45)
	note("%d kg, %d hands: moved %.2v" % [mass, 2 if two_hands else 1, moved])
	clear()
	return moved


func test_a_2_kg_prop_is_held_steadily_with_a_little_sag():
	await _enter()
	var grabbed = record(_visitor.body.grabbed)
	var crate = await _visitor.hold(2.0)
	await during(0.5)
	var path = []
	await during(2.0, func(_share): path.append(crate.global_position))
	snap(crate.position, 0.3)
	var tremble = path.map(func(point): return point.distance_to(path[0])).max()
	check_equal(grabbed, [[&"RightHand", crate, &""]], "grabbed")
	check_between(_visitor.error(1), 0.003, 0.02, "the sag")
	check_under(tremble, 0.0005, "the tremble")
	note("sag %.1f mm, tremble %.3f mm" % [_visitor.error(1) * 1000, tremble * 1000])


func test_a_15_kg_prop_needs_both_hands():
	check_under((await _heave(15.0, false, Vector3.UP * 0.4)).y, 0.08, "the lift with one hand")
	check_over((await _heave(15.0, true, Vector3.UP * 0.4)).y, 0.33, "the lift with two")


func test_a_40_kg_prop_stays_down_and_drags_if_friction_allows():
	check_under((await _heave(40.0, true, Vector3.UP * 0.4)).y, 0.01, "the lift")
	check_over(
		(await _heave(40.0, true, Vector3.FORWARD * 0.3, 0.3)).length(), 0.22, "the drag on ice"
	)
	check_under(
		(await _heave(40.0, true, Vector3.FORWARD * 0.3)).length(), 0.02, "the drag on rubber"
	)


func test_the_grip_button_grabs_and_lets_go():
	await _enter()
	var released = record(_visitor.body.released)
	var crate = Scenery.floating(
		self, 1.0, Vector3.ONE * 0.1, _visitor.at("RightHand") + Vector3.RIGHT * 0.09
	)
	await ticks(3)
	_visitor.headset.controller(1).set_input(&"grip", 1.0)
	await ticks(3)
	check_equal(_visitor.body.get_held("RightHand"), crate, "what is held")
	check(not _visitor.body.grab("LeftHand"), "an empty hand grabs nothing")
	_visitor.headset.controller(1).set_input(&"grip", 0.0)
	await ticks(3)
	check_equal(released, [[&"RightHand", crate, &""]], "released")


func test_teleports_and_snap_turns_keep_the_grip_and_fling_nothing():
	for two_hands in [false, true]:
		await _enter()
		var crate = await _visitor.hold(5.0, two_hands)
		await during(1.0)
		var held_at = _visitor.origin.to_local(crate.global_position)
		for leap in [
			Transform3D(Basis(), Vector3(7, 1, -9)),
			Transform3D(Basis(Vector3.UP, PI / 4), Vector3())
		]:
			var place = _visitor.origin.transform * leap
			_visitor.origin.transform = place
			var slips = []
			var speeds = []
			for tick in 45:
				await ticks()
				slips.append(_visitor.origin.to_local(crate.global_position).distance_to(held_at))
				speeds.append(crate.linear_velocity.length())
			check_equal(_visitor.body.get_held("RightHand"), crate, "what is held")
			check_under(slips.max(), 0.01, "the crate's slip")
			check_under(speeds.max(), 0.2, "its speed")
			check_equal(_visitor.origin.transform, place, "the origin")
		clear()


func test_a_change_of_world_scale_leaves_the_held_thing_its_size():
	await _enter()
	var crate = await _visitor.hold(1.0)
	for factor in [2.0, 0.5, 1.0]:
		_visitor.origin.world_scale = factor
		_visitor.headset.move_head(HugMotion.head(0))
		_visitor.put(1, _visitor.grip(1).origin)
		var speeds = []
		await during(0.6, func(_share): speeds.append(crate.linear_velocity.length()))
		check_equal(_visitor.body.get_held("RightHand"), crate, "what is held")
		check(
			crate.global_basis.get_scale().is_equal_approx(Vector3.ONE), "the crate keeps its size"
		)
		check_under(_visitor.error(1), 0.01, "the palm's error")
		check_under(speeds.max(), 0.2, "the crate's speed")
		check_between(_visitor.at("Chest").y / factor, 1.25, 1.32, "the chest's height")


func test_holding_and_hugging_are_steady_on_a_lift_and_on_a_turntable():
	for motion in [
		Transform3D(Basis(), Vector3.UP * 2.0 / 90),
		Transform3D(Basis(Vector3.UP, 0.8 / 90), Vector3())
	]:
		var deck = Scenery.platform(self, Vector3(8, 0.2, 8), Vector3(0, -0.1, 0))
		var rider = Node3D.new()
		rider.position = Vector3(1.5, 0, 0)
		add_child(rider)
		var actor = Actor.mannequin(self)
		actor.model.reparent(rider, false)
		_visitor = Visitor.new(self).enter(rider)
		var start = rider.transform
		deck.sync_to_physics = false
		var ride = func():
			deck.transform = motion * deck.transform
			rider.transform = deck.transform * start.translated(Vector3.UP * 0.1)
		var crate = await _visitor.hold(2.0, false, Vector3(0.1, 1.1, 0.6))
		get_tree().physics_frame.connect(ride)
		await during(1.0)
		var held = await _jitter(func(): return rider.to_local(crate.global_position))
		crate.free()
		var ended = record(actor.detector.hug_ended)
		await _visitor.hug(actor)
		await during(2.5)
		var hugged = await _jitter(func(): return rider.to_local(actor.at("Chest")))
		get_tree().physics_frame.disconnect(ride)
		check_under(held, 0.0005, "the crate's jitter")
		check_under(hugged, 0.001, "the character's jitter")
		check(actor.detector.is_hugging() and ended.is_empty(), "the hug holds")
		note("jitter %.2f mm held, %.2f mm hugged" % [held * 1000, hugged * 1000])
		clear()


## The largest second difference of a position over one second, sampled as each frame is drawn.
func _jitter(position_now):
	var path = []
	for frame in 90:
		await get_tree().process_frame
		path.append(position_now.call())
	await ticks()
	return (
		range(2, 90)
		. map(func(at): return (path[at] - 2 * path[at - 1] + path[at - 2]).length())
		. max()
	)


func test_a_flicked_rod_leaves_with_its_own_velocity_and_spin():
	await _enter()
	var wrist = Vector3(0.3, 1.2, -0.3)
	_visitor.put(1, wrist)
	await during(0.5)
	var rod = Scenery.floating(
		self, 0.3, Vector3(0.03, 0.03, 0.6), wrist + Vector3(-0.035, 0, -0.25)
	)
	_visitor.body.grab("RightHand")
	await ticks(5)
	var flick = func(share):
		_visitor.headset.move_hand(1, Transform3D(Basis(Vector3.RIGHT, share * share), wrist))
	await during(0.25, flick)
	var velocity = rod.linear_velocity
	var spin = rod.angular_velocity
	_visitor.body.release("RightHand")
	await during(0.1)
	check_between(spin.x, 6.5, 9.0, "the spin")
	check_under(
		velocity.distance_to(spin.cross(Basis(Vector3.RIGHT, 1) * Vector3(0, 0, -0.25))),
		0.35,
		"off a pure flick"
	)
	check_under(rod.linear_velocity.distance_to(velocity), 0.01, "the change of velocity")
	check_under(rod.angular_velocity.distance_to(spin), 0.05, "the change of spin")


func test_a_crate_let_go_inside_the_torso_is_not_launched_and_collides_once_clear():
	await _enter()
	var crate = await _visitor.hold(2.0)
	crate.gravity_scale = 0.0
	await _visitor.reach(1, Vector3(0.12, 1.2, 0.08), 1.0)
	await during(0.6)
	_visitor.body.release("RightHand")
	await during(3.0)
	check_under(crate.linear_velocity.length(), 0.01, "its speed after three seconds")
	await _visitor.shift([Vector3.BACK * 0.3, Vector3.RIGHT * 0.4], 0.5)
	await during(0.5, func(share): _visitor.origin.position.z = 0.5 * share)
	check_under(crate.linear_velocity.length(), 0.01, "its speed after the player backs off")
	await during(1.0, func(share): _visitor.origin.position.z = 0.5 - 0.5 * share)
	check_over(crate.linear_velocity.length(), 0.3, "its speed after the player walks into it")


func test_a_hinged_door_is_pushed_open_pulled_shut_and_left_behind():
	await _enter()
	var door = Scenery.crate(self, 20.0, Vector3(0.9, 2.0, 0.05), Vector3(0, 1.05, -0.45))
	door.angular_damp = 3.0
	var hinge = HingeJoint3D.new()
	hinge.transform = Transform3D(Basis(Vector3.RIGHT, PI / 2), Vector3(-0.45, 1.05, -0.45))
	add_child(hinge)
	hinge.node_a = door.get_path()
	await _visitor.reach(1, Vector3(0.3, 1.1, -0.3), 0.4)
	await _visitor.reach(1, Vector3(0.3, 1.1, -0.65), 1.5)
	await during(1.5)
	check_over(door.rotation.y, 0.25, "the angle after a push")
	await _visitor.reach(1, door.global_transform * Vector3(0.3, 0.05, 0.09), 0.5)
	check(_visitor.body.grab("RightHand"), "the door is grabbed")
	await _visitor.reach(1, Vector3(0.3, 1.1, -0.36), 1.5)
	await during(0.5)
	check_between(door.rotation.y, -0.08, 0.08, "the angle after a pull")
	_visitor.origin.position.x += 5.0
	await during(0.3)
	check_equal(_visitor.body.get_held("RightHand"), null, "what is held after a teleport")
	check_under(
		(door.transform * Vector3(-0.45, 0, 0)).distance_to(hinge.position), 0.01, "the hinge's gap"
	)


func test_a_characters_hand_is_grabbed_and_lifted():
	Scenery.ground(self)
	var actor = Actor.mannequin(self)
	_visitor = Visitor.new(self, Vector3(0, 0, 0.5)).enter()
	var grabbed = record(_visitor.body.grabbed)
	await during(0.3)
	var rest = actor.at("LeftHand")
	await _visitor.reach(1, rest + Vector3(0.07, -0.1, 0.03), 0.6)
	_visitor.body.grab("RightHand")
	await _visitor.shift([Vector3.ZERO, Vector3(0, 0.3, 0.3)], 1.0)
	await during(0.5)
	snap()
	check_equal(grabbed, [[&"RightHand", actor.ragdoll, &"LeftHand"]], "grabbed")
	check_over(actor.at("LeftHand").distance_to(rest), 0.08, "how far its hand is drawn")
	await during(1.0, func(share): _visitor.origin.position.z = 3.0 * share)
	check_equal(_visitor.body.get_held("RightHand"), null, "what is held after running off")


func test_a_held_prop_that_is_freed_is_released():
	await _enter()
	var released = record(_visitor.body.released)
	(await _visitor.hold(1.0)).free()
	await during(0.2)
	check_equal(released, [[&"RightHand", null, &""]], "released")
	check_under(_visitor.error(1), 0.001, "the palm's error")


func test_a_held_prop_is_drawn_in_the_hand_while_walking_on_the_stick():
	await _enter()
	var crate = await _visitor.hold(5.0)
	await during(1.0)
	var held_at = _visitor.origin.to_local(crate.global_position)
	var slips = []
	for speed in [5.0, 0.0, -2.0]:
		for tick in 45:
			_visitor.origin.position.z -= speed * tick_length()
			await get_tree().process_frame
			slips.append(_visitor.origin.to_local(crate.global_position).distance_to(held_at))
			await ticks()
	check_under(slips.max(), 0.003, "the crate's slip")


func test_light_long_and_off_centre_props_are_held_without_a_tremble():
	var props = [
		[0.02, Vector3.ONE * 0.04], [1.5, Vector3(0.04, 0.04, 1.5)], [6.0, Vector3.ONE * 0.15]
	]
	for prop in props:
		await _enter()
		_visitor.put(1, Vector3(0.2, 1.2, -0.4))
		await during(0.5)
		var offset = Vector3(-0.02 - prop[1].x / 2, 0, -prop[1].z * 0.25)
		var crate = Scenery.crate(self, prop[0], prop[1], _visitor.at("RightHand") + offset)
		_visitor.body.grab("RightHand")
		await _visitor.reach(1, Vector3(0.4, 1.4, -0.2), 0.6)
		await during(1.5)
		check_under(crate.linear_velocity.length(), 0.002, "the speed of %s kg" % prop[0])
		check_under(crate.angular_velocity.length(), 0.01, "its spin")
		check_under(_visitor.error(1), 0.04, "the sag")
		clear()


func test_a_held_prop_stops_at_a_wall():
	await _enter()
	Scenery.block(self, Vector3(3, 3, 0.1), Vector3(0, 1.5, -0.65))
	var crate = await _visitor.hold(1.0)
	await _visitor.shift([Vector3.ZERO, Vector3.FORWARD * 0.3], 0.5)
	await during(1.0)
	var path = []
	await during(1.0, func(_share): path.append(crate.position))
	# GodotPhysics has no contact until bodies overlap, so it may tip the crate and rattle it.
	var is_jolt = ProjectSettings.get_setting("physics/3d/physics_engine") == "Jolt Physics"
	var tremble = path.map(func(at): return at.distance_to(path[0])).max()
	check_between(crate.position.z, -0.525, -0.48 if is_jolt else -0.455, "how far it gets")
	check_under(tremble, 0.002 if is_jolt else 0.015, "its tremble")


func test_the_stick_does_not_drag_what_the_hand_could_not():
	await _enter()
	Scenery.ground(self)
	var crate = await _visitor.hold(100.0, false, Vector3(0, 0.5, -0.8), Vector3.ONE)
	await during(0.25, func(_share): _visitor.origin.position.z += 2.0 * tick_length())
	await during(0.5)
	check_under(crate.position.distance_to(Vector3(0, 0.5, -0.8)), 0.01, "the crate's move")


func test_a_prop_that_overloads_the_wrist_comes_to_rest():
	await _enter()
	var crate = await _visitor.hold(5.0, false, Vector3(0, 1.1, -0.4), Vector3.ONE * 0.3)
	await during(4.0)
	check_under(crate.angular_velocity.length(), 0.05, "its spin")


func test_leaving_the_tree_signals_the_release():
	await _enter()
	var released = record(_visitor.body.released)
	var crate = await _visitor.hold(1.0)
	_visitor.origin.remove_child(_visitor.body)
	_visitor.origin.add_child(_visitor.body)
	await ticks(2)
	check_equal(released, [[&"RightHand", crate, &""]], "released")
