extends "../editor_case.gd"
## Adding the nodes, and what the editor does round them.


func test_one_click_makes_an_instanced_model_huggable():
	await open_scene()
	var plain = await save()
	await make_huggable()
	var names = find("ActiveRagdoll").get_children().map(func(child): return str(child.name))
	check_equal(names, ["TouchInteraction", "HugDetector", "EmbraceFace"], "its children")
	await select(scene().get_child(0))
	check(not control("Make huggable").visible, "it is not offered twice")
	await undo()
	check_equal(await save(), plain, "the scene after an undo")
	await redo()
	await save()
	await reopen()
	check(find("HugDetector") != null, "the nodes are saved")


func test_one_click_gives_an_origin_a_body():
	await open_scene(func(root): root.add_child(XROrigin3D.new(), true))
	await select(find("XROrigin3D"))
	await click("Add physics body")
	var classes = find("XROrigin3D").get_children().map(func(child): return child.get_class())
	var wanted = ["XRCamera3D", "XRController3D", "XRController3D", "PhysicsBody"]
	check_equal(classes, wanted, "the origin's children")
	await undo()
	check_equal(find("XROrigin3D").get_child_count(), 0, "the children after an undo")


func test_scenes_are_switched_and_closed_and_nodes_deleted_in_mid_preview():
	await open_character()
	var other = scene_path.replace(".tscn", "_other.tscn")
	var saved = await save()
	var file = FileAccess.open(other, FileAccess.WRITE)
	file.store_string("[gd_scene format=3]" + saved.substr(saved.find("\n")))
	file.close()
	await click("Simulate")
	EditorInterface.open_scene_from_path(other)
	await seconds(0.3)
	await select(find("ActiveRagdoll"))
	check(not control("Simulate").button_pressed, "a switch stops the simulation")
	await click("Simulate")
	EditorInterface.close_scene()
	await seconds(0.3)
	await select(find("ActiveRagdoll"))
	await turn_to("Touches")
	await until(func(): return control("Verdict").text != "")
	await click("Play")
	await point_at(seen(Vector3.UP))
	find("ActiveRagdoll").free()
	await seconds(0.3)
	check("Select an" in control("Message").text, "the panel lets go of a deleted node")
	await make_huggable()
	await turn_to("Parts")
	await click("Simulate")
	var model = scene().get_child(0)
	scene().remove_child(model)
	await seconds(0.3)
	model.free()
	check("Select an" in control("Message").text, "and of one that has left the scene")


func test_every_class_has_an_icon_and_every_member_has_help():
	var manifest = ConfigFile.new()
	manifest.load(EXTENSION)
	var classes = Surface.classes()
	check_over(classes.size(), 15, "the number of classes")
	for named in classes:
		var icon = EXTENSION.get_base_dir().path_join(manifest.get_value("icons", named, "none"))
		check(ResourceLoader.exists(icon, "Texture2D"), "%s has an icon" % named)
		var text = await _help_page(named)
		var bare = text.find("currently no description")
		check("Description" in text, "%s has a help page" % named)
		check(bare < 0, "there is help for: " + text.substr(maxi(0, bare - 90), 90))


func test_values_and_gizmos_survive_a_rebuild_of_the_library():
	await open_character(func(root): root.add_child(GripMarker.new(), true))
	find("ActiveRagdoll").total_mass = 55.0
	await click_at(seen(FOREARM))
	await drag_handle("LeftLowerArm X size", Vector3(-0.04, 0, 0))
	var size = entry("LeftLowerArm").hull_scale
	var end = handle("LeftLowerArm X size")
	await click("Simulate")

	await rebuild_library()

	check_equal(find("ActiveRagdoll").total_mass, 55.0, "the mass")
	check_equal(entry("LeftLowerArm").hull_scale, size, "the forearm's size")
	check_equal(find("GripMarker").get_gizmos().size(), 1, "the marker's gizmos")
	await click_at(seen(FOREARM))
	check_under(handle("LeftLowerArm X size").distance_to(end), 0.001, "how far its handle moved")
	await drag_handle("LeftLowerArm X size", Vector3(-0.04, 0, 0))
	check_over(entry("LeftLowerArm").hull_scale.x, size.x + 0.1, "the size after another drag")
	await undo()
	await undo()
	check(find("ActiveRagdoll").profile == null, "the history from before the rebuild works")


func test_a_grip_marker_draws_a_hand_in_its_grip():
	await open_scene()
	await look_from(Vector3(2.2, 1.15, 0.2), Vector3(2, 1, 0))
	var empty = await picture()
	var marker = GripMarker.new()
	marker.position = Vector3(2, 1, 0)
	scene().add_child(marker)
	marker.owner = scene()
	check_over(await difference(empty), 0.01, "the share of the view that the hand covers")
	var fist = await picture()
	marker.set("curl", 0.0)
	check_over(await difference(fist), 0.003, "the share that changes as the hand opens")


## The text that F1 shows.
func _help_page(named):
	var scripts = EditorInterface.get_script_editor()
	scripts.goto_help("class_name:" + named)
	await seconds(0.2)
	var page = scripts.find_children(named, "EditorHelp", true, false)[0]
	return page.find_children("*", "RichTextLabel", true, false)[0].get_parsed_text()
