extends CompanionCase
## What the player forbids.

var _refusals


func _begin(distance = 0.75):
	await face(Actor.mannequin, distance)
	_refusals = record(actor.touch.refused)


func _room():
	return (actor.at("Chest") - visitor.camera.global_position).slide(Vector3.UP).length()


func test_touched_says_where_a_hand_has_landed():
	for case in [
		["touch_shoulder", &"shoulder"], ["pat_head", &"head_top"], ["touch_cheek", &"cheek"]
	]:
		await _begin()
		var touches = record(visitor.body.touched)
		actor.touch.start(case[0], visitor.body)
		await during(4.0)
		if check(not touches.is_empty(), case[0] + " is felt"):
			check_equal(
				[touches[-1][0], touches[-1][2]], [case[1], actor.ragdoll], "the zone and the body"
			)


func test_every_touch_is_refused_at_once():
	await _begin()
	visitor.body.allow_touch = false
	var postures = ["bend", "crouch", "kneel"]
	for touch in Array(actor.touch.get_touches()).filter(func(each): return each not in postures):
		check_equal(
			actor.touch.check(touch, visitor.body).code, EmbraceNames.REFUSAL_NOT_ALLOWED, touch
		)
	check(not actor.touch.take_hand(visitor.body) and not actor.detector.invite(), "nor are these")
	check_equal(_refusals.map(func(refusal): return refusal[1]), [&"not_allowed"], "the codes")


func test_a_forbidden_zone_rules_out_only_what_lands_on_it():
	await _begin()
	var is_allowed = func(touch):
		return actor.touch.check(touch, visitor.body).code != &"not_allowed"
	visitor.body.forbidden_zones.append(&"cheek")
	var touches = ["touch_cheek", "kiss_cheek", "touch_shoulder", "hug", "handshake"]
	check_equal(touches.map(is_allowed), [false, false, true, true, true], "without the cheek")
	visitor.body.forbidden_zones.assign([&"lower_back", &"hand"])
	check_equal(touches.map(is_allowed), [true, true, true, false, false], "without back and hand")
	visitor.body.forbidden_zones.assign([&"cheak"])
	await ticks(2)
	check_one_message(["cheak", '"cheek"'])


func test_it_ends_a_touch_a_hug_and_a_hold_that_are_under_way():
	await _begin()
	var ends = record(actor.touch.finished)
	actor.touch.start("hug", visitor.body)
	await during(4.0)
	visitor.body.attach_to_torso(actor.ragdoll, &"RightHand")
	var detached = record(visitor.body.detached)
	await ticks(2)
	visitor.body.allow_touch = false
	await during(3.5)
	check_equal(
		[ends, detached.size()], [[[&"hug", &"not_allowed"]], 1], "the touch's end and the hold's"
	)
	await _begin()
	await embrace()
	visitor.body.forbidden_zones.append(&"chest")
	await during(1.0)
	check_equal(
		[ended.size(), hands_on_back()], [1, 0], "the hug's ends, and its hands on the back"
	)


func test_it_keeps_out_of_the_personal_space():
	await _begin()
	visitor.body.personal_space = 1.0
	await during(2.5)
	check_over(_room(), 1.1, "its distance once it has stepped back")
	await visitor.move(visitor.stance.origin + Vector3.BACK * 2.0, HugMotion.HANGING, 1.5)
	var beyond = Marker3D.new()
	beyond.position = visitor.stance.origin + Vector3(0.1, 0, 3.0)
	add_child(beyond)
	for target in [visitor.body, beyond]:
		var rooms = []
		var ends = record(actor.touch.finished)
		check(actor.touch.move_to(target), "it sets out")
		await until(func(): return ends, 20.0, func(_time): rooms.append(_room()))
		check_over(rooms.min(), 1.0, "its least distance")
		check_equal(ends, [[&"move_to", &"completed"]], "the walk's end")


func test_a_hand_that_is_held_out_of_the_space_may_be_shaken():
	await _begin(0.95)
	visitor.body.personal_space = 0.35
	check_equal(
		actor.touch.check("touch_shoulder", visitor.body).code, &"not_allowed", "the shoulder"
	)
	await move_hand_to(offered_grip("handshake", Vector3(0.1, 1.15, -0.45)), 0.5)
	var contacts = record(actor.touch.contact_made)
	actor.touch.start("handshake", visitor.body)
	await during(3.0)
	check_equal(contacts.size(), 1, "the handshakes")


## Whatever the game orders and whenever the player forbids it, nothing is felt from then on.
func test_no_sequence_of_orders_touches_a_player_who_has_forbidden_it():
	for run in 12:
		random.seed = run
		await _begin(random.randf_range(0.5, 0.9))
		actor.touch.answer_offers = true
		var touches = actor.touch.get_touches()
		var any_touch = func(): return touches[random.randi() % touches.size()]
		var offer = offered_grip("handshake", Vector3(0.1, 1.1, -0.3))
		var orders = [
			func(): actor.touch.start(any_touch.call(), visitor.body),
			func(): actor.touch.start_in_place(any_touch.call(), visitor.body),
			func(): actor.touch.take_hand(visitor.body),
			func(): actor.touch.follow(visitor.body),
			func(): actor.detector.invite(),
			func(): visitor.body.attach_to_torso(actor.ragdoll, &"LeftHand"),
			func(): visitor.headset.move_hand(1, offer),
		]
		orders[run % 3].call()
		await during(random.randf_range(0.1, 3.0))
		if run % 2:
			visitor.body.allow_touch = false
		else:
			visitor.body.personal_space = 0.6
		await during(0.3)
		var signals = [visitor.body.touched, visitor.body.tugged, actor.touch.hand_hold_started]
		var felt = signals.map(record)
		var forces = []
		var feel = func(_share):
			for part in ["Chest", "LeftUpperArm", "RightUpperArm", "LeftLowerArm", "RightLowerArm"]:
				forces.append(visitor.body.get_contact_force(part).length())
		await during(1.2)
		for turn in 6:
			orders[random.randi() % orders.size()].call()
			await during(random.randf_range(0.1, 1.5), feel)
		check_equal(felt, [[], [], []], "what is felt in run %d" % run)
		check_under(forces.max(), 0.5, "the force on the body in run %d" % run)


func test_an_invitation_says_whether_it_is_made_and_when_it_lapses():
	await _begin(1.5)
	var lapses = record(actor.detector.invitation_lapsed)
	check(actor.detector.invite(), "it is made")
	await during(8.5)
	check_equal(lapses, [[visitor.body]], "the lapses")
	actor.detector.invite()
	await embrace()
	await visitor.move(visitor.stance.origin + Vector3.BACK * 5.0, HugMotion.HANGING, 3.0)
	check(not actor.detector.invite(), "none is made to someone far off")
	check_equal(lapses.size(), 1, "the lapses after one that was taken up")
