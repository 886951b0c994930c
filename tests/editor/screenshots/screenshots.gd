extends "../editor_case.gd"
## Takes the manual's screenshots. Start it with `cargo xtask screenshots`.

var _theme


func test_dark():
	await _tour("dark", "Default")
	var options = ["--audio-driver", "Dummy", "--rendering-method", "gl_compatibility"]
	run_game("res://editor/debug_picture.gd", [_path("debug_view")], options)


func test_light():
	await _tour("light", "Light")


func _path(named):
	return strip_path.get_base_dir().path_join(named + ".webp")


func _shoot(tool):
	await point_at(Vector2(5, 990))
	RenderingServer.force_draw()
	var image = get_window().get_texture().get_image()
	check_equal(image.save_webp(_path("%s_%s" % [tool, _theme]), true, 0.8), OK, "the save")


func _furnish(root):
	var mug = MeshInstance3D.new()
	mug.name = "Torch"
	mug.mesh = CylinderMesh.new()
	mug.mesh.top_radius = 0.018
	mug.mesh.bottom_radius = 0.018
	mug.mesh.height = 0.22
	mug.position = Vector3(-6, 1, 0)
	mug.rotation.z = PI / 2
	var marker = GripMarker.new()
	marker.position = Vector3(-6, 1.018, 0)
	root.add_child(mug)
	root.add_child(marker, true)


func _tour(theme, preset):
	_theme = theme
	scene_path = "res://work/room.tscn"
	EditorInterface.get_editor_settings().set_setting("interface/theme/color_preset", preset)
	await seconds(1.0)
	EditorInterface.get_resource_filesystem().scan()
	await seconds(3.0)
	if not ResourceLoader.exists(Model.PATH):
		await import_model(func(_skeleton): pass, load("res://characters/styles/companion.tres"))
	await open_character(_furnish)
	await look_from(Vector3(0.65, 1.5, 0.75), Vector3(0.25, 1.25, 0))
	await click_cell("PartTable", "LeftLowerArm", 0)
	await drag_handle("LeftLowerArm Z size", Vector3(0, 0, 0.01))
	await _shoot("parts")
	await click_cell("PartTable", "LeftUpperArm", 0)
	await click("Limits")
	await turn_to("Ranges")
	await _shoot("ranges")
	await click("Size")
	await turn_to("Collisions")
	await choose("Clip", "Stand")
	await look_from(Vector3(1.0, 1.2, 1.3), Vector3(0, 0.85, 0))
	await click("Simulate")
	await seconds(2.0)
	var hand = (await drawn("LeftHand")).origin + Vector3(0, -0.05, 0)
	var keep = func():
		await seconds(0.4)
		RenderingServer.force_draw()
		get_window().get_texture().get_image().save_webp(_path("simulate_" + theme), true, 0.8)
	await drag(seen(hand), seen(hand + Vector3(0.4, 0.35, 0)), keep)
	await click("Simulate")
	await turn_to("Zones")
	await look_from(Vector3(0.3, 1.45, 0.8), Vector3(0, 1.3, 0))
	await click("Place zone")
	await click_at(seen(Vector3(0.08, 1.12, 0.08)))
	await enter("ZoneName", "pocket")
	await _shoot("zones")
	await turn_to("Reactions")
	await choose("ReactionZone", "cheek")
	await _shoot("reactions")
	await turn_to("Face")
	await click("Focus")
	await slide("Try pleased", 0.9)
	await seconds(2.0)
	await _shoot("face")
	await slide("Try pleased", 0.0)
	await turn_to("Motion")
	await choose("Motions", "Hug")
	await look_from(Vector3(1.3, 1.5, 0.9), Vector3(0, 1.2, 0.15))
	await verdict_with("The hug starts", "MotionVerdict")
	await _shoot("motion")
	await turn_to("Touches")
	await choose("Touch", "touch_shoulder")
	await name_with("Duplicate", "reassure")
	await look_from(Vector3(1.6, 1.3, 0.7), Vector3(0, 0.95, 0.35))
	await until(func(): return "lands" in control("Verdict").text)
	await seconds(1.0)
	await _shoot("touches")
	await click("Delete")
	await choose("Touch", "touch_shoulder")
	var screen = CSGBox3D.new()
	screen.name = "Counter"
	screen.use_collision = true
	screen.size = Vector3(5, 1.5, 0.1)
	screen.position = Vector3(0, 0.75, 0.5)
	scene().add_child(screen)
	await enter("Distance", "0.95")
	await look_from(Vector3(1.9, 1.9, -0.9), Vector3(0, 1.0, 0.4))
	await verdict_with("Refused")
	await _shoot("refusal")
	screen.free()
	await enter("Distance", "0.75")
	await turn_to("Parts")
	await select(find("GripMarker"))
	await look_from(Vector3(-5.85, 1.08, -0.17), Vector3(-6, 1, 0))
	await _shoot("grips")
