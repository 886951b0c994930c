extends TouchCase
## A player leads a character by the hand, and drags a limp one.

var _visitor
var _falls


## The character faces the same way as the player, on their right.
func _take_hand(make):
	if not await alone(make):
		return false
	actor.model.transform = Transform3D(Basis(Vector3.UP, PI), Vector3(0.6, 0, 0))
	_visitor = Visitor.new(self, Vector3.ZERO).enter()
	_falls = record(actor.ragdoll.fell)
	await during(1.0)
	await _visitor.reach(1, actor.at("LeftHand") + Vector3(-0.04, -0.05, 0), 0.6)
	check(_visitor.body.grab("RightHand"), "the player takes its hand")
	await _visitor.shift([Vector3.ZERO, Vector3(0, 0.1, 0)], 0.3)
	return true


func _go(speed, seconds, turn = 0.0, ramp = 0.0):
	var step = func(share):
		var now = speed * (minf(1.0, share * seconds / ramp) if ramp else 1.0)
		_visitor.origin.rotate_y(turn * tick_length() / seconds)
		_visitor.origin.position -= _visitor.origin.basis.z * now * tick_length()
	await during(seconds, step)
	snap(actor.at("Hips"), 1.4)


func _check_is_led(what):
	check_equal(_visitor.body.get_held("RightHand"), actor.ragdoll, "what is held " + what)
	check_equal(_falls.size(), 0, "the falls " + what)
	check_under(floor_place(actor).distance_to(_visitor.origin.position), 1.7, "its distance")


func test_it_keeps_up_at_a_stroll_and_at_a_brisk_walk_and_round_corners():
	for make in [Actor.main, Actor.mannequin]:
		for speed in [0.4, 0.9, 1.4]:
			if not await _take_hand(make):
				return
			await _go(speed, 3.5, 0.0, 0.7)
			for turn in [PI / 2, -PI / 2]:
				await _go(speed, 1.0, turn)
				await _go(speed, 2.0)
			await during(3.0)
			_check_is_led("at %.1f m/s" % speed)
			check_equal(actor.ragdoll.get_state(), &"standing", "its state after %.1f m/s" % speed)


func test_the_grip_lasts_through_snap_turns_and_not_through_a_teleport():
	await _take_hand(Actor.mannequin)
	await _go(0.9, 2.5, 0.0, 0.7)
	for degrees in [45, 45, -45, -30, -45]:
		_visitor.origin.rotate_y(deg_to_rad(degrees))
		await _go(0.9, 1.2)
		_check_is_led("after a turn of %d°" % degrees)
	_visitor.origin.position.x += 3.0
	await ticks(2)
	check_equal(_visitor.body.get_held("RightHand"), null, "what is held after a teleport")


func test_a_limp_body_is_dragged_as_far_as_the_force_allows():
	for case in [["LeftHand", 90.0, false], ["LeftHand", 900.0, true], ["LeftFoot", 900.0, true]]:
		await alone()
		actor.ragdoll.mode = ActiveRagdoll.MODE_LIMP
		await during(4.0)
		var from = floor_place(actor)
		var grip = actor.at(case[0])
		var away = (grip.slide(Vector3.UP) - from).normalized()
		_visitor = Visitor.new(self, grip.slide(Vector3.UP) + away * 0.4)
		_visitor.lowering = 0.7
		_visitor.enter().body.hand_max_force = case[1]
		await during(0.3)
		await _visitor.reach(1, grip + Vector3.UP * 0.08, 0.6)
		check(_visitor.body.grab("RightHand"), "the player takes hold of " + case[0])
		await _visitor.shift([Vector3.ZERO, Vector3.UP * 0.3], 0.5)
		await during(6.0, func(_share): _visitor.origin.position += away * 0.5 * tick_length())
		var moved = floor_place(actor).distance_to(from)
		check(moved > 1.5 if case[2] else moved < 0.4, "%s drags it by %.2f m" % [case, moved])
