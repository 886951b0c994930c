extends SceneTree
## Times whole frames, and prints each scene's cost in bare Jolt dolls. See docs/performance.md.

const Scenes = preload("frame_scenes.gd")
const STAGES = ["Gather", "Level", "Drive", "Solve", "Sense", "Publish", "Draw"]
const TICKS = 360

## A shared machine's speed drifts, so the dolls and each scene take turns, and the middle round counts.
const ROUNDS = 5

## The title, the scene and its size, the number that its cost is shared by, and the target.
const ROWS = [
	["One of 10 pushed characters", "pushed", 10, 10, 2.5],
	["One of 100 pushed characters", "pushed", 100, 100, 2.75],
	["The player in a large level", "player_in_level", 1, 1, 2.0],
	["The player in a level ten times that", "player_in_level", 10, 1, 2.0],
	["A hug", "hug", 1, 1, 6.0],
	["A crowd of 100", "crowd", 100, 1, 30.0],
]


func _initialize():
	await process_frame
	var only = Array(OS.get_cmdline_user_args())
	var heads = "Dolls | Target | Cost, µs | A doll, µs | Frame, µs: median, 99th percentile"
	print("| Scene | %s | %s |" % [heads, " | ".join(STAGES)])
	print("|---".repeat(6 + STAGES.size()) + "|")
	var is_met = true
	for row in ROWS.filter(func(row): return only.is_empty() or "%s%d" % [row[1], row[2]] in only):
		var cost = await _cost(row[1], row[2])
		var dolls = cost.dolls / row[3]
		var total = cost.stages.reduce(func(sum, time): return sum + time)
		var shares = cost.stages.map(func(time): return "%.0f%%" % (100.0 * time / total))
		var times = [cost.mean / row[3], cost.doll, cost.median, cost.slow]
		var figures = [row[0], dolls, row[4]] + times + [" | ".join(shares)]
		print("| %s | %.1f | %s | %d | %d | %d, %d | %s |" % figures)
		is_met = is_met and dolls <= row[4] and cost.slow <= 2 * cost.median
	quit(0 if is_met else 1)


## With the mean of the same scene without Embrace taken off the mean.
func _cost(scene, size):
	var rounds = []
	for round in ROUNDS:
		var doll = (await _measure("dolls", 10, true)).mean
		doll = (doll - (await _measure("dolls", 10, false)).mean) / 10
		var full = await _measure(scene, size, true)
		full.mean -= (await _measure(scene, size, false)).mean
		rounds.append(full.merged({"doll": doll, "dolls": full.mean / doll}))
	rounds.sort_custom(func(a, b): return a.dolls < b.dolls)
	return rounds[ROUNDS / 2]


func _measure(scene, size, has_embrace):
	var scenes = Scenes.new()
	scenes.has_embrace = has_embrace
	root.add_child(scenes)
	await scenes.call(scene, size)
	await scenes.during(2.0, func(_share): scenes.drive.call())
	var times = []
	var stages = STAGES.map(func(_stage): return 0.0)
	for tick in TICKS:
		var start = Time.get_ticks_usec()
		scenes.drive.call()
		await physics_frame
		times.append(Time.get_ticks_usec() - start)
		for index in STAGES.size() if Performance.has_custom_monitor("Embrace/Players") else 0:
			stages[index] += Performance.get_custom_monitor(
				"Embrace stages/%s (ms)" % STAGES[index]
			)
	var mean = scenes.mean(times)
	scenes.free()
	times.sort()
	var at = func(share): return times[int(share * TICKS)]
	return {"mean": mean, "median": at.call(0.5), "slow": at.call(0.99), "stages": stages}
