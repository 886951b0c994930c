extends TestCase

var _visitor


func _enter():
	_visitor = Visitor.new(self, Vector3.ZERO).enter()
	await ticks(3)
	return _visitor.at("Chest")


func test_a_50_n_tug_moves_the_torso_and_is_signalled():
	var rest = await _enter()
	var tugs = record(_visitor.body.tugged)
	var prop = Scenery.floating(self, 2.0, Vector3.ONE * 0.1, rest + Vector3.FORWARD * 5.0)
	_visitor.body.attach_to_torso(prop)
	await ticks(2)
	prop.constant_force = Vector3.FORWARD * 50.0
	await during(2.0)
	var moved = rest.z - _visitor.at("Chest").z
	check_between(moved, 0.02, 0.1, "how far the torso is drawn")
	if check_equal(tugs.size(), 1, "the tugs"):
		check(tugs[0][0] == prop and tugs[0][2].z < 0, "the tug names the prop and points at it")
	note("%.1f cm" % (moved * 100))
	_visitor.body.detach_from_torso(prop)
	await during(1.0)
	check_under(_visitor.at("Chest").distance_to(rest), 0.001, "the torso's offset once it is free")


func test_the_hardest_tug_is_capped_breaks_and_never_moves_the_camera():
	var rest = await _enter()
	var camera = _visitor.camera.global_transform
	var detached = record(_visitor.body.detached)
	var winch = Node3D.new()
	add_child(winch)
	winch.position = rest + Vector3.FORWARD
	_visitor.body.attach_to_torso(winch)
	var offsets = []
	var wind = func(_share):
		winch.position.z -= 0.3 * tick_length()
		offsets.append(_visitor.at("Chest").distance_to(rest))
	await during(3.0, wind)
	check_between(offsets.max(), 0.1, 0.21, "the torso's largest offset")
	check_equal(detached, [[winch, &""]], "detached")
	check_equal(
		[_visitor.camera.global_transform, _visitor.origin.transform],
		[camera, Transform3D()],
		"the view"
	)


func test_a_characters_hand_holds_the_torso_and_is_drawn_along():
	Scenery.ground(self)
	var actor = Actor.mannequin(self)
	_visitor = Visitor.new(self, Vector3(0, 0, 0.5)).enter()
	var tugs = record(_visitor.body.tugged)
	await during(0.3)
	var rest = actor.at("LeftHand")
	_visitor.body.attach_to_torso(actor.ragdoll, "LeftHand")
	await _visitor.move(Vector3(0, 0, 0.9), HugMotion.HANGING, 1.5)
	check_over(actor.at("LeftHand").distance_to(rest), 0.1, "how far the hand is drawn")
	check(tugs and tugs[0].slice(0, 2) == [actor.ragdoll, &"LeftHand"], "the tug names the hand")
