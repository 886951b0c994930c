extends HugCase

const ENGINE_DEPENDENT = true

var _rope


func _hang(parent, place, properties):
	_rope = EmbraceRope.new()
	_rope.position = place
	for property in properties:
		_rope.set(property, properties[property])
	parent.add_child(_rope)
	return _rope


func _length():
	var points = _rope.get_points()
	var links = range(1, points.size()).map(func(at): return points[at].distance_to(points[at - 1]))
	return links.reduce(func(sum, link): return sum + link)


func _weight(mass, place):
	var weight = Scenery.floating(self, mass, Vector3.ONE * 0.16, place)
	weight.gravity_scale = 1.0
	return weight


## A chain of bones that stands out along -Z, with a skinned bar round it.
func _add_tail(skeleton, parent, root, count = 6, step = Vector3(0, 0, -0.1)):
	for index in count:
		var bone = skeleton.add_bone("Tail%d" % index)
		skeleton.set_bone_parent(bone, parent if index == 0 else bone - 1)
		skeleton.set_bone_rest(bone, Transform3D(Basis(), root if index == 0 else step))
		skeleton.reset_bone_pose(bone)
		var attachment = BoneAttachment3D.new()
		attachment.name = "Tail%d" % index
		attachment.bone_name = attachment.name
		skeleton.add_child(attachment)
		var bar = BoxMesh.new()
		bar.size = step.abs().max(Vector3.ONE * 0.03)
		Tailor.show(attachment, bar, step / 2)
	return skeleton.get_node("Tail%d" % (count - 1))


func test_ten_kilograms_swing_on_two_metres_like_a_pendulum():
	var top = Vector3(0, 2.5, 0)
	var weight = _weight(10.0, top + Vector3.DOWN.rotated(Vector3.RIGHT, 0.2) * 2.0)
	_hang(self, top, {length = 2.0, end_node = weight})
	await ticks(10)
	var passes = []
	var longest = 0.0
	var tensions = []
	for tick in 1000:
		var before = weight.position.z
		await ticks()
		longest = maxf(longest, maxf(_length(), weight.position.distance_to(top)))
		tensions.append(_rope.get_tension())
		if before < 0 and weight.position.z >= 0:
			passes.append((tick + before / (before - weight.position.z)) * tick_length())
		if tick % 35 == 0 and tick < 250:
			snap(Vector3(0, 1.4, 0), 1.3)
	var period = (passes[-1] - passes[0]) / (passes.size() - 1)
	var ideal = TAU * sqrt(2.0 / 9.8)
	check_under(longest / 2.0 - 1.0, 0.02, "its stretch")
	check_under(absf(period / ideal - 1.0), 0.05, "its period's error")
	check_between(mean(tensions), 95, 102, "its tension")
	var figures = [100 * (longest / 2.0 - 1.0), period, ideal, mean(tensions)]
	note("stretch %.2f%%, period %.3f s against %.3f s, %.1f N" % figures)


func test_a_dropped_weight_is_caught_and_a_winch_lifts_it():
	var top = Vector3(0, 3, 0)
	var weight = _weight(10.0, top + Vector3(0.3, -1, 0))
	_hang(self, top, {length = 2.0, end_node = weight})
	var spans = []
	await during(3.0, func(_share): spans.append(weight.position.distance_to(top)))
	check_between(spans.max(), 2.0, 2.1, "its longest span")
	check_over(spans.slice(60).min(), 1.85, "its shortest span after the catch")
	await during(2.0, func(share): _rope.length = 2.0 - share)
	await during(0.5)
	check_between(weight.position.distance_to(top), 0.98, 1.02, "its span once it is wound in")
	weight.free()
	await during(3.0)
	check_equal([_rope.end_node, _rope.get_tension()], [null, 0.0], "its end and its tension")


func test_a_leash_in_the_players_hand_leads_a_character():
	await meet()
	var properties = {
		length = 1.3,
		start_node = visitor.body,
		start_part = "RightHand",
		end_node = actor.ragdoll,
		end_offset = Vector3(0, 0.1, 0.1),
	}
	_hang(self, Vector3.ZERO, properties)
	await during(1.0)
	var falls = record(actor.ragdoll.fell)
	var start = actor.at("Hips")
	check_under(start.slide(Vector3.UP).length(), 0.03, "how far a slack leash moves it")
	var tensions = []
	for way in [Vector3.BACK, Vector3.BACK, Vector3.RIGHT, Vector3.RIGHT]:
		for half in 2:
			var walk = func(_share):
				visitor.origin.position += way * 0.7 * tick_length()
				tensions.append(_rope.get_tension())
			await during(1.0, walk)
			snap(actor.at("Hips").lerp(visitor.at("Chest"), 0.4), 1.3)
	await during(2.0)
	var gap = actor.at("Chest").distance_to(visitor.at("RightHand"))
	check_over(actor.at("Hips").distance_to(start), 2.5, "how far it is led")
	check_between(gap, 0.6, 1.45, "its distance from the hand")
	check_equal(falls, [], "its falls")
	check_under(_rope.get_tension(), 5.0, "the tension once both have stopped")
	var figures = [actor.at("Hips").distance_to(start), mean(tensions), tensions.max()]
	note("led %.1f m with %.0f N, and %.0f N at most" % figures)


func test_a_rope_is_grabbed_and_hauls_a_crate():
	Scenery.ground(self)
	var crate = Scenery.crate(self, 8.0, Vector3.ONE * 0.3, Vector3(0, 0.15, -1), 0.4)
	var properties = {length = 1.8, end_node = crate, end_offset = Vector3(0, 0.1, 0.15)}
	_hang(self, Vector3(0.2, 1.1, 0.45), properties)
	visitor = Visitor.new(self).enter()
	await during(1.5)
	await visitor.reach(1, _rope.get_points()[1] + Vector3(0.05, 0, 0), 0.6)
	check(visitor.body.grab("RightHand"), "the hand takes hold")
	check_equal(visitor.body.get_held("RightHand"), _rope, "what is held")
	_rope.start_tied = false
	for moment in 4:
		snap(Vector3(0, 0.8, 0.5), 1.8)
		await during(0.8, func(_share): visitor.origin.position.z += 0.6 * tick_length())
	check_over(crate.position.z, 0.3, "where the crate has got to")
	var released = record(visitor.body.released)
	_rope.free()
	await ticks(3)
	check_equal([released.size(), visitor.body.get_held("RightHand")], [1, null], "the release")


func test_a_rope_tugs_the_players_torso_and_comes_off_when_they_walk_on():
	visitor = Visitor.new(self, Vector3.ZERO).enter()
	await ticks(3)
	var tugs = record(visitor.body.tugged)
	var detached = record(visitor.body.detached)
	var rest = visitor.at("Chest")
	_hang(self, rest + Vector3.FORWARD, {length = 1.2, end_node = visitor.body})
	await during(1.0)
	check_equal(tugs, [], "the tugs of a slack rope")
	await during(1.0, func(share): _rope.length = 1.2 - 0.35 * share)
	check_between(rest.z - visitor.at("Chest").z, 0.03, 0.2, "how far the torso is drawn")
	check(tugs.size() == 1 and tugs[0][0] == _rope, "the tug names the rope: %s" % [tugs])
	await during(2.0, func(share): visitor.origin.position.z = 1.5 * share)
	check_equal([detached, _rope.end_node], [[[_rope, &""]], null], "detached, and its end")


func test_a_rope_lies_on_a_rail_and_gives_way_to_the_player():
	Scenery.ground(self)
	Scenery.block(self, Vector3(1, 0.1, 0.1), Vector3(0, 1.0, 0))
	var far = Node3D.new()
	far.position = Vector3(0, 1.3, 1)
	add_child(far)
	_hang(self, Vector3(0, 1.3, -1), {length = 2.05, end_node = far, segments = 40})
	await during(0.5)
	await during(2.0, func(share): _rope.length = 2.05 + share)
	await during(2.0)
	snap()
	check_between(_rope.get_points()[20].y, 1.04, 1.1, "the height of its middle, on the rail")
	clear()
	visitor = Visitor.new(self, Vector3(0, 0, 0.6)).enter()
	_hang(self, Vector3(0, 2.2, 0.2), {length = 1.8})
	await during(1.5)
	check(_rope.is_sleeping(), "it sleeps while nothing moves it")
	await visitor.move(Vector3(0, 0, -0.1), HugMotion.HANGING, 1.5)
	snap()
	check_under(Tailor.bounds(_rope.get_points()).position.z, -0.15, "where the torso pushes it")


func test_stiffness_runs_from_a_chain_to_a_cane():
	var drops = []
	for stiffness in [0.0, 0.5, 1.0]:
		_hang(self, Vector3(0, 1.5, 0.5), {stiffness = stiffness, damping = 4.0})
		_rope.rotation.x = PI / 2
		await during(3.0)
		drops.append(1.5 - _rope.get_points()[-1].y)
	snap()
	check(drops[0] > 0.9 and drops[1] < drops[0] - 0.05 and drops[2] < 0.1, "it drops %s" % [drops])


func test_a_tail_of_bones_droops_swings_and_blends_with_its_clip():
	Scenery.ground(self)
	var root = Node3D.new()
	root.add_child(Mannequin.new())
	add_child(root)
	var tip = _add_tail(root.get_child(0), 0, Vector3(0, -0.02, -0.12))
	actor = Actor.new(root)
	actor.equip()
	_hang(actor.skeleton, Vector3.ZERO, {first_bone = "Tail0", stiffness = 0.0, radius = 0.02})
	await during(3.0)
	snap()
	var base = actor.skeleton.get_node("Tail0").global_position
	check_under(tip.global_position.y, base.y - 0.4, "the height of its last bone")
	check_under(tip.global_position.distance_to(_rope.get_points()[5]), 0.005, "that bone's offset")
	check_under(tip.global_position.z, -0.08, "how far behind the legs it hangs")
	await during(0.4, func(share): root.position.z = share * share * 0.6)
	snap()
	check_over(actor.at("Hips").z - tip.global_position.z, 0.3, "how far it trails")
	_rope.stiffness = 1.0
	await during(3.0)
	snap()
	check_over(tip.global_position.y, base.y - 0.06, "its height when stiff")
	var clip = Quaternion(Vector3.UP, 0.8)
	actor.skeleton.set_bone_pose_rotation(actor.skeleton.find_bone("Tail0"), clip)
	await during(2.0)
	snap()
	check_under(tip.global_position.x, -0.3, "how far it follows its clip to the side")
	_rope.stiffness = 0.0
	_rope.influence = 0.0
	await during(2.0)
	check_over(tip.global_position.y, base.y - 0.03, "its height with no influence")
	_rope.influence = 1.0
	root.position += Vector3(6, 0, 0)
	await ticks(3)
	check_under(tip.global_position.distance_to(actor.at("Hips")), 0.7, "its distance, teleported")


func test_a_props_strap_hangs_by_itself_however_the_prop_is_turned():
	var prop = Scenery.floating(self, 1.0, Vector3.ONE * 0.1, Vector3.UP)
	var skeleton = Skeleton3D.new()
	prop.add_child(skeleton)
	var tip = _add_tail(skeleton, -1, Vector3(0, 0, -0.06))
	_hang(skeleton, Vector3.ZERO, {first_bone = "Tail0", stiffness = 0.0, damping = 3.0})
	for turn in [Vector3.ZERO, Vector3(0.6, 2, 0), Vector3(0, 0, 3)]:
		prop.rotation = turn
		await during(3.0)
		snap(Vector3.UP * 0.8, 0.5)
		check_under(tip.global_position.y, 0.65, "the height of its last bone")
	check_under(prop.position.distance_to(Vector3.UP), 0.01, "how far the prop has drifted")


func test_a_rope_that_will_not_do_gets_a_message():
	_hang(self, Vector3.ZERO, {length = 0.0, name = "Cord"})
	await ticks(40)
	check_one_message(["Cord", "length is 0"])
	_rope.first_bone = "Tail0"
	await ticks(20)
	check_one_message(["Cord", "Skeleton3D"])
	clear()
	var skeleton = Skeleton3D.new()
	add_child(skeleton)
	_add_tail(skeleton, -1, Vector3.ZERO, 3, Vector3.ZERO)
	_hang(skeleton, Vector3.ZERO, {first_bone = "Tail0"})
	await ticks(40)
	check_one_message(["Tail0", "zero length"])
	_rope.first_bone = "Tial1"
	await ticks(20)
	check_one_message(["Tial1", '"Tail1"'])
	_rope.first_bone = "Tail1"
	_rope.last_bone = "Tail0"
	await ticks(20)
	check_one_message(["Tail0", "below", "last_bone"])
	await meet()
	_hang(self, Vector3.UP, {end_node = actor.ragdoll, end_part = "Nose"})
	await ticks(40)
	check_one_message(["Nose", "Chest"])


func test_far_from_the_camera_a_cable_stays_on_the_floor_and_a_near_end_stays_awake():
	Scenery.ground(self)
	var camera = Camera3D.new()
	camera.position = Vector3(30, 1, 0)
	add_child(camera)
	camera.make_current()
	var post = Marker3D.new()
	post.position = Vector3(1, 0.2, 0)
	add_child(post)
	_hang(self, Vector3.UP * 0.2, {length = 3.0, end_node = post, wind = Vector3.BACK})
	await during(3.0)
	check_over(Tailor.bounds(_rope.get_points()).position.y, -0.02, "the cable's lowest point")
	_hang(self, Vector3(30, 31, 1), {length = 30.0, wind = Vector3.BACK})
	await during(1.0)
	check(not _rope.is_sleeping(), "a rope that ends beside the camera is simulated")
