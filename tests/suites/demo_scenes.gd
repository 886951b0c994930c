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
