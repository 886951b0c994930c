extends TouchCase
## Touches with the player.

var _visitor


func _meet(distance = 0.7):
	await alone()
	_visitor = Visitor.new(self, Vector3(0, 0, distance)).enter()
	await during(0.3)


func test_a_hug_starts_before_the_first_tick_and_lands_on_the_back():
	Scenery.ground(self)
	actor = Actor.mannequin(self)
	var visitor = Visitor.new(self, Vector3(0, 0, 0.4)).enter()
	visitor.closure = HugMotion.OPEN
	visitor.pose()
	landed = record(actor.touch.contact_made)
	finished = record(actor.touch.finished)
	await land("hug", visitor.body)
	snap()
	for hand in Visitor.HANDS:
		check_over(actor.at(hand).z - visitor.at("Chest").z, 0.03, hand + " behind the chest")
	check_equal(visitor.origin.transform, Transform3D(), "the origin")


func test_zones_are_touched_on_the_default_body_and_on_an_avatar():
	for has_avatar in [false, true]:
		for case in [
			["touch_shoulder", "shoulder"],
			["touch_cheek", "cheek"],
			["pat_back", "shoulder_blade"],
			["touch_knee", "knee"],
			["pat_head", "head_top"]
		]:
			await _meet()
			if has_avatar:
				_visitor.body.skeleton = Mannequin.new()
				_visitor.origin.add_child(_visitor.body.skeleton)
				await during(0.2)
			await land(case[0], _visitor.body)
			snap(Vector3(0, 1, 0.5), 1.2)
			check_under(
				distance_to_zone(_visitor.body, case[1]), 0.1, "the wrist from the " + case[1]
			)


func test_the_players_hand_is_felt_on_a_zone():
	await _meet(0.55)
	var touched = record(actor.touch.touched)
	for zone in [["chest", ""], ["upper_arm", "left"]]:
		var place = actor.touch.get_zone_transform(zone[0], zone[1])
		await _visitor.reach(1, place * (Vector3.BACK * 0.2), 0.6)
		await _visitor.reach(1, place.origin, 0.6)
		await during(0.5)
		await _visitor.reach(1, place * (Vector3.BACK * 0.2), 0.4)
	check_equal(
		touched, [[&"chest", &"", _visitor.body], [&"upper_arm", &"left", _visitor.body]], "touched"
	)


func test_an_offered_hand_waits_for_the_players():
	for is_taken in [true, false]:
		await _meet(0.8)
		check(actor.touch.start("handshake", _visitor.body), "it starts")
		await during(1.8)
		check_equal(landed, [], "contact before the player reaches")
		if is_taken:
			await _visitor.reach(1, actor.at("RightHand") + Vector3(0.08, 0.02, 0.1), 0.6)
		await until(finished)
		check_equal(
			[landed.size(), finished[0][1]],
			[1, &"completed"] if is_taken else [0, &"blocked"],
			"the end"
		)


func _click(menu, id):
	var camera = get_viewport().get_camera_3d()
	for pressed in [true, false]:
		var event = InputEventMouseButton.new()
		event.button_index = MOUSE_BUTTON_LEFT
		event.pressed = pressed
		event.position = camera.unproject_position(menu.get_item_position(id))
		get_viewport().push_input(event, true)
	await ticks(15)


func _menu():
	var menu = load("res://addons/embrace/scenes/gesture_menu.tscn").instantiate()
	menu.toucher = actor.touch
	menu.target = _visitor.body
	menu.transform = Transform3D(Basis(), Vector3(0, 1.4, -0.6))
	add_child(menu)
	await ticks(2)
	return menu


func test_the_menu_starts_stops_and_dims_gestures_with_the_mouse():
	await _meet()
	_visitor.camera.make_current()
	var menu = await _menu()
	var chosen = record(menu.chosen)
	menu.add_entry(&"wave", "Wave", "Mine")
	await ticks(2)
	await _click(menu, &"Touch")
	await _click(menu, &"touch_shoulder")
	check_equal(actor.touch.get_current_touch(), &"touch_shoulder", "what is running")
	await _click(menu, &"touch_shoulder")
	check_equal(actor.touch.get_current_touch(), &"", "what is running after a second click")
	await _visitor.move(Vector3(0, 0, 1.6), HugMotion.HANGING, 1.5)
	check("too far" in menu.get_reason(&"touch_arm"), "a refused gesture has its reason")
	snap(menu.position, 0.5)
	await _click(menu, &"touch_arm")
	await _click(menu, &"Mine")
	await _click(menu, &"wave")
	check_equal(chosen, [[&"touch_shoulder"], [&"touch_shoulder"], [&"wave"]], "chosen")


func test_the_menu_follows_a_vr_pointer():
	await _meet()
	var menu = await _menu()
	menu.pointer = _visitor.controllers[1]
	for id in [&"Comfort", &"pat_head"]:
		var from = Vector3(0.4, 1.2, 0.6)
		_visitor.headset.move_hand(
			1, Transform3D(Basis.looking_at(menu.get_item_position(id) - from), from)
		)
		for pressed in [false, true, false]:
			_visitor.headset.controller(1).set_input(&"trigger_click", pressed)
			await ticks(3)
	check_equal(actor.touch.get_current_touch(), &"pat_head", "what is running")
