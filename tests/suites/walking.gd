extends TouchCase
## A character's own walk, its orders, and its footsteps. `cargo xtask bench walking` has every rig.

const RIGS = [
	[Actor.MAIN_RIG, "Idle_Loop"], ["rigs/mesh2motion_female.glb"], ["rigs/readyplayerme.glb"]
]


func _marker(at):
	var marker = Node3D.new()
	add_child(marker)
	marker.position = at
	return marker


func _pelvis():
	return actor.at("LeftUpperLeg").lerp(actor.at("RightUpperLeg"), 0.5)


func _leg_length():
	var knee = actor.at("LeftLowerLeg")
	return actor.at("LeftUpperLeg").distance_to(knee) + knee.distance_to(actor.at("LeftFoot"))


## Walks 8 m. Gives the pelvis, and the left hand and foot from it, in each tick of the middle part.
func _walk():
	var samples = []
	var watch = func():
		if _pelvis().z > 2.0 and _pelvis().z < 6.0:
			samples.append(
				[_pelvis(), actor.at("LeftHand") - _pelvis(), actor.at("LeftFoot") - _pelvis()]
			)
			if samples.size() % 12 == 0 and samples.size() < 100:
				snap(_pelvis())
	check(actor.touch.move_to(_marker(Vector3.BACK * 8.0)), "it sets out")
	await until(finished, watch, 30.0)
	check_equal(finished[-1], [&"move_to", &"completed"], "how it ends")
	return samples


func _speed(samples):
	return 4.0 / (samples.size() * tick_length())


func test_it_walks_upright_and_swings_its_arms_against_its_legs():
	for rig in RIGS:
		if not await alone(func(test): return Actor.from_file.bindv(rig).call(test)):
			return
		var leg = _leg_length()
		var ankle = minf(actor.at("LeftFoot").y, actor.at("RightFoot").y)
		var samples = await _walk()
		var heights = samples.map(func(sample): return (sample[0].y - ankle) / leg)
		var wrists = samples.map(func(sample): return sample[1].z / leg)
		var middle = mean(wrists)
		check_over(mean(heights), 0.94, rig[0] + "'s mean height")
		check_over(heights.min(), 0.9, "its least height")
		check_over(_speed(samples) / leg, 1.1, "its speed in legs")
		check_over(wrists.max() - wrists.min(), 0.25, "its wrist's swing")
		var products = samples.map(func(sample): return (sample[1].z / leg - middle) * sample[2].z)
		check_under(mean(products), -0.01, "how its wrist goes with its foot")


func test_walk_speed_sets_the_pace_and_each_step_is_reported():
	for speed in [0.5, 1.4]:
		await alone()
		actor.touch.walk_speed = speed
		var steps = record(actor.ragdoll.stepped)
		check_between(_speed(await _walk()), 0.9 * speed, 1.1 * speed, "its speed")
		var middle = steps.filter(func(step): return step[1].z > 2.0 and step[1].z < 6.0)
		check_between(middle.size(), 5, 12, "its steps in 4 m")
		for index in range(1, middle.size()):
			check(middle[index][0] != middle[index - 1][0], "the feet take turns")
			check_under(absf(middle[index][1].y), 0.03, "a step's height")
			check_between(middle[index][2], 0.7 * speed, 1.4 * speed, "a step's speed")


func test_the_steps_of_a_clip_are_reported_too():
	if not await alone(Actor.main):
		return
	var steps = record(actor.ragdoll.stepped)
	await during(2.0)
	check_equal(steps.size(), 0, "the steps of an idle")
	actor.play("Walk_Loop")
	await during(1.0)
	steps.clear()
	await during(4 * actor.model.get_node("AnimationPlayer").get_animation("Walk_Loop").length)
	check_between(steps.size(), 7, 9, "the steps of four cycles")


func test_a_walk_clip_gives_its_style_to_the_steps():
	var elbows = {}
	for clip in ["Walk_Loop", "Walk_Formal_Loop"]:
		if not await alone(Actor.main):
			return
		var animator = actor.model.get_node("AnimationPlayer")
		var length = animator.get_animation(clip).length
		actor.ragdoll.walk_clip = clip
		var steps = record(actor.ragdoll.stepped)
		var samples = await _walk()
		var middle = steps.filter(func(step): return step[1].z > 2.0 and step[1].z < 6.0)
		var period = 2.0 * samples.size() * tick_length() / middle.size()
		check_between(period, 0.8 * length, 1.2 * length, "the time for a cycle")
		var walked = mean(samples.map(func(sample): return sample[1].z))
		var played = []
		actor.play(clip)
		await during(1.0)
		await during(
			length,
			func(_share): played.append(actor.model.basis.z.dot(actor.at("LeftHand") - _pelvis()))
		)
		check_under(absf(walked - mean(played)), 0.04, "how far its hand is from %s's" % clip)
		elbows[clip] = walked
	note("the hand is ahead by %s" % elbows)


func test_a_clip_that_is_no_walk_is_named_and_left_out():
	for case in [["Stroll", "no AnimationPlayer"], ["Idle_Loop", "walks forward"]]:
		if not await alone(Actor.main):
			return
		actor.ragdoll.walk_clip = case[0]
		await _walk()
		check_one_message(["walk_clip", case[0], case[1]])


func test_a_half_turn_takes_two_seconds():
	await alone()
	actor.touch.move_to(_marker(Vector3.FORWARD * 0.7))
	await during(2.0)
	check_under(actor.skeleton.basis.z.angle_to(Vector3.FORWARD), 0.2, "what is left of the turn")


func test_it_goes_up_stairs_and_down_again():
	await alone()
	for stair in 6:
		Scenery.block(self, Vector3(3, 0.17, 4), Vector3(0, 0.085 + 0.17 * stair, 3 + 0.28 * stair))
	var falls = record(actor.ragdoll.fell)
	for goal in [Vector3(0, 1.02, 4.2), Vector3(0, 0, -1)]:
		check(actor.touch.move_to(_marker(goal)), "it sets out, but %s" % [refused])
		await until(finished)
		check_under(actor.skeleton.position.distance_to(goal), 0.85, "its distance from %s" % goal)
	check_equal(falls.size(), 0, "its falls")


func _knight(test):
	return Actor.from_file(test, "rigs/kaykit_knight.glb")


func test_stubby_legs_climb_a_steep_slope_and_still_fall_to_a_shove():
	if not await alone(_knight):
		return
	Scenery.block(self, Vector3(6, 0.2, 10), Vector3(0, -0.1, 1)).rotation_degrees.x = -25
	var falls = record(actor.ragdoll.fell)
	actor.touch.move_to(_marker(Vector3(0, 0.93, 3)))
	await until(finished)
	check_over(actor.skeleton.global_position.y, 0.3, "how high it has climbed")
	check_equal(falls.size(), 0, "its falls")
	for tick in 45:
		actor.ragdoll.apply_force("Chest", Vector3.FORWARD * actor.ragdoll.total_mass * 10)
		await ticks()
	await during(1.0)
	check_equal(falls.size(), 1, "its falls after a shove")


func test_a_walk_ends_as_blocked_at_stairs_that_the_legs_are_too_short_for():
	if not await alone(_knight):
		return
	for stair in 4:
		Scenery.block(self, Vector3(3, 0.22, 4), Vector3(0, 0.11 + 0.22 * stair, 3 + 0.3 * stair))
	actor.touch.move_to(_marker(Vector3(0, 0.88, 4)))
	await until(finished)
	check_equal(finished, [[&"move_to", &"blocked"]], "how it ends")
	check_equal(actor.ragdoll.get_state(), &"standing", "its state")


## A wall from x = -4 to 3 lies between the character and z = 5, with a mesh that leads round it.
func _build_maze():
	Scenery.block(self, Vector3(7, 2, 0.2), Vector3(-0.5, 1, 2.5))
	var region = NavigationRegion3D.new()
	var mesh = NavigationMesh.new()
	var vertices = PackedVector3Array()
	for z in [-1.0, 1.9, 3.1, 6.0]:
		for x in [-3.0, 3.5, 5.0]:
			vertices.append(Vector3(x, 0, z))
	mesh.vertices = vertices
	for corner in [0, 1, 4, 6, 7]:
		mesh.add_polygon([corner, corner + 1, corner + 4, corner + 3])
	region.navigation_mesh = mesh
	add_child(region)
	# The server builds its map on another thread, in real time.
	var map = get_world_3d().navigation_map
	while NavigationServer3D.map_get_iteration_id(map) == 0 or not _has_path(map):
		await ticks()


func _has_path(map):
	return NavigationServer3D.map_get_path(map, Vector3.ZERO, Vector3.BACK * 5, true).size() > 2


func test_move_to_follows_the_navigation_mesh():
	await alone()
	await _build_maze()
	var contacts = record(actor.ragdoll.contact_started)
	check(actor.touch.move_to(_marker(Vector3.BACK * 5.0)), "it sets out, but %s" % [refused])
	await until(finished)
	check_equal(finished, [[&"move_to", &"completed"]], "how it ends")
	check_between(floor_place(actor).distance_to(Vector3.BACK * 5.0), 0.55, 0.85, "its distance")
	var with_wall = contacts.filter(func(contact): return contact[1].position.y > 0.5)
	check_equal(with_wall.filter(func(contact): return contact[1] is StaticBody3D), [], "bumps")


func test_it_follows_a_player_round_a_corner_and_stops_when_told():
	await alone()
	var visitor = Visitor.new(self, Vector3.BACK).enter()
	await during(0.3)
	check(actor.touch.follow(visitor.body), "it begins to follow")
	var distances = []
	for way in [Vector3.BACK * 1.2, Vector3.RIGHT * 0.6, Vector3.ZERO]:
		var step = func(_share):
			visitor.origin.position += way * tick_length()
			distances.append(floor_place(actor).distance_to(visitor.at("Chest").slide(Vector3.UP)))
		await during(5.0, step)
	check_between(distances.max(), 1.0, 2.6, "its greatest distance")
	check_between(distances.min(), 0.5, 1.3, "its least distance")
	check_equal([actor.touch.get_current_touch(), finished], [&"follow", []], "what it does")
	actor.touch.stop()
	await until(finished)
	check_equal(finished, [[&"follow", &"stopped"]], "how it ends")
	check_equal(actor.ragdoll.get_state(), &"standing", "its state")


func test_following_a_node_ends_once_that_is_freed():
	await alone()
	var ball = _marker(Vector3.BACK)
	actor.touch.follow(ball)
	await during(5.0, func(_share): ball.position.z += 0.7 * tick_length())
	check_under(floor_place(actor).distance_to(ball.position), 1.9, "its distance")
	ball.free()
	await until(finished)
	check_equal(finished, [[&"follow", &"target_lost"]], "how it ends")
	check(not actor.touch.follow(null), "nothing cannot be followed")
	check_equal(refused[0][1], &"bad_target", "the refusal")


func test_a_touch_hands_its_approach_to_the_game_and_goes_on():
	for short_by in [0.0, 0.5]:
		if not await pair(4.0, PI, 1.0, Actor.main):
			return
		actor.touch.external_approach = true
		var requests = record(actor.touch.approach_requested)
		check(actor.touch.start("touch_shoulder", partner.ragdoll), "it starts: %s" % [refused])
		await during(1.0)
		check_equal(requests.size(), 1, "the requests")
		check_under(actor.model.position.length(), 0.02, "how far it has gone by itself")
		var goal = requests[0][1].origin - Vector3.BACK * short_by
		actor.play("Walk_Loop")
		while actor.model.position != goal:
			actor.model.position = actor.model.position.move_toward(goal, tick_length())
			await ticks()
		actor.play("Idle_Loop")
		if short_by:
			actor.touch.finish_approach()
		check(await until(landed), "it lands, but %s" % [finished])
		check_under(distance_to_zone(partner.touch, "shoulder"), 0.15, "its wrist's distance")
