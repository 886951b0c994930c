extends "timing.gd"
## Prints each scene's cost in bare Jolt dolls. Arguments such as `hug1` choose rows.

## The title, the scene and its size, the number that its cost is shared by, and the target.
const ROWS = [
	["One of 10 pushed characters", "pushed", 10, 10, 1.8],
	["The player in a large level", "player_in_level", 1, 1, 1.3],
	["The player in a level ten times that", "player_in_level", 10, 1, 1.3],
	["A hug", "hug", 1, 1, 5.0],
	["A player and 16 remote ones, two within reach", "remotes", 16, 1, 12.0],
	["A crowd of 100", "crowd", 100, 1, 20.0],
	["The player walks through that crowd", "waking", 100, 1, INF],
	["A touch is planned every 1.3 s", "planning", 1, 1, INF],
	["A cape on a dancer", "cape", 1, 1, 3.5],
	["One of 10 ropes that swing a weight", "ropes", 10, 10, INF],
	["One of 100 breakable vases at rest", "vases", 100, 100, INF],
]


func _initialize():
	await process_frame
	var only = Array(OS.get_cmdline_user_args())
	var heads = "Dolls | Target | Cost, µs | A doll, µs | Embrace in a frame, µs: median, worst"
	print("| Scene | %s | %s |" % [heads, " | ".join(STAGES)])
	print("|---".repeat(6 + STAGES.size()) + "|")
	var is_met = true
	for row in ROWS.filter(func(row): return only.is_empty() or "%s%d" % [row[1], row[2]] in only):
		var cost = await cost_of(row[1], row[2])
		var dolls = cost.dolls / row[3]
		var total = cost.stages.reduce(func(sum, time): return sum + time)
		var shares = cost.stages.map(func(time): return "%.0f%%" % (100.0 * time / total))
		var times = [cost.mean / row[3], cost.doll, cost.own_median, cost.own_worst]
		var figures = [row[0], dolls, row[4] if row[4] < INF else ""] + times + [" | ".join(shares)]
		print("| %s | %.1f | %s | %d | %d | %d, %d | %s |" % figures)
		is_met = is_met and dolls <= row[4] and cost.own_worst <= cost.own_median + HITCH
	quit(0 if is_met else 1)
