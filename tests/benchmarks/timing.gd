extends SceneTree
## Times whole frames of the scenes in frame_scenes.gd. See docs/figures.md.

const Scenes = preload("frame_scenes.gd")
const STAGES = ["Gather", "Level", "Drive", "Solve", "Sense", "Soft", "Publish", "Draw"]
const TICKS = 360

## Embrace's share of the worst frame may be this many µs over its median.
const HITCH = 2000

## A shared machine's speed drifts, so the dolls and a scene take turns. The middle round counts.
const ROUNDS = 5


## With the mean of the same scene without Embrace taken off the mean.
func cost_of(scene, size, count = ROUNDS):
	var rounds = []
	for round in count:
		var doll = (await _measure("dolls", 10, true)).mean
		doll = (doll - (await _measure("dolls", 10, false)).mean) / 10
		var full = await _measure(scene, size, true)
		full.mean -= (await _measure(scene, size, false)).mean
		rounds.append(full.merged({"doll": doll, "dolls": full.mean / doll}))
	# The machine stalls too, but not in every round.
	var own_worst = rounds.map(func(own): return own.own_worst).min()
	rounds.sort_custom(func(a, b): return a.dolls < b.dolls)
	return rounds[count >> 1].merged({"own_worst": own_worst}, true)


func _measure(scene, size, has_embrace):
	var scenes = Scenes.new()
	scenes.has_embrace = has_embrace
	root.add_child(scenes)
	await scenes.call(scene, size)
	await scenes.during(2.0, func(_share): scenes.drive.call())
	var times = []
	var own_times = []
	var stages = STAGES.map(func(_stage): return 0.0)
	for tick in TICKS:
		var start = Time.get_ticks_usec()
		scenes.drive.call()
		await physics_frame
		times.append(Time.get_ticks_usec() - start)
		own_times.append(own_time())
		for index in STAGES.size() if Performance.has_custom_monitor("Embrace/Players") else 0:
			stages[index] += Performance.get_custom_monitor(
				"Embrace stages/%s (ms)" % STAGES[index]
			)
	var mean = scenes.mean(times)
	var stretch = await scenes.watch_stretch()
	scenes.free()
	times.sort()
	own_times.sort()
	var at = func(share): return times[int(share * TICKS)]
	var spread = {"median": at.call(0.5), "slow": at.call(0.99), "worst": times[-1]}
	spread.merge({"own_median": own_times[TICKS >> 1], "own_worst": own_times[-1]})
	return spread.merged({"mean": mean, "stages": stages, "stretch": stretch})


## The µs that Embrace took in the last frame.
static func own_time():
	if not Performance.has_custom_monitor("Embrace/Tick (ms)"):
		return 0.0
	return 1000.0 * Performance.get_custom_monitor("Embrace/Tick (ms)")


## In MB. Godot's own count leaves out the library's memory, so this asks Linux. NAN elsewhere.
static func memory():
	var status = FileAccess.open("/proc/self/status", FileAccess.READ)
	while status and not status.eof_reached():
		var line = status.get_line()
		if line.begins_with("VmRSS"):
			return line.to_int() / 1024.0
	return NAN
