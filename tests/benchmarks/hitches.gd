extends "timing.gd"
## Prints Embrace's share of the median and of the worst frame, through events that could stall one.

const HitchScenes = preload("hitch_scenes.gd")
const ROWS = {
	big_collider = "Arriving at a million triangles, leaving and returning",
	copies = "Twenty copies of a fitted character appear at once",
	sizes = "Twenty of other sizes appear at once",
	first_fit = "A new rig appears",
	sleeping_props = "500 sleeping bodies lie near the player",
	pile = "Thirty limp bodies have lain in a heap for 20 s",
}


func _initialize():
	await process_frame
	var only = Array(OS.get_cmdline_user_args())
	print("| Scene | Embrace in a frame, µs: median | Worst | In tick |")
	print("|---|---|---|---|")
	var is_met = true
	for row in ROWS.keys().filter(func(row): return only.is_empty() or String(row) in only):
		var rounds = []
		for round in 3:
			var scenes = HitchScenes.new()
			scenes.read_time = own_time
			scenes.round_number = round
			root.add_child(scenes)
			await scenes.call(row)
			rounds.append(scenes.times)
			scenes.free()
		# The machine stalls too, but not in the same tick of every round.
		var least = func(tick): return rounds.map(func(own): return own[tick]).min()
		var times = range(rounds[0].size()).map(least)
		var worst_tick = times.find(times.max())
		times.sort()
		var median = times[times.size() >> 1]
		print("| %s | %d | %d | %d |" % [ROWS[row], median, times[-1], worst_tick])
		is_met = is_met and times[-1] <= median + HITCH
	quit(0 if is_met else 1)
