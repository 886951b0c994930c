extends TestCase
## The demo's scenes, played with the keyboard.


func _press(key, seconds):
	for pressed in [true, false]:
		var event = InputEventKey.new()
		event.physical_keycode = key
		event.keycode = key
		event.pressed = pressed
		Input.parse_input_event(event)
		await during(seconds if pressed else 0.05)


func test_the_course_is_walked_up_its_steps():
	var course = load("res://demo/course.tscn").instantiate()
	add_child(course)
	var player = course.get_node("Player")
	await during(0.5)
	snap(Vector3(0, 0.5, -3), 5.0)
	snap(Vector3(0, 1, -1), 1.5)
	await _press(KEY_A, 1.3)
	await _press(KEY_W, 1.8)
	await _press(KEY_A, 0.45)
	await _press(KEY_W, 1.8)
	check_under(
		player.position.distance_to(Vector3(-3.5, 1, -7.2)), 0.2, "its offset from the terrace"
	)
	check_equal(player.body.skeleton, player.get_node("Avatar"), "the avatar")
	check_between(
		course.get_node("LiftCargo").position.y - course.get_node("Lift").position.y,
		0.15,
		0.18,
		"cargo"
	)


func test_a_character_is_hit_by_a_ball_and_shoved_over_and_gets_up():
	var scene = load("res://demo/balance.tscn").instantiate()
	add_child(scene)
	var ragdoll = scene.get_node("Character/Figure/ActiveRagdoll")
	var head = func(): return ragdoll.get_part_transform("Head").origin
	await during(1.0)
	var contacts = record(ragdoll.contact_started)
	await _press(KEY_B, 0.1)
	await during(4.0)
	check(contacts.any(func(contact): return contact[1] is RigidBody3D), "the ball hits it")
	await _press(KEY_P, 0.1)
	var lowest = INF
	for moment in 12:
		snap(head.call().slide(Vector3.UP) + Vector3.UP * 0.8, 1.3)
		await during(0.7)
		lowest = minf(lowest, head.call().y)
	await during(4.0)
	check_under(lowest, 1.0, "the head's least height")
	check_over(head.call().y, 1.4, "the head's height afterward")


func test_the_gallery_tours_every_touch_and_fetches_the_vase():
	var scene = load("res://demo/gallery.tscn").instantiate()
	add_child(scene)
	var toucher = scene.get_node("%Toucher")
	var landed = {}
	toucher.contact_made.connect(func(touch): landed[touch] = true)
	var finished = record(toucher.finished)
	for second in 300:
		await during(1.0)
		if finished and finished[-1][0] == toucher.get_touches()[-1]:
			break
	var missing = Array(toucher.get_touches()).filter(func(touch): return touch not in landed)
	check_equal(missing, [], "the touches that made no contact")
	scene.get_node("Menu").open_family("Comfort")
	scene.get_node("Menu").choose(&"fetch")
	await during(14.0)
	snap(Vector3(0, 1.2, -1.8), 1.6)
	check_equal(toucher.get_held(), scene.get_node("Vase"), "what it holds")


func test_each_character_of_the_hub_answers_by_its_temperament():
	for name in ["Reserved", "Warm", "Aloof"]:
		clear()
		var hub = load("res://demo/hub.tscn").instantiate()
		add_child(hub)
		var host = hub.get_node("Hosts/" + name)
		hub.get_node("Player").global_position = host.to_global(Vector3(0, 0, 1.3))
		var hugged_back = record(host.find_child("TouchInteraction").contact_made)
		var declined = record(host.detector.hug_declined)
		await during(1.0)
		await _press(KEY_H, 0.1)
		var fullest = 0.0
		for moment in 6:
			await during(0.8)
			snap(host.position + Vector3.UP, 1.1)
			fullest = maxf(fullest, host.get_node("%Bar").scale.x)
		var expected = [0, 1] if name == "Aloof" else [1, 0]
		check_equal([hugged_back.size(), declined.size()], expected, name + "'s hugs and refusals")
		check(name == "Aloof" or fullest > 0.15, "%s's bar fills, to %.2f" % [name, fullest])


func test_each_doorway_of_the_hub_leads_to_its_scene_and_tab_leads_back():
	get_tree().change_scene_to_file(DemoPlayer.HUB)
	await during(0.5)
	for index in get_tree().current_scene.get_node("Doorways").get_child_count():
		var doorway = get_tree().current_scene.get_node("Doorways").get_child(index)
		var wanted = doorway.scene
		var before = doorway.global_transform.translated_local(Vector3.BACK * 1.5)
		get_tree().current_scene.get_node("Player").global_transform = before
		await during(0.2)
		await _press(KEY_W, 1.1)
		check_equal(get_tree().current_scene.scene_file_path, wanted, "the scene")
		await _press(KEY_TAB, 0.3)
		check_equal(get_tree().current_scene.scene_file_path, DemoPlayer.HUB, "the scene after Tab")
	get_tree().unload_current_scene()


func test_the_cloth_scene_has_a_hug_in_a_cape_and_a_laid_table():
	var scene = load("res://demo/cloth.tscn").instantiate()
	add_child(scene)
	await during(2.0)
	snap(Vector3(0, 1, -1.4), 1.6)
	await _press(KEY_H, 0.1)
	await during(4.0)
	snap(Vector3(0, 1, -1.4))
	snap(Vector3(1.7, 0.8, -1.4), 0.6)
	check(scene.find_child("HugDetector").is_hugging(), "it is hugged")
	var table = Tailor.bounds(scene.get_node("Tablecloth/EmbraceCloth").get_points())
	check(table.end.y > 0.84 and table.position.y > 0.3, "the tablecloth lies in %s" % table)


func test_the_rope_scenes_character_follows_the_player():
	var scene = load("res://demo/rope.tscn").instantiate()
	add_child(scene)
	await during(1.0)
	snap(Vector3(0, 1.2, -1.2), 1.5)
	for step in 6:
		await _press(KEY_S, 0.25)
		await during(0.4)
	await during(1.5)
	snap(Vector3(0, 1.2, 0), 1.5)
	var hips = scene.find_child("ActiveRagdoll").get_part_transform("Hips").origin
	check(hips.z > -0.3 and hips.y > 0.8, "it has walked to %s" % hips)
	check_over(scene.get_node("Cane").get_points()[-1].y, 1.4, "the cane's height")


func test_the_breakables_scenes_wall_is_struck_and_mends():
	var scene = load("res://demo/breakables.tscn").instantiate()
	add_child(scene)
	var things = scene.get_node("Things").get_children()
	var broken = func(): return things.filter(func(thing): return thing.is_broken())
	await during(1.0)
	snap(Vector3(0, 1, -1.5), 1.4)
	await _press(KEY_B, 0.1)
	await during(1.0)
	snap(Vector3(0, 1, -1.5), 1.4)
	check_equal(broken.call(), [things[0]], "what is broken")
	await during(8.0)
	check_equal(broken.call(), [], "what is broken later")


func test_a_scripted_partner_joins_the_shared_room_and_hugs():
	var scene = load("res://demo/together.tscn").instantiate()
	scene.port = 0
	add_child(scene)
	await during(0.5)
	check(multiplayer.multiplayer_peer is OfflineMultiplayerPeer, "it does not listen unasked")
	scene.get_node("Bar/Partner").pressed.emit()
	var detector = scene.get_node("%HugDetector")
	var ends = record(detector.hug_ended)
	# The partner's process runs in real time.
	var wait = func(_share): OS.delay_msec(11)
	for moment in 60:
		await during(1.0, wait)
		if detector.is_hugging():
			snap(Vector3(0, 1.2, 0), 0.8, scene.get_node("Player/Camera"))
		if ends:
			break
	check_equal(ends.map(func(end): return end[0]), scene.get_node("Others").get_children(), "hugs")
	check_equal(ends.size(), 1, "their number")
