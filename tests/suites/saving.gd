extends TouchCase
## Saved games, and scenes that are packed while the game runs.

const MUG = Vector3(0.07, 0.1, 0.07)


func _set_table():
	Scenery.block(self, Vector3(0.4, 0.9, 0.4), Vector3(0, 0.45, 0.7))
	var mug = Scenery.crate(self, 0.3, MUG, Vector3(0, 0.95, 0.6))
	mug.name = "Mug"
	return mug


func _through_json(state):
	return JSON.parse_string(JSON.stringify(state))


func _own(node, root):
	for child in node.get_children():
		child.owner = root
		_own(child, root)


func _copy(node):
	_own(node, node)
	var scene = PackedScene.new()
	scene.pack(node)
	return scene.instantiate()


func test_a_character_that_is_saved_on_the_floor_loads_there_and_can_get_up():
	for mode in [ActiveRagdoll.MODE_ACTIVE, ActiveRagdoll.MODE_LIMP]:
		await alone()
		actor.ragdoll.auto_get_up = false
		await during(0.5, func(_share): actor.ragdoll.apply_force("Chest", Vector3(400, 0, -600)))
		actor.ragdoll.mode = mode
		await during(4.0)
		var state = _through_json(actor.ragdoll.get_saved_state())
		var places = Array(actor.ragdoll.get_parts()).map(actor.at)
		clear()
		Scenery.ground(self)
		actor = Actor.mannequin(self)
		actor.ragdoll.auto_get_up = false
		check(actor.ragdoll.restore_state(state), "it is restored before its first tick")
		var moves = [0.0]
		var watch = func(_share):
			for part in places.size():
				moves.append(actor.at(actor.ragdoll.get_parts()[part]).distance_to(places[part]))
		await during(2.0, watch)
		check_under(moves.max(), 0.05, "the farthest that a part is from where it lay")
		note("a part is %.3f m from where it lay, at most" % moves.max())
		check_equal([actor.ragdoll.get_state(), actor.ragdoll.mode], [&"fallen", mode], "its state")
		actor.ragdoll.get_up()
		await during(8.0)
		check_equal(actor.ragdoll.get_state(), &"standing", "its state then")


func test_a_character_that_is_saved_with_a_prop_loads_with_it_and_can_put_it_back():
	await alone()
	var mug = _set_table()
	await during(0.5)
	var home = mug.position
	actor.touch.pick_up(mug)
	await during(7.0)
	var state = _through_json(actor.ragdoll.get_saved_state())
	var place = mug.position
	await alone()
	var takes = record(actor.touch.prop_taken)
	check(actor.ragdoll.restore_state(state), "it is restored before its prop is in the tree")
	mug = _set_table()
	await during(1.5)
	check_equal([actor.touch.get_held(), takes], [mug, [[mug]]], "what it holds")
	check_under(mug.position.distance_to(place), 0.08, "how far the prop is from where it was")
	check(actor.touch.put_down(), "it takes the prop back")
	await during(8.0)
	check_under(mug.position.distance_to(home), 0.02, "how far the prop is from its place")


func test_an_earlier_state_stands_a_fallen_character_up():
	await alone()
	var state = actor.ragdoll.get_saved_state()
	var ups = record(actor.ragdoll.got_up)
	await during(0.5, func(_share): actor.ragdoll.apply_force("Chest", Vector3.FORWARD * 700))
	await during(1.5)
	actor.ragdoll.restore_state(state)
	await during(0.5)
	check_equal([actor.ragdoll.get_state(), ups.size()], [&"standing", 1], "its state")
	check_under(floor_place(actor).length(), 0.1, "its distance from where it stood")


func test_the_first_version_of_a_state_still_loads():
	await alone()
	actor.ragdoll.auto_get_up = false
	var text = FileAccess.get_file_as_string("res://fixtures/saved_state_1.json")
	check(actor.ragdoll.restore_state(JSON.parse_string(text)), "it is restored")
	await during(1.0)
	check_under(actor.at("Head").y, 0.3, "the head's height")


func test_a_state_that_cannot_be_used_gives_one_message_and_changes_nothing():
	await alone()
	var damages = {
		"Update the addon": func(state): state.version = 2,
		"missing field": func(state): state.erase("character"),
		"another rig": func(state): state.character.body.parts.pop_back(),
		"out of range": func(state): state.character.body.parts[3].velocity[0] = 1e20,
		"its mode": func(state): state.mode = 7,
		"invalid type": func(state): state.place = self,
	}
	for words in damages:
		var state = actor.ragdoll.get_saved_state()
		state.place[0] = 5.0
		damages[words].call(state)
		check_equal(actor.ragdoll.restore_state(state), false, "whether it is restored")
		check_one_message(["ActiveRagdoll", "not restored", words])
	check_under(actor.skeleton.global_position.length(), 0.01, "how far it has moved")


func test_a_prop_that_is_packed_while_it_is_held_is_as_it_was():
	await alone()
	var mug = _set_table()
	await during(0.5)
	actor.touch.pick_up(mug)
	await during(7.0)
	check_equal(actor.touch.get_held(), mug, "what it holds")
	for copy in [_copy(mug), mug.duplicate()]:
		copy.position.x = 3.0
		add_child(copy)
		check_equal([copy.freeze, copy.get_meta_list()], [false, []], "the copy")
		await during(1.0)
		check_under(copy.position.y, 0.3, "its height")


func test_a_packed_ragdoll_has_no_generated_profile_and_no_mass():
	await alone()
	actor.model.scale = Vector3.ONE * 0.5
	await during(0.3)
	var copy = _copy(actor.ragdoll)
	check_equal([copy.profile, copy.auto_mass, copy.get_child_count(true)], [null, true, 3], "it")
	copy.free()
	actor.ragdoll.profile.get_part("Head").strength = 0.5
	actor.ragdoll.total_mass = 70.0
	copy = _copy(actor.ragdoll)
	check_equal(copy.profile.get_part("Head").strength, 0.5, "an edit")
	check_equal([copy.auto_mass, copy.total_mass], [false, 70.0], "a mass that was set")
	copy.free()


func test_a_packed_avatar_and_its_camera_have_their_own_layers():
	var model = Actor.load_model(self, Actor.MAIN_RIG)
	if not model:
		return
	var visitor = Visitor.new(self).enter()
	add_child(model)
	model.find_children("*", "MeshInstance3D")[0].layers = 6
	var seen = visitor.camera.cull_mask
	visitor.body.skeleton = model.find_children("*", "Skeleton3D")[0]
	await ticks(3)
	var copies = [_copy(model), _copy(visitor.camera)]
	var look = copies[0].find_children("*", "MeshInstance3D")[0]
	check_equal(
		[look.layers, look.get_meta_list(), look.get_child_count(true)], [6, [], 0], "a mesh"
	)
	check_equal([copies[1].cull_mask, copies[1].get_meta_list()], [seen, []], "the camera")
	copies.map(func(copy): copy.free())


func test_a_packed_breakable_is_whole():
	var thing = Scenery.box(self, EmbraceBreakable.new(), Vector3.ONE * 0.3, Vector3.UP)
	thing.mass = 0.5
	for is_broken in [false, true]:
		await ticks(3)
		if is_broken:
			thing.shatter()
		var copy = _copy(thing)
		var seen = [copy.mass, copy.freeze, copy.freeze_mode, copy.center_of_mass_mode]
		check_equal(seen + [copy.collision_layer], [0.5, false, 0, 0, 1], "the copy")
		check_equal([copy.get_child(1).visible, copy.get_meta_list()], [true, []], "its mesh")
		copy.free()


func test_a_duplicate_of_a_broken_thing_is_whole():
	var thing = Scenery.box(self, EmbraceBreakable.new(), Vector3.ONE * 0.3, Vector3.UP)
	await ticks(3)
	thing.shatter()
	await ticks(3)
	var copy = thing.duplicate()
	copy.position.x = 3.0
	add_child(copy)
	await during(0.3)
	check_equal([copy.get_child(1).visible, copy.is_broken()], [true, false], "the copy")
	check_equal(copy.find_children("*", "RigidBody3D", true, false), [], "its debris")
	check_under(copy.position.y, 0.7, "the height that it has fallen to")
