extends HugCase

const ENGINE_DEPENDENT = true

var _thing
var _breaks


func _box(size):
	var mesh = BoxMesh.new()
	mesh.size = size
	mesh.material = StandardMaterial3D.new()
	mesh.material.albedo_color = Color(0.2, 0.4, 0.7)
	return mesh


func _add(mesh, place, properties = {}):
	_thing = EmbraceBreakable.new()
	_thing.position = place
	for property in properties:
		_thing.set(property, properties[property])
	if mesh:
		Tailor.show(_thing, mesh)
	_breaks = record(_thing.broke)
	add_child(_thing)
	return _thing


## With no gravity and no damping.
func _add_floating(mesh, properties = {}):
	var free = {gravity_scale = 0.0, linear_damp_mode = 1, angular_damp_mode = 1}
	return _add(mesh, Vector3.UP, free.merged(properties))


func _bodies():
	return Array(_thing.get_debris()) + ([] if _thing.freeze else [_thing])


func _momentum():
	var add = func(sum, body): return sum + body.linear_velocity * body.mass
	return _bodies().reduce(add, Vector3.ZERO)


func _broken_bonds():
	var bonds = range(_thing.get_bond_count())
	return bonds.filter(func(bond): return _thing.get_bond_hardness_scale(bond) == 0)


func test_a_hit_breaks_only_past_the_threshold_and_only_near_it_and_keeps_momentum():
	_add_floating(_box(Vector3(1.2, 0.3, 0.3)), {mass = 4.0, chunk_count = 30})
	await ticks(3)
	var end = Vector3(0.6, 1, 0)
	for repeat in 5:
		check(not _thing.hit(end, Vector3.LEFT * 1.9), "a light hit breaks nothing")
		_thing.apply_central_impulse(Vector3.RIGHT * 1.9)
	check_equal([_broken_bonds(), _thing.is_broken()], [[], false], "the broken bonds")
	_thing.linear_velocity = Vector3(0, 0, 0.5)
	_thing.angular_velocity = Vector3.ZERO
	await ticks(2)
	snap(Vector3.UP, 0.8)
	var expected = Vector3(0, 0, 2) + Vector3.LEFT * 6.0
	check(_thing.hit(_thing.to_global(Vector3(0.6, 0, 0)), Vector3.LEFT * 6.0), "a hard hit does")
	var places = _broken_bonds().map(func(bond): return _thing.get_bond_position(bond).x)
	check_over(places.min(), 0.1, "the place of the farthest broken bond")
	await ticks(3)
	var error = _momentum().distance_to(expected) / expected.length()
	check_under(error, 0.05, "the error in momentum")
	var mass = _bodies().reduce(func(sum, body): return sum + body.mass, 0.0)
	check_between(mass, 3.99, 4.01, "the mass of all the pieces")
	if check_equal(_breaks.size(), 1, "the breaks"):
		check_equal(_breaks[0].slice(1), [Vector3.LEFT * 6.0, _thing.get_debris()], "the signal")
	for moment in 3:
		await during(0.15)
		snap(Vector3.UP, 0.8)
	var late = _momentum().distance_to(expected) / expected.length()
	check_under(late, 0.05, "the error in momentum later on")
	var figures = [places.size(), _thing.get_bond_count(), 100 * error, 100 * late]
	note("%d of %d bonds; momentum off by %.2f%%, and later %.2f%%" % figures)


func test_pieces_of_a_spinning_thing_go_on_as_they_moved():
	_add_floating(_box(Vector3(1.0, 0.1, 0.1)), {chunk_count = 4, debris_mask = 0})
	_thing.angular_velocity = Vector3.UP * 3.0
	await ticks(10)
	_thing.shatter()
	await ticks()
	check_equal(_thing.get_debris().size(), 4, "the pieces")
	for piece in _thing.get_debris():
		var arm = piece.to_global(piece.center_of_mass) - Vector3.UP
		check_under(piece.linear_velocity.distance_to((Vector3.UP * 3.0).cross(arm)), 0.1, "a slip")
		check_between(piece.angular_velocity.y, 2.8, 3.2, "a piece's spin")


func test_a_vase_that_is_set_down_stays_whole_and_one_that_is_shoved_off_breaks():
	Scenery.ground(self)
	Scenery.block(self, Vector3(0.3, 1.0, 0.3), Vector3(0, 0.5, 0))
	_add(DemoVase.turn(), Vector3(0, 1.02, 0), {chunk_count = 24})
	visitor = Visitor.new(self, Vector3(0, 0, 0.6)).enter()
	await visitor.reach(1, Vector3(0, 1.15, 0.3), 1.5)
	check(not _thing.is_broken(), "it is whole on its stand")
	snap(Vector3(0, 0.7, -0.3), 0.8)
	await visitor.reach(1, Vector3(0, 1.15, -0.1), 0.7)
	for moment in 6:
		snap(Vector3(0, 0.7, -0.3), 0.8)
		await during(0.12)
	await during(3.0)
	check_over(_thing.get_debris().size(), 8, "its pieces")
	var middles = _thing.get_debris().map(func(piece): return piece.to_global(piece.center_of_mass))
	var heap = Tailor.bounds(middles)
	snap(heap.get_center(), 0.4)
	check(heap.position.y > -0.01 and heap.end.y < 0.2, "they lie on the floor, in %s" % heap)
	check_under(heap.size.length(), 3.0, "the heap's size")


func test_a_punch_breaks_a_pane_and_leaning_on_it_does_not():
	var properties = {freeze = true, mass = 5.0, chunk_count = 60, hardness = 1.0}
	Scenery.ground(self)
	_add(_box(Vector3(1.2, 2.0, 0.04)), Vector3.UP, properties)
	visitor = Visitor.new(self, Vector3(0, 0, 0.5)).enter()
	await visitor.reach(1, Vector3(0.1, 1.3, 0.2), 0.6)
	await visitor.reach(1, Vector3(0.1, 1.3, -0.1), 2.0)
	check_over(visitor.body.get_contact_force("RightHand").length(), 80, "the force of the hand")
	check(not _thing.is_broken(), "it bears that")
	await visitor.reach(1, Vector3(0.1, 1.3, 0.35), 0.6)
	await visitor.reach(1, Vector3(0.1, 1.3, -0.15), 0.15)
	for moment in 5:
		await during(0.15)
		snap(Vector3.UP, 1.1)
	check_between(_thing.get_debris().size(), 1, 30, "the pieces that a punch knocks out")
	check_under(visitor.at("RightHand").z, -0.08, "where the hand has got to")
	check_equal(_thing.position, Vector3.UP, "where the rest of it is")


func test_a_thrown_crate_breaks_a_wall():
	Scenery.ground(self)
	var properties = {freeze = true, mass = 60.0, chunk_count = 40, hardness = 10.0}
	_add(_box(Vector3(1.5, 1.5, 0.15)), Vector3.UP * 0.75, properties)
	Scenery.crate(self, 10.0, Vector3.ONE * 0.25, Vector3(0, 1.1, 1)).linear_velocity.z = -7.0
	for moment in 6:
		await during(0.15)
		snap(Vector3.UP * 0.7, 1.2)
	check_over(_thing.get_debris().size(), 4, "its pieces")
	check_between(_breaks[0][1].z, -75, -60, "the impulse")


func _striker(kind):
	var body = ClassDB.instantiate(kind)
	var shape = CollisionShape3D.new()
	shape.shape = BoxShape3D.new()
	shape.shape.size = Vector3.ONE * 0.2
	body.add_child(shape)
	body.position = Vector3(0.3, 1.4, 0.8)
	if body is RigidBody3D:
		body.freeze_mode = RigidBody3D.FREEZE_MODE_KINEMATIC
		body.freeze = true
	add_child(body)
	return body


func test_a_kinematic_body_breaks_a_frozen_pane_unless_it_is_slow_or_passes_by():
	for kind in ["AnimatableBody3D", "CharacterBody3D", "RigidBody3D"]:
		for velocity in [Vector3(0, 0, -4), Vector3(0, 0, -0.25), Vector3(-3, 0, 0)]:
			clear()
			Scenery.ground(self)
			var properties = {freeze = true, mass = 5.0, chunk_count = 30, hardness = 4.0}
			_add(_box(Vector3(1.2, 2.0, 0.04)), Vector3.UP, properties)
			var body = _striker(kind)
			body.position.z = 0.15 - 0.2 * velocity.z
			await during(0.1)
			var move = func(_share):
				if body is CharacterBody3D:
					body.velocity = velocity
					body.move_and_slide()
				else:
					body.position += velocity * tick_length()
			await during(0.4, move)
			var case = "%s at %s" % [kind, velocity]
			check_equal(_thing.is_broken(), velocity.z < -1, "whether it is broken by a " + case)
			if _breaks:
				check_under(_breaks[0][0].distance_to(Vector3(0.3, 1.4, 0)), 0.2, "the hit's miss")
				check_between(_breaks[0][1].z, -22, -15, "the impulse of a " + case)


func test_nested_chunks_break_again():
	_add_floating(_box(Vector3.ONE * 0.4), {chunk_count = 4, nested_chunk_count = 4, scatter = 1.0})
	await ticks(2)
	_thing.hit(Vector3.UP, Vector3.BACK * 6.0)
	check_equal(_bodies().size(), 4, "the pieces after one hit")
	await during(0.3)
	var piece = _thing.get_debris()[0]
	_thing.hit(piece.to_global(piece.center_of_mass), Vector3.BACK * 8.0)
	await ticks(2)
	check_equal([_bodies().size(), _breaks.size()], [7, 2], "the pieces and breaks after another")


func test_an_artists_chunks_are_bonded_each_with_its_hardness():
	_add_floating(null)
	for index in 3:
		Tailor.show(_thing, _box(Vector3.ONE * 0.2), Vector3.RIGHT * 0.2 * (index - 1))
	await ticks(2)
	check_equal(_thing.get_bond_count(), 2, "the bonds")
	var left = 0 if _thing.get_bond_position(0).x < 0 else 1
	_thing.set_bond_hardness_scale(left, 50.0)
	_thing.hit(Vector3.UP, Vector3.BACK * 10.0)
	check_equal(_broken_bonds(), [1 - left], "the broken bonds")
	check_between(_thing.mass, 0.66, 0.67, "the mass that is left")
	_thing.repair()
	await ticks(2)
	check_equal([_thing.mass, _thing.get_debris(), _broken_bonds()], [1.0, [], []], "all, repaired")
	check(_thing.get_children().all(func(mesh): return mesh.visible), "its meshes are shown again")


func test_cut_faces_have_uvs_and_a_material_of_their_own():
	for material in [null, StandardMaterial3D.new()]:
		var ring = TorusMesh.new()
		ring.inner_radius = 0.2
		ring.outer_radius = 0.45
		ring.material = _box(Vector3.ONE).material
		_add_floating(ring, {cut_material = material, chunk_count = 8, scatter = 1.0})
		await ticks(2)
		_thing.hit(Vector3.UP, Vector3.DOWN * 0.01)
		_thing.shatter()
		for piece in _thing.get_debris():
			piece.linear_velocity = piece.center_of_mass
			var view = piece.get_child(0, true)
			var inside = view.get_active_material(0)
			check(inside == material if material else inside is ShaderMaterial, "the cut material")
			check_equal(view.get_active_material(1), ring.material, "the outer material")
			var uvs = view.mesh.surface_get_arrays(0)[Mesh.ARRAY_TEX_UV]
			check_over(Array(uvs).map(uvs[0].distance_to).max(), 0.01, "the spread of its UVs")
		await during(0.7)
		snap(Vector3.UP, 0.7)
		clear()


func test_debris_passes_through_bodies_unless_asked_and_is_capped():
	for meets in [false, true]:
		await meet()
		var contacts = record(actor.ragdoll.contact_started)
		var properties = {debris_touchable = meets, max_debris = 10, debris_lifetime = 2.0}
		_add(_box(Vector3(0.5, 0.1, 0.3)), Vector3(0, 2.0, 0), properties)
		_thing.shatter()
		await during(1.5)
		var pieces = _thing.get_debris()
		check_equal(pieces.size(), 10, "the pieces")
		check_equal(contacts.any(func(contact): return contact[1] in pieces), meets, "any contact")
		if not meets:
			var heap = Tailor.bounds(
				pieces.map(func(own): return own.to_global(own.center_of_mass))
			)
			check(heap.end.y < 0.3 and heap.position.y > 0, "they lie on the floor, in %s" % heap)
		await during(0.6)
		check_equal(_thing.get_debris(), [], "the pieces after their lifetime")
		check(not pieces.any(is_instance_valid), "they are freed")


func test_a_bake_is_saved_and_a_stale_one_is_told_of():
	_add_floating(_box(Vector3.ONE * 0.4), {fracture_seed = 7})
	var places = range(_thing.get_bond_count()).map(_thing.get_bond_position)
	check(_thing.bake(), "it bakes")
	_thing.get_child(0).owner = _thing
	var packed = PackedScene.new()
	packed.pack(_thing)
	ResourceSaver.save(packed, "user://baked.tscn")
	clear()
	_thing = (
		ResourceLoader.load("user://baked.tscn", "", ResourceLoader.CACHE_MODE_IGNORE).instantiate()
	)
	add_child(_thing)
	check_equal(range(_thing.get_bond_count()).map(_thing.get_bond_position), places, "its bonds")
	check_equal(logged.take(), [], "the log")
	_thing.fracture_seed = 8
	check(range(_thing.get_bond_count()).map(_thing.get_bond_position) != places, "a seed matters")
	check_one_message(["other meshes or settings", "Bake it again"])
	clear()
	_add_floating(BoxMesh.new()).bake()
	_thing.get_child(0).mesh = PrismMesh.new()
	await ticks(35)
	check_one_message(["other meshes or settings"])
	check_between(_thing.center_of_mass.y, -0.17, -0.16, "the centre of a prism in the same bounds")


func test_one_large_chunk_goes_on_as_the_node():
	for is_frozen in [false, true]:
		_add_floating(_box(Vector3.ONE * 0.4), {freeze = is_frozen})
		Tailor.show(_thing, _box(Vector3.ONE * 0.2), Vector3.UP * 0.3)
		await ticks(2)
		check(_thing.hit(Vector3.UP * 1.3, Vector3.BACK * 5.0), "the small one comes off")
		check_equal(_thing.get_debris().size(), 1, "the pieces")
		check_between(_thing.mass, 0.88, 0.9, "the mass that is left")
		clear()


func test_a_crack_that_frees_nothing_is_no_break():
	_add_floating(_box(Vector3.ONE * 0.2), {freeze = true})
	Tailor.show(_thing, _box(Vector3.ONE * 0.2), Vector3.RIGHT * 0.2)
	await ticks(2)
	check(not _thing.hit(Vector3.UP, Vector3.BACK * 5.0), "both stay on their base")
	await ticks(2)
	check_equal([_broken_bonds(), _breaks], [[0], []], "the broken bonds, and the signals")


func test_it_is_shattered_from_an_areas_signal():
	var area = Area3D.new()
	_add_floating(BoxMesh.new(), {max_debris = 0})
	for body in [area, _thing]:
		var shape = CollisionShape3D.new()
		shape.shape = BoxShape3D.new()
		body.add_child(shape)
	_thing.repair()
	area.position = Vector3.UP
	area.body_entered.connect(func(body): body.shatter(), CONNECT_ONE_SHOT)
	add_child(area)
	var ray = PhysicsRayQueryParameters3D.create(Vector3.UP * 3, Vector3.ZERO)
	await ticks(5)
	check(not get_world_3d().direct_space_state.intersect_ray(ray), "nothing solid is left")
	_thing.repair()
	await ticks(3)
	check(get_world_3d().direct_space_state.intersect_ray(ray), "it is solid again")


func test_a_mesh_that_will_not_do_gets_a_message():
	var corners = [
		Vector3.ZERO, Vector3.RIGHT, Vector3.UP, Vector3.BACK, Vector3.DOWN, Vector3.FORWARD
	]
	var solid = [0, 1, 2, 0, 3, 1, 0, 2, 3, 1, 3, 2]
	var dense = SphereMesh.new()
	dense.radial_segments = 200
	dense.rings = 200
	var cases = [
		[null, ["no mesh"]],
		[ArrayMesh.new(), ["no triangles"]],
		[Tailor.mesh_of(corners, solid.slice(3)), ["open"]],
		[Tailor.mesh_of(corners, solid + [0, 1, 4]), ["manifold"]],
		[dense, ["50000"]],
	]
	for case in cases:
		clear()
		_add(case[0], Vector3.UP, {name = "Pot"})
		await ticks(70)
		check(not _thing.hit(Vector3.UP, Vector3.ONE * 100), "nothing breaks")
		check_one_message(["Pot"] + case[1])


func test_a_handler_may_free_move_or_repair_it():
	Scenery.ground(self)
	var deeds = [
		func(): _thing.queue_free(),
		func(): _thing.repair(),
		func(): _thing.reparent(get_child(0)),
		func(): _thing.get_debris().map(func(piece): piece.free()),
		func(): _thing.shatter(),
	]
	for deed in deeds:
		_add(_box(Vector3.ONE * 0.3), Vector3.UP, {nested_chunk_count = 2})
		_thing.broke.connect(func(..._arguments): deed.call(), CONNECT_ONE_SHOT)
		await during(1.0)
		check_over(_breaks.size(), 1, "the breaks")
		if is_instance_valid(_thing):
			_thing.free()
