extends CompanionCase
## Props that change hands.

var _mug
var _released


func _hold_mug(make = Actor.mannequin):
	if not await face(make):
		return false
	_mug = add_mug(Vector3(2, 0.05, 0))
	_released = record(actor.touch.prop_released)
	check(actor.touch.hold(_mug), "it is to hold the mug")
	check_equal(actor.touch.get_held(), _mug, "what it holds at once")
	await during(1.0)
	return true


func _shoot():
	snap(Vector3(0, 1.15, 0.4), 0.65, visitor.camera)


func test_a_mug_is_given_and_taken_back():
	for index in 8:
		var results = await pass_mug(index)
		if skipped:
			return
		_shoot()
		check_equal(results, [true, true], "giving and taking in case %d" % index)


func test_hold_puts_a_prop_upright_into_the_hand_and_drop_lets_it_fall():
	for index in 4:
		if not await _hold_mug(maker(index)):
			return
		_shoot()
		check_under(
			_mug.global_position.distance_to(actor.at("RightHand")), 0.16, "its way from the wrist"
		)
		check_over(_mug.global_basis.y.y, 0.99, "how upright it is")
		check_over(_mug.global_position.z - actor.at("Hips").z, 0.15, "how far ahead it is")
		actor.touch.drop()
		check_equal(actor.touch.get_held(), null, "what it holds after drop")
		await during(1.5)
		check_under(_mug.global_position.y, 0.1, "the mug's height")
		check_equal(_released, [[_mug, false]], "prop_released")


func test_squeezing_at_a_held_mug_takes_the_mug_and_not_the_hand():
	await _hold_mug()
	var grip = offered_grip("handshake", Vector3.ZERO)
	grip.origin = _mug.global_position + Vector3(0.05, 0, 0.05)
	await move_hand_to(grip, 0.7)
	visitor.headset.squeeze(1, 1.0)
	await during(1.0)
	check_equal(
		[visitor.body.get_held("RightHand"), actor.touch.get_held()], [_mug, null], "the holders"
	)
	check_over(_mug.global_position.y, 0.8, "the mug's height")
	check(actor.touch.pick_up(_mug), "pick_up takes it back")
	await during(4.0)
	check_equal(
		[visitor.body.get_held("RightHand"), actor.touch.get_held()], [null, _mug], "them now"
	)


func test_put_down_at_stands_it_on_a_table():
	await _hold_mug()
	Scenery.block(self, Vector3(0.6, 0.75, 0.6), Vector3(-1.2, 0.375, 0.3))
	var place = Transform3D(Basis(), Vector3(-1.0, 0.8, 0.3))
	await ticks(2)
	check(actor.touch.put_down_at(place), "it sets out")
	await until(func(): return _released, 12.0)
	_shoot()
	await during(1.5)
	check_equal(_released, [[_mug, true]], "prop_released")
	check_under(_mug.global_position.distance_to(place.origin), 0.01, "the mug's miss")


func test_a_script_that_freezes_or_reparents_the_prop_gets_it():
	for freezes in [true, false]:
		await _hold_mug()
		var ends = record(actor.touch.finished)
		actor.touch.give(visitor.body)
		await during(1.5)
		_shoot()
		if freezes:
			_mug.freeze = true
		else:
			_mug.reparent(visitor.origin)
		await during(0.3)
		check_equal([actor.touch.get_held(), _released], [null, [[_mug, false]]], "its hold")
		check_equal(_mug.global_position.y > 1.0, freezes, "whether the mug stays up")
		_mug.freeze = false
		await during(1.5)
		check_under(_mug.global_position.y, 0.1, "its height once it is free")
		check_equal(ends, [[&"give", &"completed"]], "the end of giving")


func test_a_teleport_in_mid_stride_drops_nothing():
	await _hold_mug()
	visitor.origin.position.z += 4.0
	actor.touch.move_to(visitor.body)
	await during(1.5)
	actor.model.position.x += 3.0
	await during(1.0)
	check_equal([actor.touch.get_held(), _released], [_mug, []], "what it holds, and has let go of")


func test_it_keeps_a_prop_that_nobody_takes():
	await _hold_mug()
	var ends = record(actor.touch.finished)
	actor.touch.give(visitor.body)
	await until(func(): return ends, 12.0)
	check_equal([ends, actor.touch.get_held()], [[[&"give", &"blocked"]], _mug], "the end")


func test_one_character_gives_to_another():
	await _hold_mug()
	visitor.origin.free()
	var other = Actor.mannequin(self)
	other.model.transform = Transform3D(Basis(Vector3.UP, PI), Vector3.BACK * 1.5)
	await during(0.5)
	var heights = []
	var ends = record(actor.touch.finished)
	check(actor.touch.give(other.ragdoll), "it sets out")
	await until(func(): return ends, 12.0, func(_time): heights.append(_mug.global_position.y))
	await during(1.0)
	snap(Vector3(0, 1.1, 1.1), 0.8)
	check_equal([actor.touch.get_held(), other.touch.get_held()], [null, _mug], "the holders")
	check_over(heights.min(), 0.7, "the mug's least height")
