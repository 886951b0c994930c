extends SceneTree
## Plays a saved scene, and prints what its character is like in the simulation.


func _initialize():
	var scene = load(OS.get_cmdline_user_args()[0]).instantiate()
	var ragdoll = scene.find_children("*", "ActiveRagdoll", true, false)[0]
	var touch = ragdoll.get_node("TouchInteraction")
	ragdoll.mode = ActiveRagdoll.MODE_KINEMATIC
	root.add_child(scene)
	await _ticks(20)
	var found = {"chest_front": _front_of_chest(scene, ragdoll)}
	if "zone" in touch.get_zones():
		found.zone = touch.get_zone_transform("Zone", "left").origin
	# It hangs by the head, limp, and its elbow is forced shut.
	var hook = Node3D.new()
	hook.position = ragdoll.get_part_transform("Head").origin
	scene.add_child(hook)
	ragdoll.mode = ActiveRagdoll.MODE_LIMP
	ragdoll.hang("Head", hook)
	for tick in 270:
		var pull = _way(ragdoll, "LeftHand", "LeftUpperArm") * 30.0
		var up = ragdoll.get_part_transform("LeftLowerArm").basis.z * 15.0
		ragdoll.apply_force("LeftHand", pull + up)
		ragdoll.apply_force("LeftUpperArm", -pull - up)
		await _ticks(1)
	var upper = _way(ragdoll, "LeftUpperArm", "LeftLowerArm")
	found.elbow = rad_to_deg(upper.angle_to(_way(ragdoll, "LeftLowerArm", "LeftHand")))
	print("Found ", var_to_str(found).replace("\n", ""))
	quit()


func _ticks(count):
	for tick in count:
		await physics_frame


func _way(ragdoll, from, to):
	return ragdoll.get_part_transform(from).origin.direction_to(
		ragdoll.get_part_transform(to).origin
	)


func _front_of_chest(scene, ragdoll):
	var ray = PhysicsRayQueryParameters3D.create(Vector3(0, 1.33, 1), Vector3(0, 1.33, 0))
	ray.collision_mask = ragdoll.proxy_layer
	ray.collide_with_areas = true
	return scene.get_world_3d().direct_space_state.intersect_ray(ray).position.z
