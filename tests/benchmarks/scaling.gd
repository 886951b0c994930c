extends "timing.gd"
## Prints cost and memory against the number of characters, and draws the plot for the docs.

const COUNTS = [1, 10, 25, 50, 100]
const PLOT = "res://scaling.svg"

## Each line's scene, title and colour.
const LINES = [["pushed", "Awake", "#c2571a"], ["idle", "Asleep", "#1a6fc2"]]

## Where the plot's origin is, and the pixels for one character and one doll.
const ORIGIN = Vector2(60, 270)
const SCALE = Vector2(4.6, -0.7)


func _initialize():
	await process_frame
	var megabytes = await _memory_of_one()
	print("A character takes %.2f MB.\n" % megabytes)
	print("| Characters | Awake, in dolls | Asleep, in dolls |\n|---|---|---|")
	var costs = []
	for count in COUNTS:
		costs.append([])
		for line in LINES:
			costs[-1].append((await cost_of(line[0], count, 3)).dolls)
		print("| %d | %.1f | %.1f |" % ([count] + costs[-1]))
	FileAccess.open(PLOT, FileAccess.WRITE).store_string(_plot(costs))
	print("A plot is in ", ProjectSettings.globalize_path(PLOT))
	var growth = costs[COUNTS.find(100)][0] / costs[COUNTS.find(10)][0]
	quit(0 if growth <= 11.0 and not megabytes > 1.0 else 1)


## What the process grows by when 100 models are given Embrace's nodes and pushed, for each.
func _memory_of_one():
	var scenes = Scenes.new()
	root.add_child(scenes)
	Scenery.ground(scenes)
	var actors = []
	for index in 100:
		actors.append(Actor.new(Actor.load_model(scenes, Actor.MAIN_RIG, "Idle_Loop")))
		actors[-1].model.position = Vector3(index % 10 - 5, 0, floori(index / 10.0) - 5) * 2.5
		scenes.add_child(actors[-1].model)
	await scenes.during(1.0)
	var before = memory()
	for actor in actors:
		actor.ragdoll.can_sleep = false
		actor.equip()
	await scenes.during(3.0)
	var growth = memory() - before
	scenes.free()
	return growth / actors.size()


func _plot(costs):
	var size = 'width="600" height="320" font-family="sans-serif" font-size="13"'
	var marks = ['<svg xmlns="http://www.w3.org/2000/svg" %s>' % size]
	marks.append('<rect width="600" height="320" fill="white"/>')
	for dolls in range(0, 351, 50):
		marks.append(_line([Vector2(0, dolls), Vector2(COUNTS[-1], dolls)], "#ddd"))
		marks.append(_text(Vector2(-4, dolls - 6), dolls))
	for count in COUNTS:
		marks.append(_text(Vector2(count, -26), count))
	marks.append(_text(Vector2(50, -56), "Characters"))
	marks.append(_text(Vector2(10, 362), "Cost, in bare Jolt dolls"))
	for index in LINES.size():
		var points = range(COUNTS.size()).map(
			func(at): return Vector2(COUNTS[at], costs[at][index])
		)
		marks.append(_line(points, LINES[index][2]))
		marks.append(_text(points[-1] + Vector2(7, -6), LINES[index][1]))
	return "\n".join(marks + ["</svg>\n"])


func _line(points, colour):
	var pixels = points.map(func(point): return ORIGIN + point * SCALE)
	var listed = " ".join(pixels.map(func(pixel): return "%d,%d" % [pixel.x, pixel.y]))
	return '<polyline points="%s" fill="none" stroke="%s" stroke-width="2"/>' % [listed, colour]


func _text(point, words):
	var pixel = ORIGIN + point * SCALE
	return '<text x="%d" y="%d" text-anchor="middle">%s</text>' % [pixel.x, pixel.y, words]
