extends HugCase

const TEMPERAMENT = "res://addons/embrace/temperaments/%s.tres"


func _spread():
	return actor.at("LeftHand").distance_to(actor.at("RightHand"))


func _mean_squeeze():
	var forces = []
	await during(1.0, func(_share): forces.append(squeeze()))
	return mean(forces)


func _drawn_hand(skeleton, side):
	var bone = skeleton.find_bone(["LeftHand", "RightHand"][side])
	return skeleton.global_transform * skeleton.get_bone_global_pose(bone)


## By how much the bones of the two's limbs are nearer each other than limbs 9 cm thick could be.
func _limb_overlap(other):
	var bones = Actor.PARENTS.keys().filter(
		func(part): return "Left" in Actor.PARENTS[part] or "Right" in Actor.PARENTS[part]
	)
	var least = INF
	for own in bones:
		for theirs in bones:
			var points = Geometry3D.get_closest_points_between_segments(
				actor.at(own),
				actor.at(Actor.PARENTS[own]),
				other.at(theirs),
				other.at(Actor.PARENTS[theirs])
			)
			least = minf(least, points[0].distance_to(points[1]))
	return 0.09 - least


func test_it_opens_its_arms_reaches_the_back_and_lets_go_in_time():
	for make in [Actor.main, Actor.mannequin]:
		if not await meet(make):
			return
		var height = actor.at("LeftHand").y
		await visitor.move(Vector3.BACK * 0.8, HugMotion.OPEN, 0.5)
		await during(0.6)
		check_over(
			actor.at("LeftHand").y - height, 0.15, "how far its hand rises to a player who comes"
		)
		await visitor.step_up(actor)
		var times = [0.0, 0.0]
		var reaching = func(): times[0] += tick_length() if started and hands_on_back() < 2 else 0.0
		await visitor.set_arms(HugMotion.CLOSED, 0.7, reaching)
		await visitor.set_arms(HugMotion.CLOSED, 2.0, reaching)
		await visitor.set_arms(HugMotion.OPEN, 0.3)
		await during(1.0, func(_share): times[1] += tick_length() if hands_on_back() else 0.0)
		check_between(times[0], 0.1, 0.8, "seconds until both hands are on the back")
		check_under(times[1], 0.5, "seconds until both have left it")
		note("on the back after %.2f s, and off it after %.2f s" % times)


func test_it_turns_to_a_player_who_comes_from_aside():
	await meet(Actor.mannequin, 0.8)
	await visitor.move(visitor.stance.origin * 0.9, HugMotion.OPEN, 0.5)
	await during(2.0)
	await embrace()
	var across = (actor.at("LeftUpperArm") - actor.at("RightUpperArm")).normalized()
	check_under(absf(across.dot(visitor.stance.basis.z)), 0.3, "how askew its shoulders are")
	check_equal(hands_on_back(), 2, "its hands on the back")


func test_it_comes_down_to_a_seated_player():
	if not await meet(Actor.main):
		return
	var height = actor.at("Chest").y
	visitor.lowering = 0.42
	visitor.adjust = func(_side, grip): return grip.translated(Vector3.UP * 0.04 * visitor.closure)
	await visitor.move(visitor.stance.origin, HugMotion.HANGING, 1.0)
	await embrace()
	await during(1.0)
	shoot()
	check_over(height - actor.at("Chest").y, 0.08, "how far its chest has sunk")
	check_equal([hands_on_back(), ended.size()], [2, 0], "its hands on the back, and the ends")


func test_its_squeeze_matches_the_players_up_to_its_cap():
	for cap in [60.0, 25.0]:
		if not await meet(Actor.main):
			return
		actor.detector.max_squeeze_force = cap
		# Then nothing but the torso meets the character's arms.
		visitor.body.physical_arms = false
		actor.detector.temperament = HugTemperament.new()
		actor.detector.temperament.eagerness = 0.0
		visitor.adjust = func(_side, grip):
			return grip.translated(Vector3.FORWARD * 0.03 * visitor.closure)
		await embrace()
		var light = await _mean_squeeze()
		check_under(actor.detector.get_pressure(), 30.0, "the pressure of the light hug")
		await move_hands(
			2.5, func(_side, time): return Vector3.BACK * (minf(time, 1.0) * 0.08 - 0.036)
		)
		var hard = await _mean_squeeze()
		check_between(light, 10.0, cap, "its answer to a light hug")
		check_between(hard, light + 8.0 if cap == 60.0 else 10.0, cap, "its answer to a hard one")
		note("with a cap of %d N: %.0f N and %.0f N" % [cap, light, hard])


func test_its_squeeze_keeps_to_its_cap_against_physical_arms():
	for cap in [60.0, 25.0]:
		if not await meet(Actor.main):
			return
		check(visitor.body.physical_arms, "the player has physical arms")
		actor.detector.max_squeeze_force = cap
		actor.detector.temperament = HugTemperament.new()
		actor.detector.temperament.eagerness = 0.0
		await embrace()
		await move_hands(2.5, func(_side, time): return Vector3.BACK * minf(time, 1.0) * 0.044)
		var hard = await _mean_squeeze()
		check_between(hard, 10.0, cap, "its answer to a hard hug")
		note("with a cap of %d N: %.0f N" % [cap, hard])


func test_a_minute_long_hug_is_calm():
	if not await meet(Actor.main):
		return
	var made = record(actor.detector.gesture_made)
	await embrace()
	var camera = visitor.camera.global_transform
	var paths = {}
	var watch = func(_share):
		for part in ["Head", "Chest", "Hips"]:
			paths.get_or_add(part, []).append(actor.at(part))
		paths.get_or_add("player", []).append(visitor.at("Chest"))
	await during(60.0, watch)
	for part in paths:
		var path = paths[part]
		var trembles = range(1, path.size() - 1).map(
			func(at): return path[at].distance_to(path[at - 1].lerp(path[at + 1], 0.5))
		)
		check_under(trembles.max(), 0.001, "the tremble of " + part)
	var sways = paths.Head.map(func(at): return at.x)
	check_between(sways.max() - sways.min(), 0.005, 0.12, "how far it sways")
	check_between(made.size(), 3, 12, "the gestures that it offers")
	check_equal([started.size(), ended.size()], [1, 0], "the starts and ends")
	check_equal(actor.ragdoll.get_state(), &"standing", "its state")
	check_equal(visitor.camera.global_transform, camera, "the camera")


func test_a_seed_repeats_its_gestures():
	var runs = []
	for random_seed in [1, 1, 2]:
		await meet()
		actor.detector.random_seed = random_seed
		var made = []
		actor.detector.gesture_made.connect(
			func(gesture, _partner):
				made.append([gesture, snappedf(actor.detector.get_duration(), 0.1)])
		)
		await embrace()
		await during(13.0)
		runs.append(made)
	check(
		runs[0] and runs[0] == runs[1] and runs[0] != runs[2], "only like seeds agree: %s" % [runs]
	)


func test_stepping_back_frees_the_player_even_with_the_arms_still_closed():
	for seconds in [0.4, 3.0]:
		await meet()
		actor.detector.max_squeeze_force = 200.0
		var offset = visitor.at("Chest") - visitor.stance.origin
		await embrace()
		var from = visitor.stance.origin
		await visitor.move(from + Vector3.BACK * 1.2, HugMotion.CLOSED, seconds)
		await during(0.5)
		check_under(
			visitor.at("Chest").distance_to(visitor.stance.origin + offset), 0.12, "the torso's lag"
		)
		check_equal([ended.size(), hands_on_back()], [1, 0], "the ends, and its hands on the back")
		check(actor.ragdoll.get_state() != &"fallen", "it is on its feet")


func test_it_lets_go_of_a_player_who_leans_away():
	await meet()
	await embrace()
	var hands = [visitor.grip(0), visitor.grip(1)]
	var head = visitor.camera.transform
	await during(
		0.6, func(share): visitor.headset.move_head(head.translated(Vector3.BACK * 0.4 * share))
	)
	await during(1.0)
	check_equal([visitor.grip(0), visitor.grip(1)], hands, "the controllers")
	check_equal([ended.size(), hands_on_back()], [1, 0], "the ends, and its hands on the back")


func test_invite_opens_its_arms_until_let_go():
	await meet(Actor.mannequin, 1.2)
	var hanging = actor.at("LeftHand").y
	actor.detector.invite()
	await during(3.5)
	shoot()
	var middle = actor.at("LeftHand").lerp(actor.at("RightHand"), 0.5) - actor.at("Chest")
	check_over(middle.dot(visitor.stance.basis.z), 0.25, "how far its hands are toward the player")
	check_over(_spread(), 0.6, "the distance between them")
	actor.detector.let_go()
	await during(2.0)
	check_under(actor.at("LeftHand").y - hanging, 0.05, "its hand's height afterwards")


func test_the_three_temperaments_differ():
	var squeezes = {}
	for title in ["warm", "reserved", "aloof"]:
		await meet()
		actor.detector.temperament = load(TEMPERAMENT % title)
		var declined = record(actor.detector.hug_declined)
		await visitor.hug(actor)
		await during(1.2)
		shoot()
		squeezes[title] = await _mean_squeeze()
		check_equal(hands_on_back(), 0 if title == "aloof" else 2, title + " hands on the back")
		check_equal(declined, [[visitor.body]] if title == "aloof" else [], title + " hug_declined")
		await during(3.0)
		check_equal(actor.detector.is_hugging(), title == "warm", title + " still hugging")
	check_over(squeezes.warm, squeezes.reserved + 5.0, "the warm one's squeeze")


func test_its_head_stays_clear_of_the_eyes():
	for aside in [0.07, 0.0, 0.14]:
		if not await meet(Actor.main):
			return
		# The scripted head nestles 7 cm to the left, so the first of these ends straight before the face.
		var goal = actor.at("Chest").slide(Vector3.UP) + Vector3(aside, 0, 0.22)
		var distances = []
		var watch = func():
			for zone in ["forehead", "lips", "cheek", "ear"]:
				for side in ["left", "right"]:
					var skin = actor.touch.get_zone_transform(zone, side).origin
					distances.append(skin.distance_to(visitor.camera.global_position))
		await visitor.move(goal, HugMotion.OPEN, 1.3, watch)
		await visitor.set_arms(HugMotion.CLOSED, 0.7, watch)
		await visitor.set_arms(HugMotion.CLOSED, 3.0, watch)
		shoot()
		check_over(distances.min(), 0.07, "from the eyes to its face")
		note("%.1f cm" % (distances.min() * 100))


func test_haptics_carry_its_breath_and_its_pats():
	var motors = Motors.new(self)
	await meet()
	await embrace()
	var felt = []
	var feel = func(): felt.append(motors.amplitudes.get(&"left_hand", 0.0))
	await visitor.set_arms(HugMotion.CLOSED, 3.5, feel)
	var calm = felt.max()
	check(
		felt.min() > 0.1 and calm > 1.3 * felt.min(), "it breathes, %f to %f" % [felt.min(), calm]
	)
	felt.clear()
	var pat = func(side, time): return Vector3.FORWARD * 0.09 * pow(sin(PI * time / 0.45), 2) * side
	await move_hands(3.6, pat, feel)
	check_over(felt.max(), 1.2 * calm, "the still hand's vibration as it pats back")


func test_ease_hug_arms_lays_the_drawn_palms_on_the_back():
	var angles = []
	for eases in [false, true]:
		await meet()
		var avatar = Mannequin.new()
		avatar.breathes = false
		add_child(avatar)
		visitor.body.skeleton = avatar
		visitor.body.ease_hug_arms = eases
		var twist = func(_side, grip): return grip.rotated_local(Vector3.UP, 0.55 * visitor.closure)
		visitor.adjust = twist
		await embrace()
		shoot()
		var hand = _drawn_hand(avatar, 1)
		var rest = avatar.get_bone_global_rest(avatar.find_bone("RightHand")).basis
		angles.append(
			rad_to_deg((hand.basis * rest.inverse() * Vector3.DOWN).angle_to(Vector3.BACK))
		)
	check(
		angles[1] < 50 and angles[0] > angles[1] + 15,
		"the palm faces the body better: %s" % [angles]
	)


func test_two_characters_hug_and_both_detectors_report_it():
	if not await meet(Actor.main):
		return
	visitor.origin.free()
	var other = Actor.mannequin(self)
	other.model.transform = Transform3D(Basis(Vector3.UP, PI), Vector3.BACK * 0.75)
	var theirs = [record(other.detector.hug_started), record(other.detector.hug_ended)]
	await during(0.5)
	check(actor.touch.start("hug", other.ragdoll), "the touch starts")
	await during(8.0)
	snap(Vector3(0, 1.1, 0.5), 0.9)
	check_equal([started, theirs[0]], [[[other.ragdoll]], [[actor.ragdoll]]], "hug_started")
	check_equal(
		[actor.detector.get_style(), other.detector.get_style()], [&"front", &"front"], "styles"
	)
	for who in [actor, other]:
		check_over(who.detector.get_pressure(), 5.0, "the pressure")
	check_under(_limb_overlap(other), 0.02, "how deep their limbs are in each other")
	actor.touch.stop()
	await during(3.0)
	check_equal([started.size(), ended.size(), theirs[1].size()], [1, 1, 1], "the starts and ends")
	check_equal(
		[actor.touch.get_current_touch(), other.touch.get_current_touch()], [&"", &""], "touches"
	)


func test_two_characters_hug_one_player():
	await meet()
	var other = Actor.mannequin(self)
	other.model.transform = Transform3D(Basis(Vector3.UP, -2.0), Vector3(0.7, 0, 1.2))
	await embrace()
	await during(0.2)
	other.touch.move_to(visitor.body)
	await during(4.0)
	var refused = record(other.touch.refused)
	check(other.touch.start("hug", visitor.body), "the second hug starts, but %s" % [refused])
	var landed = record(other.touch.contact_made)
	await during(9.0)
	snap(Vector3(0, 1.1, 0.2), 0.9)
	check_equal([landed.size(), ended.size()], [1, 0], "its landings, and the first hug's ends")
	check_equal([hands_on_back(), other.touch.get_current_touch()], [2, &"hug"], "both hugs")
	check_under(other.at("Chest").distance_to(visitor.at("Chest")), 0.45, "the second's distance")
