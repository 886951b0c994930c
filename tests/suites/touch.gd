extends TouchCase
## Touches between two characters. `cargo xtask bench touches` measures them against the skin.


func test_every_shipped_touch_lands_and_ends_without_a_pop():
	await pair()
	for touch in actor.touch.get_touches():
		await pair()
		var path = []
		var watch = func(): path.append(["Head", "LeftHand", "RightHand"].map(actor.at))
		check(actor.touch.start(touch, partner.ragdoll), touch + " starts")
		check(await until(landed, watch), touch + " lands")
		await during(0.4, func(_share): watch.call())
		shoot()
		actor.touch.stop()
		await until(finished, watch)
		await during(0.3, func(_share): watch.call())
		check_equal(finished, [[StringName(touch), &"stopped"]], "finished")
		var fastest = 0.0
		for tick in range(1, path.size()):
			for part in 3:
				fastest = maxf(fastest, path[tick][part].distance_to(path[tick - 1][part]))
		check_under(fastest / tick_length(), 4.0, "the top speed in " + touch)


func test_it_stays_steps_or_walks_round_as_the_zone_needs():
	var cases = [[0.5, PI, "touch_shoulder"], [0.9, PI, "touch_shoulder"], [0.75, PI, "pat_back"]]
	var moves = []
	for case in cases:
		await pair(case[0], case[1])
		var from = [floor_place(actor), floor_place(partner)]
		await land(case[2])
		var there = floor_place(actor).distance_to(from[0])
		await until(finished)
		await during(0.5)
		moves.append([there, floor_place(actor).distance_to(from[0])])
		check_under(floor_place(partner).distance_to(from[1]), 0.03, "how far the other is moved")
		check_equal(finished[0][1], &"completed", "the outcome")
	check_under(moves[0][0], 0.04, "its move when it can reach")
	check_between(moves[1][0], 0.1, 0.39, "its step in")
	check_under(moves[1][1], 0.08, "what is left after its step back")
	check_over(moves[2][1], 0.6, "how far it stays after a walk round")


func test_feet_stay_planted_while_it_reaches_and_the_clip_goes_on():
	if not await pair(0.6, PI, 1.0, Actor.main):
		return
	await land("hold_hand")
	var feet = ["LeftFoot", "RightFoot"].map(actor.at)
	var heights = []
	await during(2.5, func(_share): heights.append(actor.at("Chest").y))
	check_over(heights.max() - heights.min(), 0.005, "the breathing")
	check_under(actor.at("LeftFoot").distance_to(feet[0]), 0.01, "the left foot's move")
	check_under(actor.at("RightFoot").distance_to(feet[1]), 0.01, "the right foot's move")


func test_a_tall_character_bows_for_a_short_one():
	await pair(0.75, PI, 1.35)
	var height = partner.at("Head").y
	await land("pat_head")
	shoot()
	check_over(height - partner.at("Head").y, 0.3, "the bow")
	await until(finished)
	await during(1.5)
	check_under(height - partner.at("Head").y, 0.03, "what is left of it")


func test_the_postures_are_reached():
	for posture in [
		["kneel", 0.35, 0.6, 0, 25], ["crouch", 0.45, 0.7, 5, 45], ["bend", 0.85, 1.0, 55, 95]
	]:
		await pair(0.95)
		await land(posture[0])
		await during(0.5)
		var spine = actor.at("Head") - actor.at("Hips")
		check_between(actor.at("Hips").y, posture[1], posture[2], "the hips in " + posture[0])
		check_between(rad_to_deg(spine.angle_to(Vector3.UP)), posture[3], posture[4], "the spine")
		if posture[0] == "bend":
			check_under(spine.z, -0.3, "how far it bends away")


func test_a_refusal_has_a_code_and_a_figure_and_moves_nothing():
	await pair(1.3)
	var hand = actor.at("RightHand")
	check(not actor.touch.start("touch_sholder", partner.ragdoll), "an unknown touch fails")
	check(not actor.touch.start("hug", partner.ragdoll), "a far target fails")
	for target in [null, self, actor.ragdoll]:
		check(not actor.touch.start("hug", target), "a bad target fails")
	partner.model.position.z = 0.98
	await during(0.5)
	check(not actor.touch.start_in_place("touch_cheek", partner.ragdoll), "a long reach fails")
	var codes = [
		&"unknown_touch", &"too_far", &"bad_target", &"bad_target", &"bad_target", &"out_of_reach"
	]
	check_equal(refused.map(func(refusal): return refusal[1]), codes, "the codes")
	check('"touch_shoulder"' in refused[0][2], "the closest name is suggested")
	check("30 cm" in refused[1][2] or "31 cm" in refused[1][2], "the figure is in " + refused[1][2])
	check_equal(actor.touch.check("touch_cheek", partner.ragdoll, true).code, codes[-1], "check")
	check_equal(actor.touch.check("touchCheek", partner.ragdoll).code, &"", "check with steps")
	await during(0.5)
	check_under(actor.at("RightHand").distance_to(hand), 0.02, "the hand's move")


func test_walls_are_walked_round_or_refuse_the_touch():
	await pair()
	Scenery.block(self, Vector3(0.2, 2, 3), Vector3(0.5, 1, 0.75))
	await ticks(3)
	var reached = [0.0]
	check(actor.touch.start("pat_back", partner.ragdoll), "it starts")
	check(
		await until(landed, func(): reached[0] = maxf(reached[0], actor.at("Hips").x)), "it lands"
	)
	check_under(reached[0], 0.15, "how far it goes toward the wall")
	await pair()
	for side in [-1, 1]:
		Scenery.block(self, Vector3(0.2, 2, 8), Vector3(0.5 * side, 1, 0.75))
	await ticks(3)
	check_equal(actor.touch.check("pat_back", partner.ragdoll).code, &"no_room", "in a corridor")


func test_move_to_walks_over_and_round_a_crate():
	await pair(3.5)
	var crate = Scenery.block(self, Vector3(0.7, 0.8, 0.5), Vector3(0, 0.4, 1.5))
	var bumps = record(actor.ragdoll.contact_started)
	await ticks(3)
	check(actor.touch.move_to(partner.ragdoll), "it sets out")
	await until(finished)
	check_equal(finished, [[&"move_to", &"completed"]], "finished")
	check(
		bumps.all(func(bump): return bump[1] != crate),
		"it keeps clear of the crate: %s" % [bumps.filter(func(bump): return bump[1] == crate)]
	)
	check_between(floor_place(actor).distance_to(floor_place(partner)), 0.6, 0.8, "the distance")
	await land("touch_shoulder")


func test_a_touch_follows_its_target_and_ends_when_that_leaves_or_is_freed():
	write_content({"rest.touch.json": {zone = "shoulder", hold = -1}})
	for is_freed in [false, true]:
		await pair(0.5)
		await land("rest")
		await during(1.0, func(_share): partner.model.position.x += 0.1 * tick_length())
		await during(0.4)
		check_under(distance_to_zone(partner.touch, "shoulder"), 0.1, "the wrist's distance")
		if is_freed:
			partner.model.free()
		else:
			await during(2.0, func(_share): partner.model.position.z += 0.8 * tick_length())
		await during(2.5)
		check_equal(finished, [[&"rest", &"target_lost"]], "finished")
		check_under(
			maxf(actor.at("LeftHand").y, actor.at("RightHand").y), 0.95, "the hands' height"
		)


func test_a_hand_has_force_and_can_be_brushed_away():
	await pair(0.5)
	var touched = record(partner.touch.touched)
	await land("touch_shoulder")
	await during(0.3)
	var hand = "LeftHand" if actor.at("LeftHand").y > 1.1 else "RightHand"
	check_between(actor.ragdoll.get_contact_force(hand).length(), 0.5, 12.0, "the force")
	check_equal(
		touched.map(func(touch): return [touch[0], touch[2]]),
		[[&"shoulder", actor.ragdoll]],
		"touched"
	)
	var from = actor.at(hand)
	await during(0.5, func(_share): actor.ragdoll.apply_force(hand, Vector3.UP * 25.0))
	check_over(actor.at(hand).y - from.y, 0.1, "how far 25 N lifts it")


func test_reactions_move_the_body():
	var files = {}
	for reaction in ["none", "look", "flinch", "headBack"]:
		files[reaction + ".touch.json"] = {zone = "shoulder", reaction = reaction}
	write_content(files)
	for case in [["none", 0, 3], ["look", 15, 70], ["flinch", 6, 30], ["headBack", 15, 45]]:
		await pair(0.55, 0.6 * PI)
		var rest = partner.ragdoll.get_part_transform("Head").basis
		var turns = []
		await land(case[0])
		var turn = func():
			return (
				(rest.inverse() * partner.ragdoll.get_part_transform("Head").basis)
				. get_rotation_quaternion()
			)
		await during(
			1.0, func(_share): turns.append(rad_to_deg(turn.call().angle_to(Quaternion.IDENTITY)))
		)
		check_between(turns.max(), case[1], case[2], "the head's turn for " + case[0])


func test_a_mutual_touch_is_given_back_and_closes_the_eyes():
	await pair()
	# With a face, it would smile and only lower its lids.
	actor.face.free()
	var face = MeshInstance3D.new()
	face.mesh = ArrayMesh.new()
	for shape in ["Smile", "Fcl_EYE_Close"]:
		face.mesh.add_blend_shape(shape)
	face.mesh = face.mesh.duplicate()
	actor.skeleton.add_child(face)
	face.skeleton = ^".."
	for shape in 2:
		face.set_blend_shape_value(shape, 0.0)
	var answers = [record(partner.touch.started), record(partner.touch.finished)]
	var eyes = record(actor.touch.eyes_changed)
	await land("hug")
	await during(1.5)
	check_equal(
		[face.get_blend_shape_value(0), face.get_blend_shape_value(1)], [0.0, 1.0], "the shapes"
	)
	for hand in Visitor.HANDS:
		check_under(partner.at(hand).z, actor.at("Spine").z, "the other's wrist round the back")
	actor.touch.stop()
	await until(finished)
	check_equal(answers.map(len), [1, 1], "the other's starts and ends")
	check_equal([eyes, face.get_blend_shape_value(1)], [[[true], [false]], 0.0], "the eyes")
	check_over(floor_place(actor).distance_to(floor_place(partner)), 0.55, "the step back")


func test_in_place_a_seated_character_uses_its_free_hand_and_keeps_its_pose():
	var seated = func(test):
		Scenery.block(test, Vector3(0.5, 0.44, 0.4), Vector3(0, 0.22, -0.38))
		return Actor.from_file(test, Actor.MAIN_RIG, "Sitting_Idle_Loop")
	write_content(
		{
			"left.touch.json": {zone = "thigh_outer", hand = "left"},
			"any.touch.json": {zone = "thigh_front"}
		}
	)
	if not await pair(3.0, PI, 1.0, seated):
		return
	partner.model.position = Vector3(0.45, 0, 0.27)
	await during(1.0)
	var hips = actor.at("Hips")
	check(actor.touch.start_in_place("any", partner.ragdoll), "it starts, but %s" % [refused])
	check(await until(landed), "it lands")
	shoot()
	check_under(actor.at("Hips").distance_to(hips), 0.02, "the hips' move")
	check_under(distance_to_zone(partner.touch, "thigh_front"), 0.13, "the wrist's distance")
	await until(finished)
	var lowest = actor.at("LeftHand") + Vector3.DOWN * 0.09
	Scenery.block(self, Vector3(0.1, 0.1, 0.25), lowest + Vector3(0.04, 0, 0.05))
	await during(0.5)
	check_equal(
		actor.touch.check("left", partner.ragdoll, true).code, &"hand_bears_weight", "the code"
	)


func test_zones_lie_on_the_skin_and_move_with_it():
	write_content(
		{
			"own.zones.json":
			{daz = {bone = "{s}ForearmBend", toward = "{s}Hand", along = 0.45, dir = [0.3, 0.9, 0]}}
		}
	)
	if not await alone(func(test): return Actor.from_file(test, Actor.MAIN_RIG, "Dance_Loop")):
		return
	for moment in 3:
		await during(0.3)
		for zone in actor.touch.get_zones():
			var place = actor.touch.get_zone_transform(zone, "right")
			var nearest = Array(actor.ragdoll.get_parts()).map(
				func(part): return actor.at(part).distance_to(place.origin)
			)
			check_between(nearest.min(), 0.015, 0.3, zone + "'s distance from a joint")
		var forearm = actor.touch.get_zone_transform("forearm", "left")
		var bone = Geometry3D.get_closest_point_to_segment(
			forearm.origin, actor.at("LeftLowerArm"), actor.at("LeftHand")
		)
		check_between(
			(forearm.origin - bone).dot(forearm.basis.z), 0.025, 0.07, "the forearm's radius"
		)
		check_equal(actor.touch.get_zone_transform("daz", "left"), forearm, "the zone by Daz names")
	actor.touch.get_zone_transform("sholder", "left")
	check_one_message(["sholder", '"shoulder"'])


func test_a_zone_on_a_bone_with_no_skin_warns():
	write_content({"own.zones.json": {bare = {bone = "root", dir = [1, 0, 0]}}})
	if await alone(Actor.main):
		actor.touch.get_zone_transform("bare")
		check_one_message(["bare", "no skin weights"])


func test_enter_and_the_debug_switch_let_a_hand_into_the_hull():
	write_content(
		{
			"rest.touch.json": {zone = "chest", hold = -1},
			"sink.touch.json": {zone = "chest", hold = -1, enter = ["Chest", "Spine"]}
		}
	)
	for case in [["rest", false, true], ["sink", false, false], ["rest", true, false]]:
		await pair(0.55)
		actor.touch.debug_ignore_hull = case[1]
		await land(case[0])
		await during(0.5)
		var force = (
			Visitor
			. HANDS
			. map(func(hand): return actor.ragdoll.get_contact_force(hand).length())
			. max()
		)
		check_equal(force > 0.5, case[2], "whether the hull stops it in %s" % [case])
		check_under(distance_to_zone(partner.touch, "chest"), 0.1, "the wrist's distance")


func test_a_handler_may_start_the_next_touch_or_free_the_character():
	await pair(0.5)
	var go_on = func(touch):
		if touch == &"touch_shoulder":
			actor.touch.start("touch_arm", partner.ragdoll)
		else:
			actor.model.queue_free()
	actor.touch.contact_made.connect(go_on)
	actor.touch.start("touch_shoulder", partner.ragdoll)
	await during(8.0)
	var ends = [[&"touch_shoulder", &"stopped"], [&"touch_arm", &"stopped"]]
	check_equal([landed.size(), finished], [2, ends], "the signals")
	check(not is_instance_valid(actor.model), "the character is gone")
