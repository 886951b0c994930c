extends "timing.gd"
## Prints the cost and the stretch of one cape, as an EmbraceCloth and as Godot's SoftBody3D.

const ROWS = [
	["`EmbraceCloth`", "cape", 1],
	["`SoftBody3D` at its defaults", "soft_body", 0],
	["`SoftBody3D` at full stiffness", "soft_body", 5],
	["The same at a precision of 20", "soft_body", 20],
]


func _initialize():
	await process_frame
	print("| Cape | Dolls | Cost, µs | Stretch: down, across, one edge |\n|---|---|---|---|")
	var costs = []
	for row in ROWS:
		var cost = await cost_of(row[1], row[2])
		var stretch = 100 * cost.stretch
		var figures = [row[0], cost.dolls, cost.mean, stretch.x, stretch.y, stretch.z]
		print("| %s | %.1f | %d | %.1f%%, %.1f%%, %.0f%% |" % figures)
		costs.append(cost)
	var own = costs.pop_front()
	var is_beaten = func(cost): return own.dolls < cost.dolls and _worst(own) < _worst(cost)
	quit(0 if own.dolls <= 4.0 and _worst(own) < 0.05 and costs.all(is_beaten) else 1)


func _worst(cost):
	return maxf(cost.stretch.x, cost.stretch.y)
