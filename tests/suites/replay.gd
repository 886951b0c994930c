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
	body.stop_recording()
	Engine.physics_ticks_per_second = 72
	check_equal(body.start_replay(PATH), false, "whether it replays at another rate")
	check_one_message([PATH, "physics_ticks_per_second to 90"])
	Engine.physics_ticks_per_second = 90
	DirAccess.remove_absolute(PATH)


## Records the right hand on its way to `goal`, and calls `midway` on the way.
func _record_reach(visitor, goal, midway = func(): pass):
	visitor.body.start_recording(PATH)
	await visitor.reach(1, visitor.grip(1).origin.lerp(goal, 0.5), 0.3)
	midway.call()
	await visitor.reach(1, goal, 0.3)
	await during(0.2)
	check(visitor.body.is_recording(), "it still records")
	visitor.body.stop_recording()
	visitor.pose()
	Engine.physics_ticks_per_second = 90


func _replayed_hand(visitor, path):
	var last = Vector3.INF
	check(visitor.body.start_replay(path), path + " replays")
	while visitor.body.is_replaying():
		last = visitor.at("RightHand")
		await ticks()
	return last


func test_a_new_recording_keeps_the_earlier_one():
	var visitor = Visitor.new(self).enter()
	var goals = {PATH.replace(".csv", ".1.csv"): Vector3(0.3, 1.4, 0.6), PATH: Vector3(0.5, 1, 1)}
	for path in goals:
		await _record_reach(visitor, goals[path])
	for path in goals:
		var hand = await _replayed_hand(visitor, path)
		check_under(hand.distance_to(goals[path]), 0.001, "the hand's miss in " + path)
		DirAccess.remove_absolute(path)


func test_a_recording_goes_on_through_a_change_of_rate():
	var visitor = Visitor.new(self).enter()
	var goal = Vector3(0.3, 1.4, 0.6)
	await _record_reach(visitor, goal, func(): Engine.physics_ticks_per_second = 72)
	var hand = await _replayed_hand(visitor, PATH)
	check_under(hand.distance_to(goal), 0.001, "the hand's miss")
	DirAccess.remove_absolute(PATH)


func test_a_recording_that_a_spreadsheet_has_saved_replays_the_same():
	var visitor = Visitor.new(self).enter()
	await _record_reach(visitor, Vector3(0.3, 1.4, 0.6))
	var expected = await _replayed_hand(visitor, PATH)
	var lines = Array(FileAccess.get_file_as_string(PATH).split("\n", false))
	var width = lines[-1].count(",")
	var saves = {
		"semicolons and decimal commas":
		func(line): return line.replace(",", ";").replace(".", ","),
		"tabs": func(line): return line.replace(",", "\t"),
		"quotes": func(line): return '"%s"' % line.replace(",", '","'),
		"padded rows": func(line): return line + ",".repeat(width + 2 - line.count(",")),
	}
	for save in saves:
		var text = "\ufeff" + "\r\n".join(lines.map(saves[save]))
		FileAccess.open(PATH, FileAccess.WRITE).store_string(text)
		var hand = await _replayed_hand(visitor, PATH)
		check_under(hand.distance_to(expected), 1e-5, "the hand's miss with " + save)
	DirAccess.remove_absolute(PATH)
