extends TestCase
## The same input gives the same motion, and a recording is that input.

const PATH = "user://replay_test/visit.csv"


## Gives the recording's path, or plays it. Each tick's transforms of all parts go into `trace`.
func _visit(trace, is_replay):
	clear()
	await ticks(2)
	Scenery.ground(self)
	var actors = [Actor.mannequin(self), Actor.mannequin(self)]
	actors[1].model.position.x = 1.5
	var visitor = Visitor.new(self, Vector3(0, 0, 3)).enter()
	var bodies = [visitor.body, actors[0].ragdoll, actors[1].ragdoll]
	var watch = func():
		for body in bodies:
			trace.append_array(Array(body.get_parts()).map(body.get_part_transform))
	var hugs = record(actors[0].detector.hug_started)
	var finished = record(visitor.body.replay_finished)
	if is_replay:
		check(visitor.body.start_replay(PATH), "it replays")
		await ticks()
		await during(2.0 + 1.5 + 0.7 + 2.0, func(_share): watch.call())
	else:
		check(visitor.body.start_recording(PATH), "it records")
		await ticks()
		visitor.body.eye_height = 1.7
		await during(2.0, func(_share): watch.call())
		await visitor.move(Vector3(0, 0, 0.22), HugMotion.OPEN, 1.5, watch)
		await visitor.set_arms(HugMotion.CLOSED, 0.7, watch)
		visitor.headset.controller(0).invalidate_pose(&"grip")
		var stroll = func(_share):
			visitor.origin.position.z -= 0.4 * tick_length()
			watch.call()
		await during(2.0, stroll)
		visitor.body.stop_recording()
	await ticks(2)
	check_equal(finished, [[PATH]] if is_replay else [], "replay_finished")
	check_equal(visitor.body.is_replaying(), false, "whether it still replays")
	return hugs.size()


func test_a_replay_repeats_a_hug_and_a_shove_to_the_last_bit():
	var traces = [[], [], []]
	for run in traces.size():
		check_equal(await _visit(traces[run], run > 0), 1, "the number of hugs")
	DirAccess.remove_absolute(PATH)
	for trace in traces.slice(1):
		check_equal(trace.size(), traces[0].size(), "the number of transforms")
		var differs = range(trace.size()).find_custom(func(at): return trace[at] != traces[0][at])
		check_equal(differs, -1, "the first transform that differs")
	note("the motion's hash is %d" % hash(traces[0]))


func test_a_file_that_cannot_be_used_gives_one_message_and_is_kept():
	var body = Visitor.new(self).enter().body
	var other = "user://not_a_recording.txt"
	FileAccess.open(other, FileAccess.WRITE).store_string("a saved game")
	check_equal(body.start_recording(other), false, "whether it records over another file")
	check_one_message([other, "not a recording", "another path"])
	check_equal(FileAccess.get_file_as_string(other), "a saved game", "that file")
	check_equal(body.start_replay(other), false, "whether it replays that")
	check_one_message([other, "start_recording"])
	DirAccess.remove_absolute(other)
	check_equal(body.start_replay(other), false, "whether it replays no file")
	check_one_message([other, "cannot be opened"])

	body.start_recording(PATH)
	await ticks(5)
	Engine.physics_ticks_per_second = 72
	await ticks(2)
	check_one_message([PATH, "physics rate has changed"])
	check_equal(body.start_replay(PATH), false, "whether it replays at another rate")
	check_one_message([PATH, "physics_ticks_per_second to 90"])
	Engine.physics_ticks_per_second = 90
	check(body.start_replay(PATH), "what was recorded before the change replays")
	DirAccess.remove_absolute(PATH)
