extends SceneTree
## Times the hit that breaks a thing into 50 chunks, and the frames that follow.

const CHUNKS = 50
const ROUNDS = 31
## In µs.
const LIMIT = 2000


func _initialize():
	await process_frame
	var heads = "Pieces | Cutting it, ms | The break, µs: median, worst | The next frame, µs"
	print("| Thing | %s |\n|---|---|---|---|---|" % heads)
	var is_met = true
	var block = BoxMesh.new()
	block.size = Vector3.ONE * 0.4
	for row in [["A block", block], ["The demo's vase", DemoVase.turn()]]:
		var rounds = []
		for round in ROUNDS:
			rounds.append(await _break(row[1], round))
		var sorted = func(index):
			var values = rounds.map(func(figures): return figures[index])
			values.sort()
			return values
		var medians = range(4).map(func(index): return sorted.call(index)[ROUNDS >> 1])
		var figures = [row[0]] + medians.slice(0, 3) + [sorted.call(2)[-1], medians[3]]
		print("| %s | %d | %.0f | %d, %d | %d |" % figures)
		is_met = is_met and medians[0] >= CHUNKS and medians[2] < LIMIT
	quit(0 if is_met else 1)


func _break(mesh, pattern):
	var thing = EmbraceBreakable.new()
	thing.chunk_count = CHUNKS
	thing.fracture_seed = pattern
	thing.gravity_scale = 0.0
	Tailor.show(thing, mesh)
	var times = [Time.get_ticks_usec()]
	root.add_child(thing)
	times.append(Time.get_ticks_usec())
	for tick in 3:
		await physics_frame
	times.append(Time.get_ticks_usec())
	thing.hit(Vector3.UP * 0.1, Vector3.BACK * 30.0)
	times.append(Time.get_ticks_usec())
	await physics_frame
	times.append(Time.get_ticks_usec())
	var pieces = thing.get_debris().size()
	thing.free()
	return [pieces, (times[1] - times[0]) / 1000.0, times[3] - times[2], times[4] - times[3]]
