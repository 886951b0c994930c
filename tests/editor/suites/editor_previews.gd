extends "../editor_case.gd"
## Simulating in the viewport, zones, and the previews of motion.


func test_a_simulation_is_never_saved_and_stopping_restores_the_pose():
	await open_character()
	var attachment = BoneAttachment3D.new()
	attachment.bone_name = "Head"
	find("Skeleton3D").add_child(attachment, true)
	attachment.owner = scene()
	await frames()
	var saved = await save()
	var rest = attachment.global_transform
	await click("Limp")
	await click("Simulate")
	check(await until(func(): return attachment.global_position.y < 0.5), "it falls when limp")
	check_equal(await save(), saved, "the scene, saved while it lies")
	await click("Simulate")
	await click("Limp")
	check(attachment.global_transform.is_equal_approx(rest), "the pose is restored")


func test_it_follows_a_clip_and_can_be_pulled_pelted_and_pinned():
	await open_character()
	await choose("Clip", "Stand")
	await click("Simulate")
	await seconds(2.0)
	var hand = (await drawn("LeftHand")).origin
	check_under(hand.y, 1.0, "the height of the hand in the clip")
	var chest = (await drawn("Chest")).origin
	await click("Throw balls")
	await click_at(seen(chest + Vector3(0, 0.1, 0)))
	var least = chest.z
	for frame in 15:
		least = min(least, (await drawn("Chest")).origin.z)
	check_under(least, chest.z - 0.02, "where a ball drives the chest")
	await click("Throw balls")
	await click("Simulate")

	await click_cell("PartTable", "LeftUpperArm", 0)
	await click("Pin the rest")
	await click("Limp")
	await click("Simulate")
	await seconds(1.5)
	hand = (await drawn("LeftHand")).origin
	var measure = func():
		await seconds(1.0)
		check_over((await drawn("LeftHand")).origin.x, hand.x + 0.2, "where the hand is pulled")
		check_under(
			(await drawn("Chest")).origin.distance_to(chest), 0.02, "the pinned chest's move"
		)
	await drag(seen(hand), seen(hand + Vector3(0.4, 0.3, 0)), measure)
	for button in ["Simulate", "Limp", "Pin the rest"]:
		await click(button)


func test_a_zone_is_dragged_mirrored_exported_and_imported():
	await open_character()
	await turn_to("Zones")
	await click("Mirror")
	await click("Place zone")
	await click_at(seen(Vector3(0.07, 1.08, 0.08)))
	var zone = find("TouchZone")
	check_equal(zone.side, TouchZone.SIDE_LEFT, "the side of a zone that is not mirrored")
	await drag(seen(Vector3(0.07, 1.08, 0.08)), seen(FOREARM))
	check_equal(zone.bone, "{s}LowerArm", "its bone after a drag")
	await click("Mirror zone")
	check_equal(zone.side, TouchZone.SIDE_BOTH, "its side once mirrored")
	var direction = zone.direction
	await click("Export")
	await type_in("own.zones.json")
	check(FileAccess.file_exists(CONTENT + "/own.zones.json"), "the file is saved")

	await open_character()
	await turn_to("Zones")
	await click("Import")
	control("ImportDialog").current_dir = CONTENT
	control("ImportDialog").get_line_edit().grab_focus()
	await type_in("own.zones.json")
	check_equal(find("TouchZone").direction, direction, "the imported zone's direction")
	await undo()
	check(find("TouchZone") == null, "an import is undone")
	await clear_content()


func forearm():
	return (await drawn("LeftLowerArm")).origin.lerp((await drawn("LeftHand")).origin, 0.5)


func test_a_dragged_forearm_raises_and_lowers_the_arm_and_the_body_stays():
	await open_character()
	await click("Simulate")
	await seconds(2.0)
	var hips = await drawn("Hips")
	var raised = Vector3(0.55, 1.5, 0)
	var lower = func():
		await seconds(1.5)
		check_under(seen(await forearm()).distance_to(seen(raised)), 25, "the miss in pixels")
		await point_at(seen(Vector3(0.35, 0.7, 0)))
		await seconds(1.5)
		check_under((await forearm()).y, 1.08, "the height of the lowered forearm")
	await drag(seen(await forearm()), seen(raised), lower)
	var now = await drawn("Hips")
	check_under(now.origin.distance_to(hips.origin), 0.06, "how far the hips moved")
	check_under(now.basis.z.angle_to(hips.basis.z), 0.15, "how far they turned")
	await click("Simulate")


func test_the_walk_and_a_hug_are_previewed_also_through_the_players_eyes():
	await open_character()
	await turn_to("Motion")
	await choose("Motions", "Walk")
	await verdict_with("walks up", "MotionVerdict")
	await slide("Time", 0.99)
	check_over((await drawn("Hips")).origin.z, 2.5, "how far it has walked")
	await choose("Motions", "Hug")
	var outside = camera().global_transform
	for height in [1.5, 1.95]:
		await enter("Height", str(height))
		await verdict_with("The hug starts", "MotionVerdict")
		check_over((await drawn("LeftHand")).origin.z, 0.15, "how far forward its hand is")
		await slide("Time", 0.01)
		await click("Player's eyes")
		check_between(
			camera().global_position.y / height, 0.9, 0.97, "the eyes' share of the height"
		)
		check_over(camera().global_basis.z.z, 0.8, "how squarely the camera faces the character")
		await click("Player's eyes")
		await seconds(0.3)
		check_under(camera().global_position.distance_to(outside.origin), 0.01, "the camera's move")
	find("HugDetector").temperament = load("res://addons/embrace/temperaments/aloof.tres")
	await enter("Height", "1.75")
	await verdict_with("declines", "MotionVerdict")
	await choose("Motions", "Idle")
