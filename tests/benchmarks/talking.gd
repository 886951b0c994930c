extends SceneTree
## Times the ticks of a character whose blend shapes move. See docs/figures.md.

const TICKS = 900
## In microseconds, over the tick of a character whose shapes are still.
const LIMIT = 2000

var _test = TestCase.new()


func _initialize():
	await process_frame
	root.add_child(_test)
	print("| Shapes that move | Median tick, µs | 99th percentile, µs |\n|---|---|---|")
	var slow = []
	for moving in ["none", "the face's", "a belly"]:
		var times = await _time(moving)
		slow.append(times[TICKS * 99 / 100])
		print("| %s | %d | %d |" % [moving, times[TICKS / 2], slow[-1]])
	quit(0 if slow.max() - slow[0] < LIMIT else 1)


func _time(moving):
	_test.clear()
	Scenery.ground(_test)
	var actor = Actor.from_file(_test, "rigs/readyplayerme.glb")
	actor.ragdoll.can_sleep = false
	var looks = actor.model.find_children("*", "MeshInstance3D")
	if moving == "a belly":
		looks = [actor.model.find_child("*Top*")]
		Tailor.add_blend_shape(looks[0], Tailor.belly)
	await _test.during(1.0)
	var times = []
	for tick in TICKS:
		for look in [] if moving == "none" else looks:
			for shape in look.get_blend_shape_count():
				look.set_blend_shape_value(shape, 0.5 + 0.5 * sin(tick * 0.2 + shape))
		var start = Time.get_ticks_usec()
		await physics_frame
		times.append(Time.get_ticks_usec() - start)
	times.sort()
	return times
