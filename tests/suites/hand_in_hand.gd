extends StrollCase


func test_either_leads_round_two_corners_and_up_a_stair():
	for case in [[0, 0.5, true], [3, 1.4, true], [3, 0.5, false], [0, 1.4, false], [1, 1.0, false]]:
		for player_leads in [true, false]:
			var fault = await stroll(case[0], case[1], case[2], player_leads)
			if not skipped:
				check_equal(fault, "", "the fault in %s" % [case + [player_leads]])


func test_it_waits_for_a_player_who_stands():
	await join(Actor.mannequin, false)
	var marker = Marker3D.new()
	marker.position = CORNERS[0]
	add_child(marker)
	actor.touch.move_to(marker)
	await during(8.0)
	check_equal([ends, actor.touch.get_current_touch()], [[], &"move_to"], "the hold and the walk")
	check_under(actor.at("Hips").distance_to(visitor.at("Chest")), 1.2, "its distance")


func test_the_player_can_always_let_go():
	var squeeze_and_open = func():
		visitor.headset.squeeze(1, 1.0)
		await during(0.3)
		visitor.headset.squeeze(1, 0.0)
	var ways = {
		opening = squeeze_and_open,
		snatching = func(): await visitor.shift([Vector3.ZERO, Vector3(-0.45, 0.45, 0)], 0.25),
		teleporting = func(): visitor.origin.position.x -= 2.0,
		forbidding = func(): visitor.body.allow_touch = false,
		stopping = func(): actor.touch.stop(),
	}
	for way in ways:
		await join(Actor.mannequin, false)
		await ways[way].call()
		await during(1.2)
		check_equal(
			[ends.size(), actor.touch.get_hand_partner()], [1, null], "the hold after " + way
		)
		var hips = actor.at("Hips")
		await visitor.move(visitor.stance.origin + Vector3.LEFT * 1.5, HugMotion.HANGING, 2.0)
		check_under(visitor.error(1), 0.02, "how far the hand is held back after " + way)
		check_under(actor.at("Hips").distance_to(hips), 0.5, "how far it follows after " + way)


func test_hold_hand_goes_on_hand_in_hand_only_if_one_sets_off():
	for sets_off in [false, true]:
		await face(Actor.mannequin)
		var contacts = record(actor.touch.contact_made)
		actor.touch.start("hold_hand", visitor.body)
		await until(func(): return contacts, 8.0)
		await visitor.move(
			visitor.stance.origin + Vector3.BACK * 2.0 * int(sets_off), HugMotion.HANGING, 6.0
		)
		check_equal(actor.touch.get_hand_partner() != null, sets_off, "whether it has the hand")
