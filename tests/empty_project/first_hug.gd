extends SceneTree
## In a project that has only the addon and a rig, follows docs/first-hug.md and hugs.

var _headset = VirtualHeadset.new()


func _initialize():
	await process_frame
	var ground = CSGBox3D.new()
	ground.size = Vector3(9, 1, 9)
	ground.position.y = -0.5
	ground.use_collision = true
	var model = load("res://rig.glb").instantiate()
	var nodes = [ActiveRagdoll.new(), TouchInteraction.new(), HugDetector.new(), EmbraceFace.new()]
	for node in nodes.slice(1):
		nodes[0].add_child(node)
	model.find_children("*", "Skeleton3D")[0].add_child(nodes[0])
	var player = load("res://addons/embrace/scenes/player.tscn").instantiate()
	for node in [_headset, ground, player, model]:
		root.add_child(node)

	var story = []
	nodes[2].hug_started.connect(func(_partner): story.append("started"))
	nodes[1].contact_made.connect(func(_touch): story.append("hugged back"))
	nodes[2].hug_ended.connect(func(_partner, _duration): story.append("ended"))
	for tick in 8 * Engine.physics_ticks_per_second:
		_pose(float(tick) / Engine.physics_ticks_per_second)
		await physics_frame
	print("     ", ", ".join(story))
	quit(0 if story == ["started", "hugged back", "ended"] else 1)


func _pose(time):
	var stance = Transform3D(Basis(), Vector3.BACK * (1.0 - 0.78 * smoothstep(1.0, 2.2, time)))
	var closing = smoothstep(2.2, 3.0, time) - smoothstep(6.0, 6.6, time)
	var closure = lerpf(HugMotion.OPEN * smoothstep(1.0, 1.9, time), HugMotion.CLOSED, closing)
	_headset.move_head(stance * HugMotion.head(smoothstep(0, HugMotion.CLOSED, closure)))
	for side in 2:
		_headset.move_hand(side, stance * HugMotion.hand(side, closure))
