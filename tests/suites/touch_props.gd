extends TouchCase
## Props: taking, carrying and returning them.


func _prop(size, at, title = "Thing"):
	if at.y > 0.0:
		Scenery.block(self, Vector3(0.6, at.y, 0.35), Vector3(at.x, at.y / 2, at.z))
	var prop = Scenery.crate(self, 0.5, size, at + Vector3.UP * size.y / 2)
	prop.name = title
	prop.add_to_group("handheld")
	await during(0.3)
	return prop


func _take(what):
	var taken = record(actor.touch.prop_taken)
	check(actor.touch.pick_up(what), "it sets out, but %s" % [refused])
	return check(await until(taken), "it takes it, but %s" % [finished])


func _hands_on(prop):
	return Visitor.HANDS.filter(
		func(hand): return actor.at(hand).distance_to(prop.global_position) < 0.33
	)


func test_each_shape_is_taken_its_way_carried_upright_and_returned():
	var cases = [
		[Vector3(0.07, 0.22, 0.07), Vector3(0.5, 0.8, 1.6), 1, [-0.08, 0.12]],
		[Vector3(0.2, 0.03, 0.14), Vector3(0, 0.8, 0.6), 1, [0.02, 0.12]],
		[Vector3(0.4, 0.2, 0.2), Vector3(-0.3, 0.75, 0.9), 2, [-0.08, 0.12]],
		[Vector3(0.07, 0.25, 0.07), Vector3(0.3, 0, 0.7), 1, [-0.08, 0.15]],
	]
	for case in cases:
		await alone()
		var prop = await _prop(case[0], case[1])
		var home = prop.global_transform
		if not await _take("thing"):
			continue
		snap(prop.position.slide(Vector3.UP) + Vector3.UP * 0.9, 1.2)
		var hands = _hands_on(prop).filter(
			func(hand): return case[2] == 2 or actor.at(hand).distance_to(prop.position) < 0.15
		)
		check_equal(hands.size(), case[2], "the hands on %s" % case[0])
		for hand in hands:
			check_between(
				actor.at(hand).y - prop.position.y, case[3][0], case[3][1], "the wrist over it"
			)
		await until(finished)
		var spot = Node3D.new()
		add_child(spot)
		spot.position = Vector3(-1.5, 0, -1)
		actor.touch.move_to(spot)
		await until(finished)
		snap(actor.at("Hips"), 1.2)
		check(_hands_on(prop).size() >= case[2], "it comes along")
		check_over(prop.global_basis.y.y, 0.99, "how upright it is")
		check_over(prop.position.y, 0.6, "its height")
		check(actor.touch.put_down(), "it goes back, but %s" % [refused])
		await until(finished)
		await during(0.5)
		check_equal(
			[finished[-1], actor.touch.get_held(), prop.freeze],
			[[&"put_down", &"completed"], null, false],
			"the end"
		)
		check_under(prop.position.distance_to(home.origin), 0.01, "its distance from home")


func test_what_cannot_be_taken_is_refused():
	await alone()
	var far = await _prop(Vector3.ONE * 0.1, Vector3(0, 0.8, 3.5), "Cup")
	var heavy = await _prop(Vector3.ONE * 0.1, Vector3(0, 0.8, 1), "Anvil")
	heavy.mass = 50.0
	Scenery.crate(self, 1.0, Vector3.ONE * 0.1, Vector3(1, 0.05, 0)).name = "Brick"
	for what in ["cup", far, "anvil", "brick", null, 3, actor.model]:
		check(not actor.touch.pick_up(what), "%s is refused" % [what])
	actor.touch.put_down()
	var codes = [
		&"too_far",
		&"too_far",
		&"too_heavy",
		&"no_prop",
		&"bad_prop",
		&"bad_prop",
		&"bad_prop",
		&"nothing_held"
	]
	check_equal(refused.map(func(refusal): return refusal[1]), codes, "the codes")


func test_a_prop_that_is_freed_or_a_fall_ends_the_hold():
	for falls in [false, true]:
		await alone()
		var prop = await _prop(Vector3(0.07, 0.2, 0.07), Vector3(0, 0.85, 0.6))
		var released = record(actor.touch.prop_released)
		await _take(prop)
		await until(finished)
		if falls:
			actor.ragdoll.mode = ActiveRagdoll.MODE_LIMP
		else:
			prop.free()
		await during(2.0)
		check_equal(released, [[prop if falls else null, false]], "prop_released")
		check_under(
			maxf(actor.at("LeftHand").y, actor.at("RightHand").y), 0.95, "the hands' height"
		)


func _mark(prop):
	var marker = GripMarker.new()
	marker.kind = &"trigger"
	marker.hand = GripMarker.HAND_RIGHT
	marker.position = Vector3(0, 0.06, 0)
	marker.fingers = Vector3.BACK
	prop.add_child(marker)
	return marker


func test_a_marker_sets_the_grip_for_a_character_and_for_the_player():
	await alone()
	var prop = await _prop(Vector3(0.07, 0.12, 0.07), Vector3(0.3, 0.85, 0.6))
	var marker = _mark(prop)
	await _take(prop)
	var wrist = marker.to_local(actor.at("RightHand"))
	check_under(
		wrist.distance_to(Vector3(0, 0.03, -0.065)), 0.03, "the wrist's offset, at %s," % wrist
	)
	clear()
	var visitor = Visitor.new(self, Vector3.ZERO).enter()
	visitor.put(1, Vector3(0.08, 1.1, -0.4))
	await during(0.6)
	prop = Scenery.floating(self, 0.5, Vector3(0.07, 0.12, 0.07), Vector3(0, 1.1, -0.4))
	marker = _mark(prop)
	visitor.body.grab("RightHand")
	await during(1.0)
	check_under(
		marker.to_local(visitor.at("RightHand")).distance_to(Vector3.UP * 0.031),
		0.005,
		"the palm's offset"
	)
	var curls = visitor.body.get_finger_curls("RightHand")
	check(curls[1] < 0.05 and curls[2] > 0.75, "the index finger is out: %s" % curls)


func _save_model(path, is_rigged):
	var model = Node3D.new()
	var mesh = MeshInstance3D.new()
	mesh.mesh = BoxMesh.new()
	mesh.mesh.size = Vector3(0.07, 0.2, 0.07)
	mesh.mesh.material = StandardMaterial3D.new()
	mesh.mesh.material.resource_name = "Glass"
	model.add_child(mesh)
	if is_rigged:
		var library = AnimationLibrary.new()
		for clip in ["Hang", "Swing"]:
			library.add_animation(clip, Animation.new())
		model.add_child(AnimationPlayer.new())
		model.get_child(1).add_animation_library("", library)
	for child in model.get_children():
		child.owner = model
	var scene = PackedScene.new()
	scene.pack(model)
	ResourceSaver.save(scene, path)
	model.free()


func test_a_rigged_twin_stands_in_while_the_prop_is_held():
	var grip = {
		kind = "power",
		hand = "r",
		pos_cm = [-3.5, 0, 0],
		normal = [1, 0, 0],
		fingers = [0, -0.3, 1]
	}
	write_content(
		{
			"lantern.prop.json":
			{grips = [grip], rig = {file = "lantern__rig", clips = {Hang = 2.0, Swing = 0.5}}}
		}
	)
	_save_model(OWN_CONTENT + "/lantern.tscn", false)
	_save_model(OWN_CONTENT + "/lantern__rig.tscn", true)
	await alone()
	var prop = load(OWN_CONTENT + "/lantern.tscn").instantiate()
	prop.name = "Lantern"
	prop.position = Vector3(-0.1, 1.0, 0.6)
	var mesh = prop.get_child(0)
	mesh.set_surface_override_material(0, StandardMaterial3D.new())
	add_child(prop)
	await _take("lantern")
	var twin = prop.get_child(1, true)
	var animator = twin.get_child(1)
	check(not mesh.visible and twin.is_visible_in_tree(), "the twin is shown instead")
	check_equal(
		twin.get_child(0).get_active_material(0), mesh.get_active_material(0), "its material"
	)
	check(actor.touch.play_held_clip("Swing", false), "a clip plays")
	check(animator.current_animation.ends_with("Swing"), "it is that clip")
	await during(3.0)
	check(
		animator.is_playing() and animator.current_animation.ends_with("Hang"),
		"Hang loops after it"
	)
	check(not actor.touch.play_held_clip("Swnig"), "an unknown clip does not")
	check_one_message(["Swnig", '"Swing"'])
	actor.touch.put_down()
	await until(finished)
	check(mesh.visible and prop.get_child_count(true) == 1, "the model is back")
