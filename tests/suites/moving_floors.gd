extends HugCase
## Everything works relative to the floor that carries it.

const ENGINE_DEPENDENT = true

var _deck


func _board(kind, speed, is_child, acceleration = 12.0):
	clear()
	_deck = Deck.new(self, kind, speed)
	_deck.acceleration = acceleration
	var model = Node3D.new()
	model.add_child(Mannequin.new())
	actor = Actor.new(model)
	actor.ragdoll.character = model
	actor.equip()
	_deck.put(model, Vector3.ZERO, is_child)
	await during(speed / acceleration + 1.0)
	return "on a %s deck at %s m/s, as %s" % [kind, speed, "a child" if is_child else "a guest"]


func _bring_player(is_child):
	visitor = Visitor.new(self)
	var walker = EmbraceWalker.new()
	for node in [visitor.camera, visitor.body, walker] + visitor.controllers:
		visitor.origin.add_child(node)
	_deck.put(visitor.origin, Vector3.ZERO, is_child)
	visitor.pose()
	return walker


## Godot's own step moves some decks, so a deck and its riders only agree when they are drawn.
func _settle(seconds):
	await during(seconds)
	await get_tree().process_frame


func _drift():
	return _deck.local(actor.skeleton.global_position).length()


func test_a_character_stands_on_any_deck_up_to_100_metres_a_second():
	var worst = 0.0
	for kind in Deck.KINDS:
		for case in [[0.5, true], [0.5, false], [100.0, true], [100.0, false]]:
			var what = await _board(kind, case[0], case[1], 40.0)
			var falls = record(actor.ragdoll.staggered)
			await _settle(2.0)
			check_equal([actor.ragdoll.get_state(), falls], [&"standing", []], "its state " + what)
			check_under(_drift(), 0.05, "its drift " + what)
			worst = maxf(worst, _drift())
	note("it drifts %.3f m at most" % worst)


func test_riders_that_start_on_a_deck_at_full_speed_stay_on_it():
	for kind in Deck.KINDS:
		for is_child in [true, false]:
			var what = await _board(kind, 60.0, is_child, INF)
			var walker = _bring_player(is_child)
			await _settle(0.1)
			var starts = [_drift(), _deck.local(visitor.origin.global_position)]
			# With a physics thread, a new deck is found a tick later.
			var late = 2 if ProjectSettings.get_setting("physics/3d/run_on_separate_thread") else 1
			check_under(starts[0], late * 0.67, "how far behind it starts " + what)
			await _settle(2.0)
			check_equal(actor.ragdoll.get_state(), &"standing", "its state " + what)
			check_under(absf(_drift() - starts[0]), 0.05, "its drift " + what)
			check(walker.is_on_floor(), "the player stands " + what)
			var place = _deck.local(visitor.origin.global_position)
			check_under(place.distance_to(starts[1]), 0.05, "the player's drift " + what)


func test_a_hug_on_a_deck_is_like_one_at_rest():
	var pressures = []
	for case in [
		["child", 0.0, true],
		["child", 100.0, true],
		["child", 30.0, false],
		["synced", 30.0, true],
		["synced", 100.0, false],
		["rigid", 30.0, false],
	]:
		var what = await _board(case[0], case[1], case[2], 40.0)
		_bring_player(case[2])
		await _settle(0.5)
		var place = visitor.origin.to_local(actor.model.global_position)
		await visitor.move(place + Vector3.BACK * 0.22, HugMotion.OPEN, 1.0)
		await visitor.set_arms(HugMotion.CLOSED, 0.7)
		await during(1.5)
		var felt = []
		await during(2.0, func(_share): felt.append(actor.detector.get_pressure()))
		check(actor.detector.is_hugging(), "it is hugged " + what)
		check_equal(hands_on_back(), 2, "its hands on the player's back " + what)
		pressures.append(snappedf(mean(felt), 0.1))
		check_between(pressures[-1] / pressures[0], 0.6, 1.6, "the share of pressure " + what)
	note("mean pressures in newtons, from the one at rest on: %s" % [pressures])


func test_a_character_walks_to_a_goal_on_a_deck_that_also_turns():
	for case in [["child", 0.5, true], ["synced", 40.0, false], ["child", 100.0, false]]:
		var what = await _board(case[0], case[1], case[2], 40.0)
		_deck.turning = 0.1
		var goal = _deck.put(Node3D.new(), Vector3(3, 0, 0), true)
		var finished = record(actor.touch.finished)
		await during(0.2)
		check(actor.touch.move_to(goal), "it sets out " + what)
		for second in 12:
			await during(0.01 if finished else 1.0)
		await _settle(0.1)
		check_equal(finished, [[&"move_to", &"completed"]], "its walk " + what)
		var gap = actor.model.global_position.distance_to(goal.global_position)
		check_between(gap, 0.55, 0.85, "its distance from the goal " + what)


func test_a_character_falls_and_gets_up_on_a_fast_deck():
	for case in [["child", true], ["synced", false]]:
		var what = await _board(case[0], 50.0, case[1], 40.0)
		var ups = record(actor.ragdoll.got_up)
		actor.ragdoll.mode = ActiveRagdoll.MODE_LIMP
		await _settle(3.0)
		check_under(_drift(), 1.2, "how far away it lies " + what)
		actor.ragdoll.get_up()
		await _settle(9.0)
		check_equal([actor.ragdoll.get_state(), ups.size()], [&"standing", 1], "its state " + what)
		check_under(_drift(), 1.5, "how far away it stands " + what)


func test_a_change_of_mass_on_a_fast_deck_is_not_felt():
	await _board("child", 50.0, true, 40.0)
	var staggers = record(actor.ragdoll.staggered)
	for mass in [60.0, 90.0]:
		actor.ragdoll.total_mass = mass
		await during(1.0)
	check_equal([actor.ragdoll.get_state(), staggers], [&"standing", []], "its state")


func test_a_character_that_is_thrown_high_comes_down_on_its_deck():
	for speed in [9.0, 14.0]:
		await _board("child", 30.0, false, 40.0)
		for part in actor.ragdoll.get_parts():
			actor.ragdoll.apply_impulse(part, Vector3.UP * speed * 70.0 / 16.0)
		await _settle(4.0)
		check_under(_drift(), 3.0, "its drift after a throw at %s m/s" % speed)


func test_a_character_keeps_its_speed_when_its_deck_goes():
	await _board("child", 30.0, false, 40.0)
	_deck.body.free()
	await during(0.3)
	var hips = actor.at("Hips")
	await during(0.2)
	var speed = (actor.at("Hips") - hips).dot(_deck.heading) / 0.2
	check_between(speed, 27.0, 31.0, "its speed")


func test_a_character_fetches_a_prop_and_puts_it_back_on_a_fast_deck():
	var what = await _board("child", 30.0, true, 40.0)
	var table = Scenery.block(_deck, Vector3(0.4, 0.9, 0.4), Vector3(0, 0.45, 0.9))
	var mug = Scenery.box(table, Node3D.new(), Vector3(0.07, 0.1, 0.07), Vector3(0, 0.5, -0.1))
	var home = mug.position
	await during(0.3)
	check(actor.touch.pick_up(mug), "it sets out " + what)
	await during(8.0)
	check_equal(actor.touch.get_held(), mug, "what it holds")
	check(actor.touch.put_down(), "it takes it back")
	await during(8.0)
	check_equal(actor.touch.get_held(), null, "what it holds then")
	check_under(mug.position.distance_to(home), 0.01, "how far the prop is from its place")


func test_a_walker_walks_and_jumps_on_a_fast_deck():
	for kind in Deck.KINDS:
		for is_child in [true, false]:
			clear()
			_deck = Deck.new(self, kind, 100.0)
			_deck.acceleration = 40.0
			var walker = EmbraceWalker.new()
			var rider = _deck.put(Node3D.new(), Vector3.ZERO, is_child)
			rider.add_child(walker)
			await during(3.0)
			walker.desired_velocity = Vector3.RIGHT
			await during(1.0)
			check(walker.jump(3.0), "it can jump on a %s deck" % kind)
			await _settle(1.0)
			var miss = _deck.local(rider.global_position).distance_to(Vector3.RIGHT * 2.0)
			check_under(miss, 0.06, "its miss on a %s deck, as a child: %s" % [kind, is_child])


func test_a_rope_hangs_straight_on_a_fast_deck():
	await _board("child", 50.0, true, 40.0)
	var rope = _deck.put(EmbraceRope.new(), Vector3(2, 2, 0), true)
	await during(3.0)
	var end = _deck.local(rope.get_points()[-1])
	check_under(end.distance_to(Vector3(2, 1, 0)), 0.05, "how far its end is from plumb")


func test_a_body_that_falls_200_metres_stops_at_a_trimesh_floor():
	for mode in [ActiveRagdoll.MODE_ACTIVE, ActiveRagdoll.MODE_LIMP]:
		clear()
		var plane = PlaneMesh.new()
		plane.size = Vector2(60, 60)
		Scenery.block(self, Vector3.ONE, Vector3.ZERO).get_child(0).shape = (
			plane.create_trimesh_shape()
		)
		actor = Actor.mannequin(self)
		actor.ragdoll.mode = mode
		actor.model.position.y = 200.0
		var rider = Node3D.new()
		rider.position = Vector3(5, 200, 0)
		rider.add_child(EmbraceWalker.new())
		add_child(rider)
		await during(3.0)
		var gap = actor.skeleton.global_position.distance_to(actor.at("Hips"))
		check_under(gap, 2.0, "how far its node is from its body in the air")
		await during(7.0)
		for part in actor.ragdoll.get_parts():
			check_between(actor.at(part).y, -0.02, 2.0, "the height of its " + part)
		check_between(rider.position.y, -0.02, 0.05, "the height of the walker")
