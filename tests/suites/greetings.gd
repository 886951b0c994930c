extends CompanionCase
## Handshakes and high fives with a player.


func _shoot():
	snap(Vector3(0, 1.25, 0.4), 0.65, visitor.camera)


func test_still_and_moving_hands_are_met_promptly():
	var times = []
	for index in 16:
		times.append(await greet(index))
		if skipped:
			return
		_shoot()
	times.sort()
	check_under(times[-1], 3.0, "the most seconds until the palms meet")
	check_under(times[8], 1.2, "their median")


func test_a_handshake_clasps_shakes_and_follows_the_players_shake():
	await face(Actor.mannequin)
	var grip = offered_grip("handshake", Vector3(0.05, 1.1, -0.38))
	await move_hand_to(grip, 0.5)
	var contacts = record(actor.touch.contact_made)
	var ends = record(actor.touch.finished)
	var touches = record(visitor.body.touched)
	actor.touch.start("handshake", visitor.body)
	await until(func(): return contacts, 3.0)
	var heights = []
	await during(0.9, func(_share): heights.append(visitor.at("RightHand").y))
	_shoot()
	check_over(heights.max() - heights.min(), 0.015, "how far it shakes a still hand")
	var gaps = []
	var shake = func(share):
		visitor.headset.move_hand(1, grip.translated(Vector3.UP * 0.07 * sin(share * TAU * 2)))
		gaps.append(actor.at("RightHand").distance_to(visitor.at("RightHand")))
	await during(0.8, shake)
	check_under(gaps.max() - gaps.min(), 0.04, "how far the hands slip")
	await until(func(): return ends, 3.0)
	check_equal(ends, [[&"handshake", &"completed"]], "its end")
	check_equal(touches, [[&"hand", &"right", actor.ragdoll]], "what the player is told")


func test_a_high_five_slaps_with_a_pulse():
	var motors = Motors.new(self)
	await face(Actor.mannequin)
	await move_hand_to(offered_grip("high_five", Vector3(0.2, 1.65, -0.33)), 0.5)
	var impacts = record(visitor.body.impacted)
	var felt = record(actor.touch.touch_felt)
	var pulses = []
	actor.touch.start("high_five", visitor.body)
	await during(2.0, func(_share): pulses.append(motors.amplitudes.get(&"right_hand", 0.0)))
	check_over(pulses.max(), 0.5, "the vibration")
	check_equal(actor.face.displeased, 0.0, "its displeasure, after feeling %s" % [felt])
	if check(not impacts.is_empty(), "the hand is struck"):
		check_equal(impacts[0].slice(0, 2), [&"RightHand", actor.ragdoll], "the part and the other")
		check_under(impacts[0][2].distance_to(visitor.at("RightHand")), 0.12, "the place's miss")
		check_over(impacts[0][3].z, 0.5, "the normal, toward the player")
		check_between(impacts[0][4], 0.5, 3.0, "the speed")


func test_it_notices_an_offered_hand_and_may_answer():
	for answers in [false, true]:
		for offer in [
			["handshake", Vector3(0.1, 1.1, -0.38)], ["high_five", Vector3(0.2, 1.6, -0.3)]
		]:
			await face(Actor.mannequin, 0.9)
			actor.touch.answer_offers = answers
			var offers = record(actor.touch.hand_offered)
			var contacts = record(actor.touch.contact_made)
			await move_hand_to(offered_grip(offer[0], offer[1]), 0.5)
			await during(6.0)
			check_equal(offers, [[StringName(offer[0]), &"right", visitor.body]], "the offers")
			check_equal(contacts.size(), int(answers), "the contacts")


func test_a_hug_is_no_offer_and_a_left_hand_is_shaken_with_the_left():
	await face(Actor.mannequin)
	var offers = record(actor.touch.hand_offered)
	await embrace()
	check_equal(offers, [], "the offers in a hug")
	await face(Actor.mannequin)
	await move_hand_to(offered_grip("handshake", Vector3(-0.1, 1.1, -0.38), 0), 0.5, 0)
	actor.touch.start("handshake", visitor.body)
	await during(1.5)
	check_under(
		actor.at("LeftHand").distance_to(visitor.at("LeftHand")), 0.15, "the left hands' gap"
	)


func test_its_own_offer_is_taken_up_or_ends_within_four_seconds():
	for touch in ["handshake", "high_five"]:
		for is_taken in [false, true]:
			await face(Actor.mannequin)
			var ends = record(actor.touch.finished)
			actor.touch.start(touch, visitor.body)
			await during(1.2)
			if is_taken:
				var place = (
					Vector3(0.1, 1.1, -0.36) if touch == "handshake" else Vector3(0.1, 1.6, -0.33)
				)
				await move_hand_to(offered_grip(touch, place), 0.5)
			await until(func(): return ends, 6.0 if is_taken else 2.8)
			check_equal(
				ends, [[StringName(touch), &"completed" if is_taken else &"blocked"]], "the end"
			)


func test_a_new_order_takes_over_from_a_step_back_at_once():
	await face(Actor.mannequin)
	var contacts = record(actor.touch.contact_made)
	var steps = record(actor.ragdoll.stepped)
	actor.touch.start("hug", visitor.body)
	await until(func(): return contacts, 6.0)
	actor.touch.stop()
	steps.clear()
	await until(func(): return steps, 3.0)
	var starts = record(actor.touch.started)
	check(actor.touch.start("touch_shoulder", visitor.body), "the order is taken")
	await ticks(2)
	check_equal(starts, [[&"touch_shoulder"]], "what has started")
