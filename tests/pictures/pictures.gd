extends SceneTree
## Takes the manual's pictures of the demo. Start it with `cargo xtask screenshots`.
## After `--` come the folder, and optionally the only scenes to take.

const SCENES = [
	"faces", "home", "hug", "hub", "gallery", "balance", "course", "cloth", "rope", "breakables"
]
const SIZE = Vector2i(880, 520)
const STYLES = ["companion", "stout", "tall", "short"]

var _scene
var _photographer


func _initialize():
	var arguments = OS.get_cmdline_user_args()
	DirAccess.make_dir_recursive_absolute(arguments[0])
	for title in arguments.slice(1) if arguments.size() > 1 else SCENES + ["together"]:
		_scene = load("res://demo/%s.tscn" % ("room" if title == "faces" else title)).instantiate()
		_photographer = Photographer.new()
		_scene.add_child(_photographer)
		root.add_child(_scene)
		await _wait(1.2)
		await call("_take_" + title)
		await process_frame
		_scene.free()
	quit()


func _wait(seconds):
	for tick in int(seconds * Engine.physics_ticks_per_second):
		await physics_frame


func _until(condition):
	for moment in 400:
		if not condition.call():
			await _wait(0.1)


func _set_key(key, is_pressed):
	var event = InputEventKey.new()
	event.physical_keycode = key
	event.keycode = key
	event.pressed = is_pressed
	Input.parse_input_event(event)


func _press(key, seconds = 0.05):
	for is_pressed in [true, false]:
		_set_key(key, is_pressed)
		await _wait(seconds if is_pressed else 0.05)


func _picture(from, to, field_of_view, size = SIZE):
	_photographer.picture_size = size
	_photographer.field_of_view = field_of_view
	_photographer.position = to
	_photographer.viewpoints.assign([from - to])
	# Shadows are only there from the second frame.
	_photographer.shoot()
	return _photographer.shoot()[0]


func _save(image, title):
	image.save_webp(OS.get_cmdline_user_args()[0].path_join(title + ".webp"), true, 0.85)


func _shoot(title, from, to, field_of_view = 45.0):
	_save(_picture(from, to, field_of_view), title)


func _player():
	return _scene.get_node("Player")


## From the side of the player and a character.
func _shoot_pair(title, character, distance = 2.0, height = 1.25):
	var ends = [_player().body.get_part_transform("Chest").origin, character.global_position]
	var middle = ((ends[0] + ends[1]) / 2.0).slide(Vector3.UP) + Vector3.UP * height
	var way = (ends[1] - ends[0]).slide(Vector3.UP).normalized()
	_shoot(
		title, middle + (way.cross(Vector3.UP) - 0.4 * way + Vector3.UP * 0.12) * distance, middle
	)


## Each from 30 cm.
func _take_faces():
	var strip = Image.create(STYLES.size() * 300, 360, false, Image.FORMAT_RGB8)
	for index in STYLES.size():
		var figure = Figure.new()
		var face = EmbraceFace.new()
		figure.style = load("res://characters/styles/%s.tres" % STYLES[index])
		figure.add_child(ActiveRagdoll.new())
		figure.get_child(0).add_child(face)
		face.blink = false
		face.look_target = Node3D.new()
		face.look_target.position = Vector3(0.05 * index - 0.08, 1.63, 0.41)
		_scene.add_child(face.look_target)
		_scene.add_child(figure)
		for moment in 20:
			face.express(&"pleased", [1.0, 0.8, 0.3, 0.0][index])
			await _wait(0.1)
		var image = _picture(
			face.look_target.position, Vector3(0, 1.61, 0), 55.0, Vector2i(300, 360)
		)
		image.convert(Image.FORMAT_RGB8)
		strip.blit_rect(image, Rect2i(0, 0, 300, 360), Vector2i(300 * index, 0))
		figure.free()
	_save(strip, "faces")


func _take_home():
	var companion = _scene.get_node("Companion")
	var is_at = func(stage): return companion.stage == DemoCompanion.Stage[stage]
	await _wait(2.2)
	_shoot("home", Vector3(1.3, 1.55, 1.9), Vector3(-0.6, 1.15, -2.0), 55.0)
	await _until(is_at.bind("GREETING"))
	await _wait(0.6)
	await _press(KEY_F)
	await _wait(1.6)
	_shoot_pair("handshake", companion)
	await _until(is_at.bind("OFFERING"))
	await _wait(1.8)
	_shoot_pair("mug", companion)
	await _press(KEY_F)
	await _until(is_at.bind("WAITING"))
	await _press(KEY_F)
	await _until(is_at.bind("LED"))
	await _press(KEY_D, 0.55)
	await _press(KEY_W, 2.2)
	var here = companion.global_position
	_shoot("walking", here + Vector3(-1.7, 1.4, -1.9), here + Vector3(0.3, 1.0, -0.2), 50.0)
	await _press(KEY_W, 0.9)
	await _until(is_at.bind("SEATED"))
	await _wait(1.0)
	_shoot("sofa", Vector3(-1.4, 1.3, -0.3), Vector3(-0.1, 1.0, -2.6))
	await _press(KEY_H)
	await _until(companion.detector.is_hugging)
	await _wait(1.5)
	_shoot("seated_hug", Vector3(1.5, 1.3, -1.2), Vector3(-0.1, 0.9, -2.5))


func _take_hug():
	var detector = _scene.get_node("%HugDetector")
	detector.invite()
	await _wait(1.6)
	_shoot("invitation", Vector3(1.3, 1.5, 0.9), Vector3(0, 1.15, -1.2))
	await _press(KEY_H)
	await _until(detector.is_hugging)
	await _wait(1.8)
	_shoot("hug", Vector3(1.15, 1.6, -0.35), Vector3(0, 1.35, -1.4))


func _take_hub():
	_shoot("courtyard", Vector3(0.5, 1.7, 0.4), Vector3(0, 1.25, -3), 55.0)


func _take_gallery():
	var toucher = _scene.get_node("%Toucher")
	_scene.get_node("Menu").choose(&"touch_shoulder")
	await _until(func(): return toucher.get_current_touch() == &"touch_shoulder")
	await toucher.contact_made
	_shoot("touch", Vector3(0.1, 1.5, -0.3), Vector3(0.1, 1.35, -2.1), 55.0)


func _take_balance():
	await _press(KEY_P)
	await _wait(0.22)
	_shoot("balance", Vector3(-2.2, 1.4, 0.6), Vector3(0.4, 1.0, -1.8), 50.0)
	await _wait(4.2)
	_shoot("getting_up", Vector3(-2.2, 1.4, -0.4), Vector3(0.2, 0.6, -2.6))


func _take_course():
	_shoot("course", Vector3(3.2, 2.4, 2.8), Vector3(-0.5, 0.8, -4), 55.0)


func _take_cloth():
	await _wait(1.5)
	_shoot("cloth", Vector3(2.9, 1.6, -3.1), Vector3(-0.2, 1.05, -1.3), 50.0)


func _take_rope():
	await _press(KEY_S, 0.35)
	await _wait(0.5)
	_shoot("rope", Vector3(-2.9, 1.6, 1.6), Vector3(0.2, 1.25, -1.1), 52.0)


func _take_breakables():
	await _press(KEY_B)
	_scene.get_node("Things/Wall").hit(Vector3(0.7, 1.4, -1.83), Vector3(0, 0, 5))
	await _wait(0.16)
	_shoot("breakables", Vector3(1.3, 1.5, 0.9), Vector3(-0.3, 1.1, -1.7), 50.0)


## The second player is a copy that is given the first one's poses, turned round to face them.
func _take_together():
	var copy = PhysicsBody.new()
	copy.is_remote = true
	_scene.add_child(copy)
	_player().transform = Transform3D(Basis(Vector3.UP, PI), Vector3(0, 0, -1.5))
	var packets = []
	_set_key(KEY_E, true)
	await _wait(0.8)
	for tick in 270:
		packets.append(_player().body.get_pose_packet())
		await physics_frame
	_player().transform = Transform3D(Basis(), Vector3(-0.24, 0, -0.4))
	for packet in packets:
		copy.push_pose_packet(packet)
		await physics_frame
	_shoot("together", Vector3(1.7, 1.55, 0.2), Vector3(-0.1, 1.3, -1.0))
	_set_key(KEY_E, false)
	_player().get_node("Avatar").hide()
	_shoot("default_body", Vector3(0.5, 1.55, -0.1), Vector3(0, 1.3, -1.5))
