extends TestCase

var _actor
var _visitor
var _started
var _ended


func _meet(actor, visitor = null):
	if not actor:
		return false
	Scenery.ground(self)
	_actor = actor
	_visitor = visitor if visitor else Visitor.new(self).enter()
	_started = record(actor.detector.hug_started)
	_ended = record(actor.detector.hug_ended)
	await during(0.5)
	return true


func _check_whole_hug(distance = 0.22, may_step = false):
	var feet = [_actor.at("LeftFoot"), _actor.at("RightFoot")]
	var hips = _actor.at("Hips")
	await _visitor.step_up(_actor, distance)
	snap()
	await _visitor.set_arms(HugMotion.CLOSED, 0.7)
	for moment in 3:
		await during(0.3)
		snap()
	await during(1.0)
	var pressures = []
	await during(1.0, func(_share): pressures.append(_actor.detector.get_pressure()))
	snap()
	check_equal(_started, [[_visitor.body]], "hug_started")
	check_equal(_ended, [], "hug_ended")
	check_equal(_actor.detector.get_partner(), _visitor.body, "the partner")
	check_over(pressures.min(), 5.0, "the least pressure")
	var behind = Visitor.HANDS.map(func(hand): return _actor.at(hand).z - _visitor.at("Chest").z)
	check_over(behind.min(), 0.03, "how far the wrists are behind the player's chest")
	if not may_step:
		check_under(hips.y - _actor.at("Hips").y, 0.04, "the hips' drop")
		check_under(_actor.at("LeftFoot").distance_to(feet[0]), 0.05, "the left foot's move")
		check_under(_actor.at("RightFoot").distance_to(feet[1]), 0.05, "the right foot's move")
	check_over(_actor.at("Hips").y, hips.y - 0.1, "the hips' height")

	var waited = [0.0]
	var count = func(): waited[0] += 0.0 if _ended else tick_length()
	await _visitor.set_arms(HugMotion.OPEN, 0.3, count)
	await _visitor.set_arms(HugMotion.OPEN, 0.4, count)
	snap()
	check_under(waited[0], 0.5, "seconds from the arms starting to open to hug_ended")
	await _visitor.move(Vector3(0, 0, 1), HugMotion.HANGING, 1.5)
	check_equal([_started.size(), _ended.size()], [1, 1], "the starts and ends")
	for hand in Visitor.HANDS:
		check_under(_actor.at(hand).distance_to(_actor.animated(hand).origin), 0.08, "off the clip")
	var figures = [pressures.min(), pressures.max(), behind.min() * 100, waited[0]]
	note("pressure %.0f to %.0f N, wrists %.1f cm behind the chest, ended after %.2f s" % figures)


func test_the_main_rig_is_hugged_hugs_back_and_lets_go():
	if await _meet(Actor.main(self)):
		await _check_whole_hug()


func test_our_mannequin_is_hugged_hugs_back_and_lets_go():
	await _meet(Actor.mannequin(self))
	await _check_whole_hug()


func test_hugs_at_other_heights_distances_and_depths_are_answered():
	var random = RandomNumberGenerator.new()
	random.seed = 2
	for trial in 12:
		var distance = random.randf_range(0.16, 0.3)
		var depth = random.randf_range(0.0, 0.08)
		var shift = Vector3(0, random.randf_range(-0.3, 0.05), 0.22 - distance + depth)
		if not await _meet(Actor.main(self) if trial % 3 else Actor.mannequin(self)):
			return
		_visitor.adjust = func(_side, grip): return grip.translated(shift * _visitor.closure / 3.0)
		# Hands this deep in its back draw a step, and it steps aside from eyes this near.
		await _check_whole_hug(distance, depth > 0.065 or distance < 0.2)
		clear()
	notes.clear()


func test_nodes_added_from_code_work_in_any_order():
	for order in [[0, 1, 2, 3, 4, 5, 6], [6, 5, 4, 3, 2, 1, 0], [3, 0, 6, 5, 2, 4, 1]]:
		var model = Node3D.new()
		model.add_child(Mannequin.new())
		var actor = Actor.new(model)
		var visitor = Visitor.new(self)
		Scenery.ground(self)
		add_child(visitor.origin)
		var additions = [
			func(): add_child(model),
			func(): actor.skeleton.add_child(actor.ragdoll),
			func(): actor.ragdoll.add_child(actor.detector),
			func(): actor.ragdoll.add_child(actor.touch),
			func(): visitor.origin.add_child(visitor.body),
			func(): ([visitor.camera] + visitor.controllers).map(visitor.origin.add_child),
			func(): actor.ragdoll.add_child(actor.face),
		]
		for index in order:
			additions[index].call()
			await ticks(3)
		visitor.pose()
		await _meet(actor, visitor)
		await _check_whole_hug()
		clear()
	notes.clear()


func test_walking_past_is_no_hug():
	await _meet(Actor.mannequin(self))
	var bumps = record(_actor.ragdoll.contact_started)
	await _visitor.move(Vector3(0.42, 0, 1), HugMotion.HANGING, 0.5)
	await _visitor.move(Vector3(0.42, 0, -1), HugMotion.HANGING, 4.0)
	check(
		bumps.any(func(bump): return bump[1] == _visitor.body), "the player brushes the character"
	)
	check_equal(_started, [], "hug_started")


func test_a_poke_with_one_hand_is_no_hug():
	await _meet(Actor.mannequin(self))
	await _visitor.move(Vector3(0, 0, 0.24), HugMotion.HANGING, 1.0)
	await _visitor.reach(1, Vector3(0.35, 1.15, 0.25), 0.4)
	await _visitor.reach(1, Vector3(0.05, 1.15, 0.03), 0.4)
	await during(2.0)
	check_over(_visitor.body.get_contact_force(&"RightHand").length(), 5.0, "the poke's force")
	check_equal(_started, [], "hug_started")


func test_a_hug_shorter_than_hold_time_is_no_hug():
	await _meet(Actor.mannequin(self))
	var pressures = []
	var watch = func(): pressures.append(_actor.detector.get_pressure())
	await _visitor.step_up(_actor)
	await _visitor.set_arms(HugMotion.CLOSED, 0.4, watch)
	await _visitor.set_arms(HugMotion.CLOSED, 0.1, watch)
	await _visitor.set_arms(HugMotion.OPEN, 0.3, watch)
	await during(1.0)
	check_over(pressures.max(), 5.0, "the pressure")
	check_equal(_started, [], "hug_started")


func test_hold_time_sets_when_a_hug_starts():
	await _meet(Actor.mannequin(self))
	_actor.detector.hold_time = 2.0
	await _visitor.hug(_actor)
	await during(1.5)
	check_equal(_started.size(), 0, "starts after 1.5 s")
	await during(0.6)
	check_equal(_started.size(), 1, "starts after 2.1 s")


func test_contact_never_moves_the_origin_or_the_camera():
	await _meet(Actor.mannequin(self))
	var forces = []
	var feel = func(_share = 0.0): forces.append(_visitor.body.get_contact_force(&"Chest").length())
	await _visitor.move(Vector3.BACK * 0.05, HugMotion.OPEN, 1.0, feel)
	await _visitor.set_arms(HugMotion.CLOSED, 0.7, feel)
	var camera = _visitor.camera.global_transform
	await during(2.0, feel)
	check_over(forces.max(), 20.0, "the force on the torso")
	check_equal(_visitor.origin.global_transform, Transform3D(), "the origin")
	check_equal(_visitor.camera.global_transform, camera, "the camera")
	check_over(_actor.at("Hips").y, 0.85, "the hips' height")


func test_with_respond_off_the_character_only_detects():
	await _meet(Actor.mannequin(self))
	_actor.detector.respond = false
	await _visitor.hug(_actor)
	await during(2.0)
	check(_actor.detector.is_hugging(), "it is hugged")
	check_under(_actor.at("LeftHand").y, 0.95, "its hand's height")


func test_after_let_go_the_same_hold_starts_no_new_hug():
	await _meet(Actor.mannequin(self))
	await _visitor.hug(_actor)
	await during(1.5)
	_actor.detector.let_go()
	await during(2.0)
	check_equal([_started.size(), _ended.size()], [1, 1], "the starts and ends")
	check_under(_actor.at("LeftHand").y, 0.95, "its hand's height")


func test_freeing_the_player_ends_the_hug():
	await _meet(Actor.mannequin(self))
	await _visitor.hug(_actor)
	await during(1.5)
	_visitor.origin.free()
	await during(1.5)
	check_equal(_ended.map(func(end): return end[0]), [null], "the partners that hug_ended names")
	check_under(_actor.at("LeftHand").y, 0.95, "its hand's height")


func test_a_handler_may_free_the_character():
	await _meet(Actor.mannequin(self))
	_actor.touch.started.connect(func(_touch): _actor.model.queue_free())
	await _visitor.hug(_actor)
	await during(1.5)
	check(not is_instance_valid(_actor.model), "the character is gone")
