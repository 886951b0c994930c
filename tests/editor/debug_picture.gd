extends SceneTree
## Saves a picture of an `EmbraceDebugView` on a character that is being pushed.


func _initialize():
	await process_frame
	var scene = load("res://demo/room.tscn").instantiate()
	root.add_child(scene)
	var model = Node3D.new()
	model.add_child(Figure.new())
	var actor = Actor.new(model).enter(scene)
	var view = EmbraceDebugView.new()
	view.show_limits = true
	scene.add_child(view)
	var camera = Camera3D.new()
	scene.add_child(camera)
	camera.fov = 50
	camera.look_at_from_position(Vector3(1.5, 1.5, 1.5), Vector3(0, 0.85, 0))
	for tick in 120:
		actor.ragdoll.apply_force("Chest", Vector3(0, 0, 35 if tick > 60 else 0))
		await physics_frame
	await RenderingServer.frame_post_draw
	root.get_texture().get_image().save_webp(OS.get_cmdline_user_args()[0], true, 0.8)
	quit()
