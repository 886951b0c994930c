extends "../editor_case.gd"
## Making, editing and previewing touches.

const SHIPPED = "res://addons/embrace/content/touches/touch_shoulder.touch.json"


func add_partner(root, distance = 0.7, turn = PI):
	var partner = load(Model.PATH).instantiate(PackedScene.GEN_EDIT_STATE_INSTANCE)
	partner.name = "Friend"
	partner.position.z = distance
	partner.rotation.y = turn
	root.add_child(partner)


func open_pair(build = add_partner):
	await open_character(build)
	await make_huggable(scene().get_node("Friend"))
	await select(find("ActiveRagdoll"))
	await turn_to("Touches")


## What a touch on the scene's Friend comes to in the game.
func play(touch):
	var printed = run_game("res://editor/play_touch.gd", [scene_path, touch])
	return str_to_var(printed.get_slice("Found ", 1).get_slice("\n", 0))


func listed():
	return range(control("Touch").item_count).map(control("Touch").get_item_metadata)


func test_a_new_touch_on_a_new_zone_is_named_saved_and_played():
	var shipped = FileAccess.get_file_as_string(SHIPPED)
	await open_pair(add_partner.bind(0.8, PI))
	await select(scene().get_node("Friend").find_child("ActiveRagdoll"))
	await turn_to("Zones")
	await look_from(Vector3(0, 1.3, 0.25), Vector3(0, 1.2, 0.8))
	await click("Place zone")
	await click_at(seen(Vector3(0.06, 1.22, 0.7)))
	await enter("ZoneName", "old scar")
	check_equal(find("TouchZone").name, &"OldScar", "the zone's node")
	await turn_to("Touches")
	await name_with("New", "touch shoulder")
	check(control("NewDialog").visible, "a name that is taken is not accepted")
	await type_in("Feel scar")
	check_equal(control("key_zone").text, "old_scar", "the new touch's zone")
	await verdict_with("It lands")
	await turn_to("Timing", "Groups")
	await enter("key_hold", "2.5")
	await turn_to("Contact", "Groups")
	await save()
	check_equal(
		DirAccess.get_files_at(CONTENT), PackedStringArray(["feel_scar.touch.json"]), "files"
	)
	check_equal(FileAccess.get_file_as_string(SHIPPED), shipped, "the shipped touch")
	var played = play("feel_scar")
	check_equal(played.zone, "old_scar", "the zone that the game lands on")
	check_between(played.held, 2.4, 2.6, "the seconds for which it holds")
	check_equal(play("touch_shoulder").zone, "shoulder", "the zone of the shipped touch")
	await clear_content()


func test_a_touch_is_duplicated_renamed_and_deleted_and_each_is_undone():
	await open_character()
	await turn_to("Touches")
	await choose("Touch", "pat_back")
	var before = listed()
	check(control("Rename").disabled and control("Delete").disabled, "a shipped touch stays")
	await name_with("Duplicate", "pat_twice")
	await click("Save")
	await name_with("Rename", "thump")
	await click("Save")
	check_equal(DirAccess.get_files_at(CONTENT), PackedStringArray(["thump.touch.json"]), "files")
	var text = FileAccess.get_file_as_string(CONTENT + "/thump.touch.json")
	await click("Delete")
	await click("Save")
	check_equal([listed(), DirAccess.get_files_at(CONTENT).size()], [before, 0], "after deleting")
	await undo()
	await click("Save")
	check_equal(FileAccess.get_file_as_string(CONTENT + "/thump.touch.json"), text, "the file")
	await undo()
	check("pat_twice" in listed() and "thump" not in listed(), "the old name is back")
	await undo()
	check_equal([listed(), control("Touch").text], [before, "pat_back"], "after the last undo")
	await clear_content()


func test_a_shipped_touch_changes_only_once_it_is_overridden():
	var copy = CONTENT.path_join(SHIPPED.get_file())
	await open_character()
	await turn_to("Touches")
	await choose("Touch", "touch_shoulder")
	check(control("key_zone").disabled, "the form is read-only")
	await click("Override")
	await choose("key_zone", "chest")
	await undo()
	check_equal(control("key_zone").text, "shoulder", "the zone after an undo")
	await choose("key_zone", "chest")
	await click("Save")
	var text = FileAccess.get_file_as_string(copy)
	check('"chest"' in text, "the override is saved as the project's own")
	var file = FileAccess.open(copy, FileAccess.WRITE)
	file.store_string(text.replace('"chest"', '"nowhere"'))
	file.close()
	await verdict_with("nowhere")
	await click("Restore shipped")
	await click("Save")
	check_equal(control("key_zone").text, "shoulder", "the zone, restored")
	check(not FileAccess.file_exists(copy), "the override is gone")


func test_add_opens_the_new_contact():
	await open_character()
	await turn_to("Touches")
	await choose("Touch", "touch_shoulder")
	await name_with("Duplicate", "both_shoulders")
	await click("Add")
	check_equal(control("Contacts").text, "Contact 2", "the contact that is open")
	await verdict_with("It lands")
	check("partner steps" not in control("Verdict").text, "the partner stays in place")
	for hand in ["LeftHand", "RightHand"]:
		check_over((await drawn(hand)).origin.y, 1.3, "the height of a hand")
	await choose("key_zone", "waist")
	await choose("Contacts", "Contact 1")
	check_equal(control("key_zone").text, "shoulder", "the first contact's zone")
	await clear_content()


func test_a_touch_is_previewed_on_a_partner_or_refused():
	await open_pair()
	await choose("Clip", "Stand")
	await choose("Touch", "pat_head")
	await enter("Distance", "1.5")
	await verdict_with("Refused as too_far")
	await enter("Distance", "0.75")
	await choose("Partner", "Friend")
	await verdict_with("It lands")
	var head = (await drawn("Head", scene().get_node("Friend").find_child("Skeleton3D"))).origin
	var misses = []
	for hand in ["LeftHand", "RightHand"]:
		misses.append((await drawn(hand)).origin.distance_to(head))
	check_under(misses.min(), 0.35, "how far the nearer wrist is from the head")
	await slide("Time", 0.0)
	for hand in ["LeftHand", "RightHand"]:
		check_under((await drawn(hand)).origin.y, 1.0, "the height of a hand at the start")
	scene().get_node("Friend").free()
	await seconds(0.5)
	check_equal(control("Partner").text, "A copy", "the partner, once that is deleted")


func test_a_collider_in_the_way_is_named_and_drawn():
	var add_screen = func(root):
		var screen = CSGBox3D.new()
		screen.name = "Screen"
		screen.use_collision = true
		screen.size = Vector3(6, 2.4, 0.06)
		screen.position = Vector3(0, 1.2, 0.45)
		root.add_child(screen)
	await open_character(add_screen)
	await turn_to("Touches")
	await choose("Touch", "touch_shoulder")
	await verdict_with('"Screen" is in the way')
	await look_from(Vector3(2, 1.3, -1.5), Vector3(0, 1.1, 0))
	var image = await picture()
	var red = 0
	for y in image.get_height():
		for x in range(0, image.get_width(), 2):
			var pixel = image.get_pixel(x, y)
			red += int(pixel.r > 0.8 and pixel.g < 0.4 and pixel.b < 0.4)
	check_over(red, 200, "the red pixels")


func test_the_preview_agrees_with_the_game_on_a_partner_who_faces_away():
	await open_pair(add_partner.bind(0.9, 0.0))
	await choose("Partner", "Friend")
	await choose("Touch", "touch_shoulder")
	await name_with("Duplicate", "touch_chest")
	await choose("key_zone", "chest")
	await verdict_with("It lands")
	await slide("Time", 0.999)
	var skeletons = scene().find_children("*", "Skeleton3D", true, false)
	var previewed = []
	for skeleton in skeletons:
		previewed.append((await drawn("Hips", skeleton)).origin)
	await save()
	var played = play("touch_chest")
	note("the hips end at %s, and in the game at %s" % [previewed, played.hips])
	for body in 2:
		check_under(played.hips[body].distance_to(previewed[body]), 0.08, "the disagreement")
	check_under(played.hips[1].slide(Vector3.UP).distance_to(Vector3(0, 0, 0.9)), 0.1, "her move")
	await clear_content()


func test_an_unsaved_touch_survives_a_rebuild_of_the_library():
	await open_character()
	await turn_to("Touches")
	await name_with("New", "unsaved")
	await choose("key_zone", "chest")
	await rebuild_library()
	await select(find("ActiveRagdoll"))
	await turn_to("Touches")
	await choose("Touch", "unsaved")
	check_equal(control("key_zone").text, "chest", "the zone")
	await clear_content()


func test_the_gesture_menu_shows_and_warns_without_a_toucher():
	await open_character()
	await look_from(Vector3(2, 1.1, 0.6), Vector3(2, 1.1, 0))
	var empty = await picture()
	var menu = load("res://addons/embrace/scenes/gesture_menu.tscn").instantiate()
	menu.position = Vector3(2, 1, 0)
	scene().add_child(menu)
	menu.owner = scene()
	await seconds(0.3)
	check_over(await difference(empty), 0.01, "the share of the view that the menu covers")
	check("toucher" in menu._get_configuration_warnings()[0], "it warns")
	menu.toucher = find("TouchInteraction")
	await seconds(0.3)
	check(menu._get_configuration_warnings().is_empty(), "it is content with a toucher")
	check("Label3D" not in await save(), "what it draws is not saved")
