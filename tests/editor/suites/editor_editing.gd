extends "../editor_case.gd"
## Changing a ragdoll with the handles and the panel.


func play():
	var printed = run_game("res://editor/play.gd", [scene_path])
	return str_to_var(printed.get_slice("Found ", 1).get_slice("\n", 0))


func test_what_is_edited_with_the_mouse_is_what_is_simulated():
	await open_character()
	await save()
	var before = play()

	await click_at(seen(Vector3(0, 1.33, 0.1)))
	await look_from(Vector3(1.0, 1.6, 0.6), Vector3(0, 1.3, 0))
	await drag_handle("Chest Z size", Vector3(0, 0, 0.06) * sign(handle("Chest Z size").z))
	check_equal(changes(), ["Chest size"], "the list of changes")

	await look_from(Vector3(0.45, 2.1, 0.1), Vector3(0.45, 1.4, 0))
	await click_at(seen(FOREARM))
	await click("Limits")
	var elbow = (await drawn("LeftLowerArm")).origin
	var end = handle("LeftLowerArm greatest main swing")
	var wanted = Vector3.RIGHT.rotated(Vector3.UP, deg_to_rad(-60)) * end.distance_to(elbow)
	await drag_handle("LeftLowerArm greatest main swing", elbow + wanted - end)
	var limit = entry("LeftLowerArm").range_max_degrees.y
	check_between(limit, 57, 63, "the elbow's limit")
	check_equal(entry("RightLowerArm").overrides_range, true, "whether the edit is mirrored")

	await turn_to("Zones")
	await look_from(Vector3(0, 1.3, 1.0), Vector3(0, 1.2, 0))
	await click("Place zone")
	var clicked = seen(Vector3(0.07, 1.1, 0.08))
	await click_at(clicked)
	check(find("TouchZone") != null, "a zone is placed")

	for step in 3:
		await undo()
	check(find("TouchZone") == null, "undo takes the zone away")
	check(find("ActiveRagdoll").profile == null, "undo takes the profile away")
	for step in 3:
		await redo()
	await save()
	await reopen()
	check_equal(entry("LeftLowerArm").range_max_degrees.y, limit, "the limit in the reopened scene")

	var after = play()
	await select(find("ActiveRagdoll"))
	await look_from(Vector3(0, 1.3, 1.0), Vector3(0, 1.2, 0))
	note("played as %s, and after the edits as %s" % [before, after])
	check_between(after.chest_front - before.chest_front, 0.045, 0.075, "the chest's growth")
	check_over(before.elbow, 110, "the elbow's bend before the edit")
	check_between(after.elbow, limit - 4, limit + 4, "the elbow's bend")
	check_under(seen(after.zone).distance_to(clicked), 5, "the pixels from the click to the zone")


func test_each_kind_of_handle_follows_the_mouse_and_can_be_cancelled():
	await open_character()
	await click_at(seen(FOREARM))
	await look_from(Vector3(0.8, 1.8, 0.5), FOREARM)
	var moves = {
		"Offset": ["LeftLowerArm Z offset", Vector3(0, 0, 0.04)],
		"Rotation": ["LeftLowerArm X rotation", Vector3(0, 0, 0.03)],
		"Frame": ["LeftLowerArm frame's twist", Vector3(0, 0, 0.04)],
	}
	for tool in moves:
		await click(tool)
		var start = handle(moves[tool][0])
		await drag_handle(moves[tool][0], moves[tool][1])
		var miss = handle(moves[tool][0]).distance_to(start + moves[tool][1])
		check_under(miss, 0.015, "how far the %s handle is from the mouse" % tool)
	check_equal(changes().size(), 6, "the number of changes, with the mirrored ones")
	var kept = entry("LeftLowerArm").joint_rotation_degrees
	await drag_handle(moves.Frame[0], moves.Frame[1], func(): await send(["click", 3]))
	check_equal(entry("LeftLowerArm").joint_rotation_degrees, kept, "the frame after a right click")


func test_the_tables_edit_masses_strengths_and_collisions_and_reset_each():
	await open_character()
	for edit in [[2, "3"], [4, "0.5"]]:
		await click_cell("PartTable", "LeftLowerArm", edit[0])
		await seconds(0.5)
		await click_cell("PartTable", "LeftLowerArm", edit[0])
		await type_in(edit[1])
	check_between(row_of("PartTable", "RightLowerArm").get_range(2), 2.95, 3.05, "the twin's mass")
	check_equal(entry("LeftLowerArm").strength, 0.5, "the strength")
	await turn_to("Your changes", "Details")
	await click("Refit")
	await click("Mirror")
	await click_cell("ChangeTable", "LeftLowerArm mass", 0, 0)
	var left = ["LeftLowerArm strength", "RightLowerArm mass", "RightLowerArm strength"]
	check_equal(changes(), left, "the changes after a refit and a reset")
	await click("Mirror")
	await turn_to("Collisions")
	await click_cell("Collisions", "LeftHand", 4)
	check_equal(Array(entry("Head").ignores), ["LeftHand", "RightHand"], "what the head ignores")
	check(not row_of("Collisions", "Head").is_checked(7), "the grid is the same both ways")
	await undo()
	check(entry("Head") == null, "undo takes the head's entry away")


func test_a_size_and_an_angle_are_typed_and_a_mirrored_edit_is_reset():
	await open_character()
	await click_at(seen(FOREARM))
	var face = handle("LeftLowerArm Z size")
	var growth = 0.14 - control("Z size").value / 100
	await enter("Z size", "14")
	var moved = handle("LeftLowerArm Z size").distance_to(face)
	check_under(absf(moved - growth / 2), 0.001, "the error in how far the hull's face moved")
	check_equal(entry("RightLowerArm").hull_scale, entry("LeftLowerArm").hull_scale, "the twin")
	await click("Limits")
	await enter("greatest main swing", "70")
	await save()
	check_between(play().elbow, 66, 74, "the elbow's bend in the game")
	check_equal(changes().size(), 4, "the number of changes")
	await click("Reset range")
	check_equal(changes(), ["LeftLowerArm size", "RightLowerArm size"], "the changes after a reset")
	await turn_to("Your changes", "Details")
	await click_cell("ChangeTable", "RightLowerArm size", 0, 0)
	check_equal(changes(), [], "the changes after another")
	await undo()
	await undo()
	check_equal(changes().size(), 4, "the number of changes after two undos")
	await turn_to("Mass and motor", "Details")
	await enter("frequency", "3.5")
	check_between(entry("RightLowerArm").frequency, 3.49, 3.51, "the twin's frequency")


func test_the_readout_of_a_drag_is_the_value_that_is_saved():
	await open_character()
	await click_at(seen(FOREARM))
	await look_from(Vector3(0.45, 2.1, 0.1), Vector3(0.45, 1.4, 0))
	await click("Limits")
	var readings = []
	var read = func(): readings.append(plugin().call("_get_handle_reading"))
	await drag_handle("LeftLowerArm greatest main swing", Vector3(0.06, 0, 0.04), read)
	var saved = "%d°" % roundi(entry("LeftLowerArm").range_max_degrees.y)
	check_equal(readings, [saved], "what Godot was last given to show")


func test_f_frames_the_part_and_a_near_miss_keeps_it_selected():
	await open_character()
	await click_at(seen(FOREARM))
	await keys("f")
	await seconds(0.6)
	var middle = (
		EditorInterface.get_editor_viewport_3d().get_parent().get_global_rect().get_center()
	)
	check_under(seen(FOREARM).distance_to(middle), 40, "the pixels from the forearm to the middle")
	var distance = camera().global_position.distance_to(FOREARM)
	check_between(distance, 0.3, 0.7, "the camera's distance")
	await send(["mousedown", 2, "mousemove_relative", 80, 0])
	await send(["mousemove_relative", 80, 0])
	await send(["mouseup", 2])
	await seconds(0.6)
	check_under(seen(FOREARM).distance_to(middle), 40, "likewise after an orbit")
	await click_at(seen(handle("LeftLowerArm Y size")) + Vector2(11, -8))
	await look_from(Vector3(0, 1.3, 1.3), Vector3(0, 1.1, 0))
	var ragdoll = find("ActiveRagdoll")
	check_equal(EditorInterface.get_selection().get_selected_nodes(), [ragdoll], "the selection")
	await click_at(seen(Vector3(0.13, 1.66, 0)))
	check(handle("Head X size") != null, "a click just beside the head selects it")
	await look_from(Vector3(0, 0.5, 1.5), Vector3(0, 0.3, 0))
	await drag(seen(Vector3(0, 0.2, 0)), seen(Vector3(0, 0.45, 0)))
	check_equal(ragdoll.position, Vector3.ZERO, "the node's place after a drag between the legs")


func test_one_joint_is_widened_from_one_clip_and_stays_within_anatomy():
	await open_character()
	await turn_to("Ranges")
	check(
		control("Legend").text.ends_with(": 2."), "two joints are past: " + control("Legend").text
	)
	await click("No clips")
	await click_cell("Clips", "Stand", 0)
	check(control("Widen to fit").disabled, "the other clip needs nothing widened")
	await click("No clips")
	await click_cell("Clips", "Twist", 0)
	await click("No joints")
	await click_cell("Joints", "Head", 0)
	await click("Widen to fit")
	check_between(entry("Head").range_max_degrees.x, 75, 85, "the head's greatest twist")
	check_equal(find("ActiveRagdoll").profile.parts.size(), 1, "the number of changed joints")
	check("more than a person" in control("Legend").text, "the rest is explained")
	await click("All joints")
	await click("Widen to fit")
	var elbow = entry("LeftLowerArm")
	check_under(elbow.range_max_degrees.z - elbow.range_min_degrees.z, 21, "the elbow's play")
	await undo()
	await undo()
	check(find("ActiveRagdoll").profile == null, "undo takes both back")


func test_saving_changes_no_byte_and_an_edit_few():
	await open_character()
	await click_at(seen(Vector3(0, 1.33, 0.1)))
	await drag_handle("Chest X size", Vector3(0.03, 0, 0))
	var first = await save()
	check("format_version = 1" in first, "the profile has a format version")
	await reopen()
	await select(find("ActiveRagdoll"))
	for page in [
		"Collisions", "Ranges", "Zones", "Touches", "Motion", "Face", "Reactions", "Parts"
	]:
		await turn_to(page)
		await seconds(0.5)
		check_equal(await save(), first, "the scene, saved again from the page %s" % page)
	check("_edit_lock_" not in first, "the lock that hides the move gizmo is not saved")
	await look_from(Vector3(0, 1.3, 1.3), Vector3(0, 1.1, 0))
	await click_at(seen(Vector3(0, 1.33, 0.1)))
	await drag_handle("Chest X size", Vector3(0.03, 0, 0))
	var lines = Array((await save()).split("\n")).filter(func(line): return line not in first)
	check_equal(lines.filter(func(line): return line != "").size(), 1, "the lines changed")


func test_a_reimport_keeps_the_edits_that_apply_and_names_the_others():
	await open_character()
	await click_at(seen(FOREARM))
	await drag_handle("LeftLowerArm X size", Vector3(-0.04, 0, 0))
	var size = entry("LeftLowerArm").hull_scale
	var end = handle("LeftLowerArm X size")
	find("ActiveRagdoll").profile.get_part("Head").bone = "Head"
	find("ActiveRagdoll").profile.get_part("LeftFoot").bone = "LeftFoot"
	await save()
	var change = func(skeleton):
		skeleton.set_bone_name(skeleton.find_bone("LeftFoot"), "Bone_27")
		skeleton.set_bone_parent(skeleton.add_bone("Tail"), skeleton.find_bone("Hips"))
	await import_model(change)
	await select(find("ActiveRagdoll"))
	await click_cell("PartTable", "LeftLowerArm", 0)
	check(find("Skeleton3D").find_bone("Tail") >= 0, "the scene has the new skeleton")
	check_equal(entry("LeftLowerArm").hull_scale, size, "the forearm's size")
	check_under(handle("LeftLowerArm X size").distance_to(end), 0.002, "how far its handle moved")
	var message = control("Message").text
	check('"LeftFoot"' in message and "Head" not in message, "only the lost bone is in: " + message)
	var foot = row_of("PartTable", "LeftFoot")
	check(foot.get_icon(0) != null, "the guess is marked as doubtful")
	check_equal(foot.get_text(1).split(",")[foot.get_range(1)], "Bone_27", "the guess")
	for step in 2:
		await click_cell("PartTable", "LeftFoot", 1)
		await seconds(0.5)
	await keys("Down")
	await keys("Return")
	check(entry("LeftFoot").bone != "LeftFoot", "another bone can be chosen")
	await import_model()
	# Godot gives the old skeleton the new skin for a moment, and says so.
	check_equal(logged.take().filter(func(line): return "Skin bind" not in line), [], "the log")
