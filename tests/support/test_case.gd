class_name TestCase
extends Node3D
## A test's checks, its clock and its frame strip. Each test gets a new one as its scene's root.

var logged
var strip_path = ""
var notes = []
var skipped = false
var viewpoints = [Vector3(2.5, 0.2, 0), Vector3(-1.9, 1.2, 1.2)]

var _failures = []
var _checks = 0
var _strip = []
var _photographer


func check(condition, what):
	_checks += 1
	if not condition:
		_failures.append("not so: " + what)
	return condition


func check_equal(actual, expected, what):
	return check(actual == expected, "%s is %s, expected %s" % [what, actual, expected])


func check_between(actual, low, high, what):
	var text = "%s is %.4f, expected %s to %s" % [what, actual, low, high]
	return check(actual >= low and actual <= high, text)


func check_under(actual, limit, what):
	return check_between(actual, -INF, limit, what)


func check_over(actual, limit, what):
	return check_between(actual, limit, INF, what)


## Checks that the log has had exactly one message, and that it has all of `words`.
func check_one_message(words):
	var lines = logged.take()
	if check(lines.size() == 1, "one message is logged, but got %s" % [lines]):
		for word in words:
			check(word in lines[0], '"%s" is in: %s' % [word, lines[0]])


## Prints a measured figure under the test's verdict.
func note(text):
	notes.append(text)


## The path of a third-party file, or "" after marking the test as skipped.
func data(file):
	var folder = OS.get_environment("EMBRACE_TEST_DATA")
	if DirAccess.dir_exists_absolute(folder):
		return folder.path_join(file)
	skipped = true
	notes = ["it needs the data folder that EMBRACE_TEST_DATA names"]
	return ""


func mean(values):
	return values.reduce(func(sum, value): return sum + value, 0.0) / values.size()


func tick_length():
	return 1.0 / Engine.physics_ticks_per_second


## Resumes at the start of a physics tick, with the tick before it complete.
func ticks(count = 1):
	for tick in count:
		await get_tree().physics_frame


## Calls `step` before each tick, with the share of `seconds` that will have passed after it.
func during(seconds, step = func(_share): pass):
	var count = maxi(1, roundi(seconds / tick_length()))
	for tick in count:
		step.call((tick + 1.0) / count)
		await ticks()


## Empties the scene, for a test that tries several cases.
func clear():
	for child in get_children():
		if child != _photographer and not child is Light3D and not child is WorldEnvironment:
			child.free()


## The arguments of each emission of a signal from now on.
func record(emitted):
	var emissions = []
	emitted.connect(func(...arguments): emissions.append(arguments))
	return emissions


## Adds a column to the frame strip, if one was asked for. `eyes` adds that camera's view.
func snap(focus = Vector3(0, 1, 0.1), distance = 1.0, eyes = null):
	if strip_path.is_empty():
		return
	if not _photographer:
		_photographer = Photographer.new()
		_photographer.picture_size = Vector2i(320, 400)
		_photographer.viewpoints.assign(viewpoints)
		add_child(_photographer)
		_light()
	_photographer.global_position = focus
	_photographer.scale = Vector3.ONE * distance
	_strip.append(_photographer.shoot())
	if eyes:
		_strip[-1].append(_photographer.shoot_through(eyes))


func finish():
	if _strip:
		var cell = _strip[0][0].get_used_rect()
		var views = _strip[0].size()
		var size = cell.size * Vector2i(_strip.size(), views)
		var sheet = Image.create(size.x, size.y, false, _strip[0][0].get_format())
		for column in _strip.size():
			for row in views:
				sheet.blit_rect(_strip[column][row], cell, cell.size * Vector2i(column, row))
		sheet.save_png(strip_path)
	if _checks == 0 and not skipped:
		_failures.append("it checks nothing")
	return _failures


func _light():
	var sky = WorldEnvironment.new()
	sky.environment = Environment.new()
	sky.environment.background_mode = Environment.BG_COLOR
	sky.environment.background_color = Color(0.75, 0.8, 0.85)
	sky.environment.ambient_light_source = Environment.AMBIENT_SOURCE_COLOR
	sky.environment.ambient_light_color = Color(0.6, 0.6, 0.6)
	add_child(sky)
	var sun = DirectionalLight3D.new()
	sun.rotation_degrees = Vector3(-50, 35, 0)
	sun.light_energy = 0.6
	sun.shadow_enabled = true
	sun.directional_shadow_max_distance = 10.0
	add_child(sun)
	sun.force_update_transform()
