extends TestCase

const ENGINE_DEPENDENT = true

var _root
var _walker


func _shapes():
	var box = BoxShape3D.new()
	box.size = Vector3(0.4, 1.75, 0.4)
	var prism = CylinderMesh.new()
	prism.top_radius = 0.2
	prism.bottom_radius = 0.2
	prism.height = 1.75
	prism.radial_segments = 8
	return {capsule = null, box = box, convex = prism.create_convex_shape()}


func _spawn(shape = null, at = Vector3.ZERO):
	_root = Node3D.new()
	_root.position = at
	_walker = EmbraceWalker.new()
	_walker.shape = shape
	_root.add_child(_walker)
	add_child(_root)
	await ticks(3)


func _player():
	var visitor = Visitor.new(self, Vector3.ZERO).enter()
	_root = visitor.origin
	_walker = EmbraceWalker.new()
	_root.add_child(_walker)
	await ticks(3)
	return visitor


func _walk(velocity, seconds):
	_walker.desired_velocity = velocity
	await during(seconds)
	_walker.desired_velocity = Vector3.ZERO


## A ramp that rises toward -Z from z = -1.
func _ramp(degrees):
	var tilt = Transform3D(Basis(Vector3.RIGHT, deg_to_rad(degrees)), Vector3(0, 0, -1))
	Scenery.block(self, Vector3(4, 1, 12), tilt.translated_local(Vector3(0, -0.5, -5)))


func test_it_climbs_20_cm_steps_and_not_35_cm():
	var shapes = _shapes()
	for title in shapes:
		for speed in [0.4, 2.0]:
			Scenery.ground(self)
			for step in 5:
				Scenery.block(
					self,
					Vector3(2, 0.2 * (step + 1), 4),
					Vector3(0, 0.1 * (step + 1), -3 - 0.28 * step)
				)
			Scenery.block(self, Vector3(2, 1.35, 1), Vector3(0, 0.675, -3.5))
			await _spawn(shapes[title])
			await _walk(Vector3.FORWARD * speed, 3.4 / speed)
			check_under(
				_root.position.distance_to(Vector3(0, 1, -2.79)), 0.02, title + " off the top step"
			)
			await _walk(Vector3.BACK * speed, 3.0 / speed)
			check_under(absf(_root.position.y), 0.002, title + "'s height after coming down")
			clear()


func test_it_climbs_and_stands_on_40_degrees_and_slides_down_55():
	var shapes = _shapes()
	for title in shapes:
		Scenery.ground(self)
		_ramp(40)
		await _spawn(shapes[title])
		await _walk(Vector3.FORWARD * 1.5, 2.5)
		var stood = _root.position
		await during(1.0)
		check_over(stood.y, 2.0, title + "'s height on 40°")
		check_under(_root.position.distance_to(stood), 0.001, title + "'s creep")
		check_between(
			rad_to_deg(_walker.get_floor_normal().angle_to(Vector3.UP)), 39.5, 40.5, "the normal"
		)
		clear()

		Scenery.ground(self)
		_ramp(55)
		await _spawn(shapes[title], Vector3(0, 3.3, -3))
		await during(2.0)
		check_under(_root.position.y, 0.01, title + "'s height after a slide")
		await _walk(Vector3.FORWARD * 1.5, 3.0)
		check_under(_root.position.y, 0.1, title + "'s height after walking at 55°")
		clear()


func test_it_slides_along_a_wall():
	Scenery.ground(self)
	Scenery.block(self, Vector3(20, 3, 1), Vector3(0, 1.5, -1))
	await _spawn()
	await _walk(Vector3(1, 0, -1), 2.0)
	check_under(
		_root.position.distance_to(Vector3(2, 0, -0.29)), 0.02, "its offset from along the wall"
	)


func test_it_fits_a_low_doorway_with_a_threshold():
	var shapes = _shapes()
	for title in shapes:
		Scenery.ground(self)
		Scenery.block(self, Vector3(2, 0.04, 0.2), Vector3(0, 0.02, -1))
		Scenery.block(self, Vector3(2, 1, 0.2), Vector3(0, 2.35, -1))
		await _spawn(shapes[title])
		await _walk(Vector3.FORWARD, 2.0)
		check_under(_root.position.z, -1.9, "how far the %s gets" % title)
		clear()


func test_it_crouches_under_a_beam_and_stands_only_where_there_is_room():
	Scenery.ground(self)
	Scenery.block(self, Vector3(2, 1, 1), Vector3(0, 1.7, -1.5))
	await _spawn()
	await _walk(Vector3.FORWARD, 1.5)
	check_over(_root.position.z, -0.8, "how far it gets standing")
	_walker.crouching = true
	await _walk(Vector3.FORWARD, 0.7)
	_walker.crouching = false
	await during(0.3)
	check_between(_walker.get_height(), 1.0, 1.2, "its height under the beam")
	await _walk(Vector3.FORWARD, 1.2)
	check_between(_walker.get_height(), 1.72, 1.76, "its height beyond it")


func test_it_pushes_props_with_a_capped_force():
	Scenery.ground(self)
	var crate = Scenery.floating(self, 500.0, Vector3.ONE, Vector3(0, 0.6, -0.8))
	await _spawn()
	await _walk(Vector3.FORWARD * 2.0, 0.3)
	var before = crate.linear_velocity
	await _walk(Vector3.FORWARD * 2.0, 1.0)
	check_between((crate.linear_velocity - before).length() * 500.0, 190.0, 200.5, "the push")


func test_it_rides_a_lift_and_a_turntable_with_no_lag_and_so_does_a_prop():
	var motions = {
		up = func(time): return Transform3D(Basis(), Vector3.UP * 2.0 * time),
		down = func(time): return Transform3D(Basis(), Vector3.DOWN * 2.0 * time),
		across = func(time): return Transform3D(Basis(), Vector3.RIGHT * 2.0 * time),
		round = func(time): return Transform3D(Basis(Vector3.UP, time), Vector3()),
	}
	for title in motions:
		var deck = Scenery.platform(self, Vector3(6, 0.2, 6), Vector3())
		var prop = Scenery.crate(self, 2.0, Vector3.ONE * 0.2, Vector3(0.5, 0.2, 0))
		await _spawn(null, Vector3(1.5, 0.1, 0))
		var slips = []
		var prop_path = []
		for tick in 270:
			await ticks()
			deck.transform = motions[title].call(tick * tick_length())
			await get_tree().process_frame
			slips.append(deck.to_local(_root.position).distance_to(Vector3(1.5, 0.1, 0)))
			prop_path.append(deck.to_local(prop.position))
		var creep = prop_path[-1].distance_to(prop_path[-90])
		check_under(slips.max(), 0.001, "the walker's slip going " + title)
		check_under(_root.basis.z.distance_to(deck.basis.z), 0.001, "its turn against the deck")
		check_under(creep, 0.01, "the prop's creep")
		check_between(prop_path[-1].y, 0.179, 0.202, "the prop's height")
		note("%s: slip %.3f mm, prop's creep %.1f mm" % [title, slips.max() * 1000, creep * 1000])
		await ticks()
		clear()


func test_it_jumps_and_lands():
	Scenery.ground(self)
	await _spawn()
	check(_walker.jump(3.0) and not _walker.jump(3.0), "it jumps once")
	var heights = []
	await during(1.0, func(_share): heights.append(_root.position.y))
	check_between(heights.max(), 0.43, 0.47, "the jump's height")
	check(_walker.is_on_floor() and absf(_root.position.y) < 0.001, "it has landed")


func test_sticks_walk_where_the_head_faces_and_turn_about_it():
	Scenery.ground(self)
	var visitor = await _player()
	await visitor.move(Vector3(1, 0, 0.5), HugMotion.HANGING, 1.0)
	var head = visitor.camera.global_position
	visitor.headset.controller(1).set_input(&"primary", Vector2.RIGHT)
	await during(0.5)
	check_between(rad_to_deg(_root.rotation.y), -45.01, -44.99, "the angle after one long flick")
	_walker.turn_mode = EmbraceWalker.TURN_SMOOTH
	await during(1.0)
	check_between(rad_to_deg(_root.rotation.y), -166.0, -164.0, "the angle after a smooth turn")
	check_under(visitor.camera.global_position.distance_to(head), 0.001, "the head's move")
	visitor.headset.controller(1).set_input(&"primary", Vector2.ZERO)
	visitor.headset.controller(0).set_input(&"primary", Vector2(0, 1))
	await during(1.0)
	var ahead = head - visitor.camera.global_basis.z * 2.0
	check_under(
		visitor.camera.global_position.distance_to(ahead), 0.03, "the offset from 2 m ahead"
	)
	check_under(visitor.error(1), 0.001, "the palm's error")


func test_leaning_over_a_table_or_into_a_wall_leaves_the_origin_put():
	for height in [0.75, 3.0]:
		Scenery.ground(self)
		Scenery.block(self, Vector3(2, height, 1), Vector3(0, height / 2, -0.8))
		var visitor = await _player()
		await visitor.move(Vector3(0, -0.25, -0.8), HugMotion.HANGING, 1.0)
		await during(0.5)
		await visitor.move(Vector3.ZERO, HugMotion.HANGING, 1.0)
		check_under(_root.position.length(), 0.001, "the origin's move")
		clear()


func test_a_crate_let_go_underfoot_launches_nothing():
	Scenery.ground(self)
	var visitor = await _player()
	var crate = await visitor.hold(2.0)
	await visitor.reach(1, Vector3(0.12, 0.12, 0), 1.5)
	await during(0.5)
	check_under(_root.position.length(), 0.001, "the origin's move while it is held")
	visitor.body.release("RightHand")
	var speeds = []
	await during(
		1.0,
		func(_share):
			speeds.append(crate.linear_velocity.length() + _walker.get_velocity().length())
	)
	check_under(speeds.max(), 0.6, "their speeds")
	check_under(_root.position.length(), 0.001, "the origin's move")
	await _walk(Vector3.BACK, 0.8)
	await _walk(Vector3.FORWARD, 1.5)
	check(crate.position.z < -0.3 or _root.position.y > 0.1, "the walker meets it again once clear")


func test_the_hug_works_with_a_walker_on_both():
	Scenery.ground(self)
	var actor = Actor.mannequin(self)
	actor.model.position.z = -1.0
	actor.model.add_child(EmbraceWalker.new())
	var visitor = await _player()
	await visitor.hug(actor)
	await during(1.5)
	check(actor.detector.is_hugging(), "it is hugged")
	check_under(_root.position.length(), 0.001, "the origin's move")


func test_a_concave_shape_is_refused():
	await _spawn(BoxMesh.new().create_trimesh_shape())
	check_one_message(["EmbraceWalker", "convex"])


func test_it_walks_evenly_on_a_huge_box_and_on_triangles():
	var mesh = PlaneMesh.new()
	mesh.size = Vector2(1000, 1000)
	for kind in ["box", "triangles", "plane"]:
		var ground = Scenery.block(self, Vector3(1000, 1, 1000), Vector3(0, -0.5, 0))
		if kind != "box":
			ground.position.y = 0
			ground.get_child(0).shape = (
				mesh.create_trimesh_shape() if kind == "triangles" else WorldBoundaryShape3D.new()
			)
		await _spawn()
		var heights = []
		var speeds = []
		_walker.desired_velocity = Vector3(1.2, 0, -1.6)
		for tick in 270:
			await ticks()
			heights.append(absf(_root.position.y))
			speeds.append(_walker.get_velocity().length())
		check_under(heights.max(), 0.001, "its bob on " + kind)
		check_over(speeds.min(), 1.97, "its least speed")
		clear()
