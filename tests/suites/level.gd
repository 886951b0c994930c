extends TestCase
## Godot's own colliders, as the bodies meet them.

const ENGINE_DEPENDENT = true
const TOP = Vector3(0.4, 1.0, -0.5)

var _visitor


func _enter():
	_visitor = Visitor.new(self, Vector3.ZERO).enter()
	_visitor.body.physical_arms = false
	_visitor.put(1, TOP + Vector3.UP * 0.3)
	await ticks(5)


## How far above TOP the palm ends up, when its controller goes down to 10 cm under that.
func _press():
	await _visitor.reach(1, TOP + Vector3.DOWN * 0.1, 0.3)
	await during(0.2)
	var height = _visitor.at("RightHand").y - TOP.y
	await _visitor.reach(1, TOP + Vector3.UP * 0.3, 0.2)
	return height


func _check_stops(what, stops = true):
	var height = await _press()
	check_between(
		height, 0.03 if stops else -0.101, 0.08 if stops else -0.099, "the palm over " + what
	)


func _with_shape(shape, drop):
	var body = StaticBody3D.new()
	body.shape_owner_add_shape(body.create_shape_owner(body), shape)
	body.position = TOP + Vector3.DOWN * drop
	return body


func _small(mesh):
	mesh.radius = 0.15
	mesh.height = 0.3
	return mesh


func _kinds():
	var csg = CSGBox3D.new()
	csg.size = Vector3.ONE * 0.3
	csg.use_collision = true
	csg.position = TOP + Vector3.DOWN * 0.15
	var grid = GridMap.new()
	grid.mesh_library = MeshLibrary.new()
	grid.mesh_library.create_item(0)
	grid.mesh_library.set_item_mesh(0, BoxMesh.new())
	grid.mesh_library.set_item_shapes(
		0, [BoxShape3D.new(), Transform3D(Basis.from_scale(Vector3.ONE * 0.3), Vector3())]
	)
	grid.position = TOP + Vector3(-1, -1.15, -1)
	grid.set_cell_item(Vector3i.ZERO, 0)
	var terrain = HeightMapShape3D.new()
	terrain.map_width = 4
	terrain.map_depth = 4
	terrain.map_data = PackedFloat32Array([0, 0, 0, 0, 0, 1, 1, 0, 0, 1, 1, 0, 0, 0, 0, 0])
	var hill = _with_shape(terrain, 0.2)
	hill.scale = Vector3.ONE * 0.2
	return {
		csg = csg,
		grid_map = grid,
		height_map = hill,
		trimesh = _with_shape(_small(SphereMesh.new()).create_trimesh_shape(), 0.15),
		convex = _with_shape(_small(SphereMesh.new()).create_convex_shape(), 0.15),
		cylinder = _with_shape(_small(CylinderShape3D.new()), 0.15),
		capsule = _with_shape(_small(CapsuleShape3D.new()), 0.15),
		plane = _with_shape(WorldBoundaryShape3D.new(), 0.0),
	}


func test_every_kind_of_collider_stops_a_hand():
	var kinds = _kinds()
	for kind in kinds:
		await _enter()
		var touched = record(_visitor.body.contact_started)
		add_child(kinds[kind])
		await _check_stops(kind)
		check(touched.has([&"RightHand", kinds[kind], &""]), "the contact names the " + kind)
		kinds[kind].free()
		await _check_stops("a freed " + kind, false)
		clear()


func test_a_body_made_through_the_server_alone_stops_a_hand():
	await _enter()
	var shape = PhysicsServer3D.box_shape_create()
	PhysicsServer3D.shape_set_data(shape, Vector3.ONE * 0.15)
	var body = PhysicsServer3D.body_create()
	PhysicsServer3D.body_set_mode(body, PhysicsServer3D.BODY_MODE_STATIC)
	PhysicsServer3D.body_add_shape(body, shape, Transform3D(Basis(), TOP + Vector3.DOWN * 0.15))
	PhysicsServer3D.body_set_space(body, get_world_3d().space)
	await _check_stops("the body")
	PhysicsServer3D.free_rid(body)
	PhysicsServer3D.free_rid(shape)
	await _check_stops("the freed body", false)


func test_changes_at_run_time_are_followed():
	await _enter()
	var block = Scenery.block(self, Vector3.ONE * 0.3, TOP + Vector3.DOWN * 0.15)
	var collider = block.get_child(0)
	var changes = [
		[collider, "disabled", true],
		[block, "collision_layer", 2],
		[_visitor.body, "collision_mask", 2],
		[block, "position", Vector3(2, 0, 0)],
		[block, "process_mode", PROCESS_MODE_DISABLED],
		[collider, "position", Vector3.DOWN * 0.5],
		[collider.shape, "size", Vector3(0.3, 0.02, 0.3) * 0.1],
	]
	for change in changes:
		var before = change[0].get(change[1])
		collider.position.x = 0.1 if change[1] == "size" else 0.0
		change[0].set(change[1], change[2])
		await _check_stops("a change of " + change[1], false)
		change[0].set(change[1], before)
		await _check_stops("its return")


func test_a_rebuilt_csg_shape_and_an_edited_grid_map_are_followed():
	var kinds = _kinds()
	var edits = {
		csg = func(node): node.size = Vector3.ONE * 0.02, grid_map = func(node): node.clear()
	}
	for kind in kinds:
		if kind in edits:
			await _enter()
			add_child(kinds[kind])
			await _check_stops(kind)
			kinds[kind].position.x += 0.1
			edits[kind].call(kinds[kind])
			await _check_stops("an edited " + kind, false)
			clear()
		else:
			kinds[kind].free()


func test_a_moving_platform_pushes_a_hand():
	await _enter()
	var lift = Scenery.platform(self, Vector3.ONE * 0.3, TOP)
	await during(0.5, func(share): lift.position = TOP + Vector3.UP * 0.3 * share)
	await ticks(3)
	check_between(_visitor.at("RightHand").y - TOP.y - 0.45, 0.03, 0.08, "the palm over the lift")


func test_a_thrown_ball_bounces_off_a_character_and_moves_it():
	Scenery.ground(self)
	var actor = Actor.mannequin(self)
	await during(0.5)
	var ball = Scenery.floating(self, 3.0, Vector3.ONE * 0.2, Vector3(0, 1.3, 3))
	ball.linear_velocity = Vector3.FORWARD * 10.0
	var depths = []
	await during(1.0, func(_share): depths.append(actor.at("Head").z))
	check_over(ball.position.z, 0.0, "how far the ball gets")
	check_under(depths.min(), -0.02, "how far the head is knocked back")


func test_rays_and_areas_find_the_parts():
	Scenery.ground(self)
	var actor = Actor.mannequin(self)
	await _enter()
	actor.model.position.x = 3.0
	var area = Scenery.box(self, Area3D.new(), Vector3.ONE * 0.05, TOP)
	area.collision_mask = _visitor.body.proxy_layer
	var entered = record(area.body_entered)
	await _press()
	var found = entered.map(func(entry): return [entry[0].get_body(), entry[0].get_part()])
	check(found.has([_visitor.body, &"RightHand"]), "the area finds the palm")
	var ray = PhysicsRayQueryParameters3D.create(Vector3(3, 1.65, 2), Vector3(3, 1.65, -2))
	var hit = get_world_3d().direct_space_state.intersect_ray(ray).collider
	check_equal([hit.get_body(), hit.get_part()], [actor.ragdoll, &"Head"], "what the ray hits")
	ray.collision_mask = 1
	check_equal(get_world_3d().direct_space_state.intersect_ray(ray), {}, "a ray on layer 1")


func test_proxies_push_nothing():
	await _enter()
	_visitor.body.collision_layer = 0
	_visitor.body.collision_mask = 0
	var crate = Scenery.floating(self, 1.0, Vector3.ONE * 0.2, TOP)
	crate.collision_mask = 0xFFFFFFFF
	await _check_stops("a crate that it does not collide with", false)
	check_equal(crate.linear_velocity, Vector3.ZERO, "the crate's velocity")


func test_the_games_own_walking_capsules_do_not_block_a_hug():
	Scenery.ground(self)
	var npc = Scenery.box(self, CharacterBody3D.new(), Vector3(0.8, 1.8, 0.8), Vector3())
	var actor = Actor.mannequin(self)
	actor.model.reparent(npc)
	_visitor = Visitor.new(self).enter()
	Scenery.box(_visitor.origin, CharacterBody3D.new(), Vector3(0.8, 1.8, 0.8), Vector3(0, 1, 0.2))
	await _visitor.hug(actor)
	await during(1.5)
	check(actor.detector.is_hugging(), "it is hugged")
	check_over(actor.at("LeftHand").z, _visitor.at("Chest").z, "how far its hand gets")


func test_an_arm_bends_round_a_post_instead_of_passing_through():
	for physical in [true, false]:
		_visitor = Visitor.new(self, Vector3.ZERO).enter()
		_visitor.body.physical_arms = physical
		_visitor.put(1, Vector3(0.45, 1.2, -0.45))
		var post = Scenery.block(self, Vector3(0.1, 3, 0.1), Vector3(0.15, 1.5, -0.25))
		await ticks(5)
		await _visitor.reach(1, Vector3(0.12, 1.2, -0.43), 1.0)
		await during(0.2)
		snap(Vector3(0, 1.2, -0.2), 0.5)
		var elbow = _visitor.body.get_part_transform("RightLowerArm")
		var gaps = range(20).map(
			func(step):
				return (
					(elbow * Vector3(-0.01 * step, 0, 0) - post.position).slide(Vector3.UP).length()
				)
		)
		check_equal(
			gaps.min() > 0.075, physical, "whether the forearm is clear, by %.3f," % gaps.min()
		)
		check_under(_visitor.error(1), 0.03, "the palm's error")
		clear()
