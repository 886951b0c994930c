extends TestCase
## The demo's living room, played with the keyboard, and models that are dropped onto its window.

var _home
var _companion


func _open():
	_home = load("res://demo/home.tscn").instantiate()
	add_child(_home)
	_companion = _home.get_node("Companion")


func _key(key, is_pressed):
	var event = InputEventKey.new()
	event.physical_keycode = key
	event.keycode = key
	event.pressed = is_pressed
	Input.parse_input_event(event)


func _press(key, seconds = 0.05):
	_key(key, true)
	await during(seconds)
	_key(key, false)
	await during(0.05)


func _until(condition, seconds, what):
	for moment in int(seconds * 10):
		if condition.call():
			break
		await during(0.1)
	snap(_companion.global_position + Vector3.UP, 1.3)
	return check(
		condition.call(),
		"%s, and its stage is %s" % [what, DemoCompanion.Stage.keys()[_companion.stage]]
	)


func _until_stage(stage, seconds):
	return await _until(
		func(): return _companion.stage == stage, seconds, DemoCompanion.Stage.keys()[stage]
	)


func _drop(path):
	get_window().files_dropped.emit(PackedStringArray([path]))
	await during(0.1)
	return _home.get_node("Notice").text


func test_the_companion_greets_brings_a_mug_is_led_to_the_sofa_and_is_hugged():
	_open()
	var body = _home.get_node("Player").body
	var touches = record(_companion.toucher.contact_made)
	var hugs = record(_companion.detector.hug_ended)
	await _until_stage(DemoCompanion.Stage.GREETING, 12)
	await during(0.6)
	await _press(KEY_F)
	await _until(func(): return [&"handshake"] in touches, 4, "it shakes hands")
	await _until_stage(DemoCompanion.Stage.OFFERING, 25)
	await during(1.5)
	await _press(KEY_F)
	await _until(func(): return body.get_held("RightHand") is DemoMug, 4, "the mug is taken")
	await _until_stage(DemoCompanion.Stage.WAITING, 6)
	await _press(KEY_F)
	await _until_stage(DemoCompanion.Stage.LED, 4)
	await _press(KEY_D, 0.55)
	_key(KEY_W, true)
	await _until_stage(DemoCompanion.Stage.SETTLING, 8)
	_key(KEY_W, false)
	await _until_stage(DemoCompanion.Stage.SEATED, 15)
	var hips = _companion.ragdoll.get_part_transform("Hips").origin
	check(hips.y > 0.48 and hips.y < 0.68 and hips.z < -2.45, "it sits on the sofa, at %s" % hips)
	await during(1.0)
	await _press(KEY_H)
	await _until(_companion.detector.is_hugging, 7, "it is hugged")
	await during(1.5)
	snap(hips + Vector3.UP * 0.4, 1.0)
	await _until(func(): return hugs.size() == 1, 6, "the hug ends")
	await during(3.0)
	await _press(KEY_S, 3.0)
	await _until_stage(DemoCompanion.Stage.WAITING, 5)
	await during(4.0)
	check_equal(_companion.ragdoll.get_state(), &"standing", "its state once it has got up")


func test_a_player_who_does_nothing_is_still_welcomed_and_can_hug():
	_open()
	var falls = record(_companion.ragdoll.fell)
	var mug = _home.get_node("Mug")
	var place = mug.position
	await _until_stage(DemoCompanion.Stage.WAITING, 70)
	check_under(mug.position.distance_to(place), 0.05, "how far the mug is from its place")
	await _press(KEY_H)
	await _until(_companion.detector.is_hugging, 7, "it is hugged")
	check_equal(falls, [], "its falls")


func test_a_dropped_model_walks_in_and_is_hugged():
	for rig in ["readyplayerme", "kaykit_knight", "kenney_soldier", "mesh2motion_female"]:
		var file = rig + ".glb"
		var path = data("rigs/" + file)
		if path.is_empty():
			return
		clear()
		_open()
		if "female" in file:
			DirAccess.copy_absolute(path, "user://Female.VRM")
			path = ProjectSettings.globalize_path("user://Female.VRM")
		await during(0.5)
		check("on its way" in await _drop(path), "%s is taken" % file)
		var is_near = func():
			return _home.guest.position.distance_to(_home.get_node("Player").position) < 1.1
		await _until(is_near, 15, "%s walks up" % file)
		await during(2.5)
		await _press(KEY_H)
		await _until(_home.guest.detector.is_hugging, 8, "%s is hugged" % file)
		await during(1.0)
		snap(_home.guest.position + Vector3.UP, 1.2)
	DirAccess.remove_absolute("user://Female.VRM")


func test_a_file_that_will_not_do_says_why():
	_open()
	var document = GLTFDocument.new()
	var state = GLTFState.new()
	document.append_from_scene(_home.get_node("Mug"), state)
	document.write_to_filesystem(state, "user://mug.glb")
	FileAccess.open("user://cut.glb", FileAccess.WRITE).store_string("glTF, and no more")
	var reasons = {
		"user://notes.txt": "Only .glb",
		"user://cut.glb": "damaged",
		"user://mug.glb": "no skeleton"
	}
	if data("rigs/khronos_fox.glb"):
		reasons[data("rigs/khronos_fox.glb")] = "upright person"
	for path in reasons:
		var said = await _drop(path)
		check(path.get_file() in said and reasons[path] in said, "the reason is in: " + said)
		check_equal(_home.guest, null, "the guest")
	# Godot reports a damaged file too, and Embrace a rig that is no humanoid.
	check(logged.take().all(func(line): return "SCRIPT" not in line), "no script fails")
