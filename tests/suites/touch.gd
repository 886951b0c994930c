extends TestCase


func test_a_started_hug_lands_on_the_partners_back_and_stops():
	Scenery.ground(self)
	var actor = Actor.mannequin(self)
	var visitor = Visitor.new(self, Vector3(0, 0, 0.3)).enter()
	visitor.closure = HugMotion.OPEN
	visitor.pose()
	var started = record(actor.touch.started)
	var landed = record(actor.touch.contact_made)
	var finished = record(actor.touch.finished)
	check(actor.touch.start("hug", visitor.body), "it starts before the first tick")
	await during(2.0)
	snap()
	check_equal([started, landed, finished], [[[&"hug"]], [[&"hug"]], []], "the signals")
	for hand in Visitor.HANDS:
		check_over(actor.at(hand).z - visitor.at("Chest").z, 0.03, hand + " behind the chest")
	actor.touch.stop()
	await during(1.0)
	check_equal(finished, [[&"hug", &"stopped"]], "finished")


func test_a_touch_that_cannot_be_made_is_refused_with_the_reason():
	Scenery.ground(self)
	var actor = Actor.mannequin(self)
	var visitor = Visitor.new(self, Vector3(0, 0, 3)).enter()
	var refused = record(actor.touch.refused)
	await ticks(2)
	check(not actor.touch.start("juggle", visitor.body), "an unknown touch fails")
	check(not actor.touch.start("hug", visitor.body), "a far target fails")
	for target in [null, self, actor.ragdoll]:
		check(not actor.touch.start("hug", target), "a bad target fails")
	var codes = [&"unknown_touch", &"too_far", &"bad_target", &"bad_target", &"bad_target"]
	check_equal(refused.map(func(refusal): return refusal[1]), codes, "the codes")
	check("cm too far" in refused[1][2], "the message has the figure")
