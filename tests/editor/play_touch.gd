extends SceneTree
## Has a saved scene's first character make a touch on its second, and prints what came of it.


func _initialize():
	var scene = load(OS.get_cmdline_user_args()[0]).instantiate()
	var ragdolls = scene.find_children("*", "ActiveRagdoll", true, false)
	var touch = ragdolls[0].get_node("TouchInteraction")
	var ground = StaticBody3D.new()
	var shape = CollisionShape3D.new()
	shape.shape = BoxShape3D.new()
	shape.shape.size = Vector3(40, 1, 40)
	shape.position.y = -0.5
	ground.add_child(shape)
	scene.add_child(ground)
	root.add_child(scene)
	for tick in Engine.physics_ticks_per_second:
		await physics_frame
	var found = {"zone": "", "held": 0.0}
	touch.contact_made.connect(func(_touch): found.held = -_now())
	var felt = ragdolls[1].get_node("TouchInteraction").touched
	felt.connect(func(zone, _side, _by): found.zone = zone.to_snake_case())
	if touch.start(OS.get_cmdline_user_args()[1], ragdolls[1]):
		while touch.get_current_touch():
			await physics_frame
		found.held += _now()
		await touch.finished
	found.hips = ragdolls.map(func(ragdoll): return ragdoll.get_part_transform("Hips").origin)
	print("Found ", var_to_str(found).replace("\n", ""))
	quit()


func _now():
	return float(Engine.get_physics_frames()) / Engine.physics_ticks_per_second
