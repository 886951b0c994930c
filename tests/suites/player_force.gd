extends TestCase

const ENGINE_DEPENDENT = true
const HEAVY = 400.0


## The force on a floating crate, from its acceleration while `push` is called in each tick.
func _measure(crate, push):
	await during(0.5, push)
	var before = crate.linear_velocity
	await during(0.4, push)
	return (crate.linear_velocity - before) / 0.4 * crate.mass


func test_a_blocked_palm_gives_its_cap_in_every_direction():
	var pushes = []
	for index in 27:
		var direction = (Vector3(index % 3, index / 3 % 3, index / 9) - Vector3.ONE).normalized()
		if direction == Vector3.ZERO:
			continue
		var visitor = Visitor.new(self, Vector3.ZERO).enter()
		var start = Vector3(0.2, 1.3, -0.7)
		visitor.body.physical_arms = direction.z <= 0 and direction.y >= 0
		visitor.put(1, start)
		var place = Transform3D(
			Basis(Quaternion(Vector3.BACK, direction)), start + direction * 0.14
		)
		var crate = Scenery.floating(self, HEAVY, Vector3(0.2, 0.2, 0.1), place)
		crate.lock_rotation = true
		await ticks(2)
		var push = func(_share): visitor.put(1, crate.position + direction * 0.05)
		var force = await _measure(crate, push)
		check_between(force.dot(direction), 85.5, 90.0, "the push along %s" % direction)
		check_under(force.length(), 90.0, "its length")
		pushes.append(force.length())
		clear()
	note("%.1f to %.1f N in 26 directions" % [pushes.min(), pushes.max()])


func test_two_palms_give_twice_that():
	var visitor = Visitor.new(self, Vector3.ZERO).enter()
	for side in 2:
		visitor.put(side, Vector3(0.4 * side - 0.2, 1.3, -0.3))
	var crate = Scenery.floating(self, HEAVY, Vector3(1, 1, 0.2), Vector3(0, 1.3, -0.5))
	await ticks(2)
	var push = func(_share):
		for side in 2:
			visitor.put(side, crate.position + Vector3(0.4 * side - 0.2, 0, 0))
	var force = await _measure(crate, push)
	check_between(-force.z, 171.0, 180.0, "the push")
	note("%.1f N" % -force.z)


func test_a_blocked_torso_gives_its_cap():
	for cap in [250.0, 120.0]:
		var visitor = Visitor.new(self, Vector3.ZERO).enter()
		visitor.body.torso_max_force = cap
		visitor.adjust = func(_side, grip): return grip.translated(Vector3.BACK * 0.45)
		visitor.pose()
		var crate = Scenery.floating(self, HEAVY, Vector3(0.25, 2, 0.4), Vector3(0, 1.2, -0.3))
		crate.lock_rotation = true
		await ticks(2)
		var push = func(_share):
			visitor.stance.origin.z = move_toward(visitor.stance.origin.z, crate.position.z, 0.02)
			visitor.pose()
		var force = await _measure(crate, push)
		check_between(-force.z, 0.95 * cap, 1.05 * cap, "the push")
		note("%.1f N of %.0f N" % [-force.z, cap])
		clear()


func test_a_palm_pressed_into_a_wall_stays_where_it_touched():
	var visitor = Visitor.new(self, Vector3.ZERO).enter()
	visitor.put(1, Vector3(0.2, 1.3, -0.2))
	Scenery.block(self, Vector3(3, 3, 1), Vector3(0, 1.5, -0.9))
	var path = []
	var watch = func():
		if visitor.body.get_contact_force("RightHand") != Vector3.ZERO:
			path.append(visitor.at("RightHand"))
	await visitor.reach(1, Vector3(0.2, 1.3, -0.55), 1.0, watch)
	var pressed = path.size()
	await during(5.0, func(_share): watch.call())
	var slip = path.map(func(point): return point.distance_to(path[0])).max()
	var tremble = path.slice(pressed).map(func(point): return point.distance_to(path[-1])).max()
	check_equal(path.size() - pressed, 450, "the ticks in contact")
	check_under(slip, 0.005, "the slip")
	check_under(tremble, 0.0005, "the tremble")
	note("slip %.2f mm, tremble %.3f mm" % [slip * 1000, tremble * 1000])


func test_a_palm_at_10_metres_a_second_does_not_pass_a_thin_wall():
	for trial in 12:
		var visitor = Visitor.new(self, Vector3.ZERO).enter()
		var hand = [Vector3(0.4, 1.3, 0.6 + 0.02 * trial)]
		visitor.put(1, hand[0])
		var wall = [StaticBody3D, AnimatableBody3D][trial % 2].new()
		Scenery.box(self, wall, Vector3(3, 3, 0.02), Vector3(0, 1.5, -0.5))
		await ticks(3)
		var depths = []
		var swing = func(share):
			wall.position.x = 0.01 * share * (trial % 2)
			hand[0].z = maxf(hand[0].z - 10.0 * tick_length(), -0.7)
			visitor.put(1, hand[0])
			depths.append(visitor.at("RightHand").z)
		await during(0.6, swing)
		var steps = range(1, depths.size()).map(func(tick): return depths[tick - 1] - depths[tick])
		check_over(steps.max() / tick_length(), 9.9, "the palm's speed")
		check_between(depths.min(), -0.49, -0.4, "the farthest that it gets")
		clear()
