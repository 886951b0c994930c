extends "../editor_case.gd"
## Simulating in the viewport, zones, and touches.

const COPY = "res://embrace_content/touch_shoulder.touch.json"


func add_partner(root):
	var partner = load(Model.PATH).instantiate(PackedScene.GEN_EDIT_STATE_INSTANCE)
	partner.name = "Friend"
	partner.position.z = 0.7
	partner.rotation.y = PI
	root.add_child(partner)


func verdict_with(words):
	var has_come = await until(func(): return words in control("Verdict").text)
	check(has_come, '"%s" is in: %s' % [words, control("Verdict").text])


func scrub(share):
	var slider = control("Time").get_global_rect()
	await click_at(slider.position + slider.size * Vector2(share, 0.5))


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
	check(FileAccess.file_exists("res://own.zones.json"), "the file is saved")

	await open_character()
	await turn_to("Zones")
	await click("Import")
	control("ImportDialog").get_line_edit().grab_focus()
	await type_in("own.zones.json")
	check_equal(find("TouchZone").direction, direction, "the imported zone's direction")
	await undo()
	check(find("TouchZone") == null, "an import is undone")


func test_a_touch_is_previewed_on_a_partner_or_refused():
	await open_character(add_partner)
	await make_huggable(scene().get_node("Friend"))
	await select(find("ActiveRagdoll"))
	await turn_to("Touches")
	await choose("Clip", "Stand")
	await choose("Touch", "pat_head")
	control("Distance").value = 1.5
	await verdict_with("Refused as too_far")
	control("Distance").value = 0.75
	await choose("Partner", "Friend")
	await verdict_with("It lands")
	var head = (await drawn("Head", scene().get_node("Friend").find_child("Skeleton3D"))).origin
	var misses = []
	for hand in ["LeftHand", "RightHand"]:
		misses.append((await drawn(hand)).origin.distance_to(head))
	check_under(misses.min(), 0.35, "how far the nearer wrist is from the head")
	await scrub(0.0)
	for hand in ["LeftHand", "RightHand"]:
		check_under((await drawn(hand)).origin.y, 1.0, "the height of a hand at the start")
	scene().get_node("Friend").free()
	await seconds(0.5)
	check_equal(control("Partner").text, "A copy", "the partner, once that is deleted")


func test_a_touch_is_edited_saved_and_reloaded():
	await open_character()
	await turn_to("Touches")
	await choose("Touch", "touch_shoulder")
	var field = control("key_zone")
	var shipped = field.text
	control("KeyList").ensure_control_visible(field)
	await frames()
	await click("key_zone")
	await type_in("nowhere")
	await verdict_with("nowhere")
	await click_at(seen(Vector3(0.9, 0.9, 0)))
	await undo()
	check_equal(field.text, shipped, "the zone after an undo")
	await select(find("ActiveRagdoll"))
	await click("key_zone")
	await type_in("chest")
	await click("Save")
	var text = FileAccess.get_file_as_string(COPY)
	check('"chest"' in text, "a shipped touch is saved as the project's own")
	var file = FileAccess.open(COPY, FileAccess.WRITE)
	file.store_string(text.replace('"chest"', '"forearm"'))
	file.close()
	check(await until(func(): return field.text == "forearm"), "a change on disk is reloaded")
	DirAccess.remove_absolute(COPY)


func test_an_unsaved_edit_of_a_touch_survives_a_rebuild_of_the_library():
	await open_character()
	await turn_to("Touches")
	await choose("Touch", "touch_arm")
	control("KeyList").ensure_control_visible(control("key_zone"))
	await frames()
	await click("key_zone")
	await type_in("chest")
	await rebuild_library()
	await select(find("ActiveRagdoll"))
	await turn_to("Touches")
	await choose("Touch", "touch_arm")
	check_equal(control("key_zone").text, "chest", "the zone")
