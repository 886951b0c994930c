extends SceneTree
## Counts what each scene of the demo draws for one eye, shadows included. See docs/figures.md.

const SCENES = [
	"home", "hub", "hug", "gallery", "balance", "course", "cloth", "rope", "breakables", "together"
]
const MOST_CALLS = 200
const MOST_TRIANGLES = 300_000
const DIRECTIONS = 8


func _initialize():
	await process_frame
	RenderingServer.render_loop_enabled = false
	root.size = Vector2i(320, 320)
	var is_met = true
	print("| Scene | Draw calls, at most | Triangles, at most |\n|---|---|---|")
	for title in SCENES:
		var scene = load("res://demo/%s.tscn" % title).instantiate()
		root.add_child(scene)
		var most = await _count(scene)
		is_met = is_met and most.x <= MOST_CALLS and most.y <= MOST_TRIANGLES
		print("| `%s` | %d | %d |" % [title, most.x, most.y])
		scene.free()
	quit(0 if is_met else 1)


func _count(scene):
	var eyes = scene.get_node("Player/Camera")
	var camera = Camera3D.new()
	var most = Vector2i.ZERO
	scene.add_child(camera)
	for tick in 60:
		await physics_frame
	camera.fov = 100
	camera.cull_mask = eyes.cull_mask
	camera.make_current()
	for direction in DIRECTIONS:
		var turn = Basis.from_euler(Vector3(-0.2, TAU * direction / DIRECTIONS, 0))
		camera.global_transform = Transform3D(turn, eyes.global_position)
		for frame in 2:
			await process_frame
			RenderingServer.force_draw(false)
		var calls = RenderingServer.RENDERING_INFO_TOTAL_DRAW_CALLS_IN_FRAME
		var triangles = RenderingServer.RENDERING_INFO_TOTAL_PRIMITIVES_IN_FRAME
		var counts = [calls, triangles].map(RenderingServer.get_rendering_info)
		most = most.max(Vector2i(counts[0], counts[1]))
	return most
