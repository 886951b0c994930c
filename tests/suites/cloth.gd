extends HugCase

const ENGINE_DEPENDENT = true

## A point counts as deep in a part if it still is in it 1 cm farther along each of these.
const WAYS = [Vector3.UP, Vector3.DOWN, Vector3.LEFT, Vector3.RIGHT, Vector3.FORWARD, Vector3.BACK]

var _cloth
var _rest
## For each of the cape's vertices, its number among the cloth's points.
var _order
var _stretch = Vector3.ZERO
var _sunken = {}
var _gauges = {}


func _dress(clip):
	Scenery.ground(self)
	actor = Actor.from_file(self, Actor.MAIN_RIG)
	if not actor:
		return false
	var cape = Tailor.cape(actor.skeleton)
	_cloth = Tailor.sew(cape)
	await ticks(5)
	_rest = cape.global_transform * cape.mesh.surface_get_arrays(0)[Mesh.ARRAY_VERTEX]
	_order = Tailor.match_up(_rest, _cloth.get_points())
	check_equal(_cloth.get_points().size(), 400, "the simulated vertices")
	_add_gauges()
	actor.play(clip)
	await during(2.0)
	return true


## Each part's shape stands still somewhere far off, where Godot is asked what is inside it.
func _add_gauges():
	for proxy in actor.ragdoll.get_children(true).filter(func(child): return child is EmbracePart):
		var gauge = StaticBody3D.new()
		gauge.collision_layer = 1 << 19
		gauge.position = Vector3(3 * _gauges.size(), -20, 0)
		var shape = proxy.shape_owner_get_shape(0, 0)
		gauge.shape_owner_add_shape(gauge.create_shape_owner(gauge), shape)
		add_child(gauge)
		_gauges[proxy] = [gauge.position, Tailor.bounds(shape.points).grow(-0.01)]


func _is_deep(point):
	var query = PhysicsPointQueryParameters3D.new()
	query.collision_mask = 1 << 19
	for way in WAYS:
		query.position = point + way * 0.01
		if not get_world_3d().direct_space_state.intersect_point(query):
			return false
	return true


func _watch(_share = 0.0):
	var points = _cloth.get_points()
	_stretch = _stretch.max(Tailor.stretches(_order.map(func(at): return points[at]), _rest))
	for proxy in _gauges:
		var local = proxy.global_transform.affine_inverse() * points
		var box = _gauges[proxy][1]
		for index in local.size():
			if box.has_point(local[index]) and _is_deep(local[index] + _gauges[proxy][0]):
				_sunken[index] = proxy.name


func _check_cape():
	check_under(maxf(_stretch.x, _stretch.y), 0.05, "the stretch of its worst column or row")
	check_under(_sunken.size(), 4, "the vertices that were ever 1 cm inside")
	var figures = [100 * _stretch.x, 100 * _stretch.y, 100 * _stretch.z, _sunken.size()]
	note("down %.1f%%, across %.1f%%, one edge %.1f%%; %d vertices were inside" % figures)


func _init():
	viewpoints = [Vector3(2.5, 0.2, 0), Vector3(-1.2, 0.6, -2.1)]


func _snap_back():
	snap(actor.at("Hips") + Vector3(0, 0.05, -0.1))


func test_a_cape_keeps_its_length_and_stays_out_of_a_dancer():
	if not await _dress("Dance_Loop"):
		return
	for moment in 8:
		await during(0.4, _watch)
		_snap_back()
	_check_cape()


func test_a_cape_keeps_its_length_and_stays_out_of_the_body_in_a_hug():
	if not await _dress("Idle_Loop"):
		return
	visitor = Visitor.new(self).enter()
	await during(0.5)
	var width = Tailor.bounds(_cloth.get_points()).size.x
	_snap_back()
	await visitor.move(Vector3(0, 0, actor.at("Chest").z + 0.22), HugMotion.OPEN, 1.0, _watch)
	for closure in [0.6, 1.0]:
		await visitor.set_arms(lerpf(HugMotion.OPEN, HugMotion.CLOSED, closure), 0.4, _watch)
		_snap_back()
	await during(2.0, _watch)
	_snap_back()
	check(actor.detector.is_hugging(), "it is hugged")
	await visitor.set_arms(HugMotion.OPEN, 0.6, _watch)
	_snap_back()
	await visitor.move(Vector3(0, 0, 1.2), HugMotion.HANGING, 1.5, _watch)
	await during(1.5, _watch)
	_snap_back()
	check_under(absf(Tailor.bounds(_cloth.get_points()).size.x - width), 0.1, "its change of width")
	_check_cape()


func test_a_cape_survives_a_teleport_a_run_and_a_fall():
	if not await _dress("Idle_Loop"):
		return
	await during(2.0)
	var before = actor.model.global_transform.affine_inverse() * _cloth.get_points()
	actor.model.global_transform = Transform3D(Basis(Vector3.UP, 2.0), Vector3(8, 0, -6))
	var gaps = [0.0]
	await ticks(2)
	for tick in 30:
		var now = actor.model.global_transform.affine_inverse() * _cloth.get_points()
		gaps.append(range(400).map(func(at): return now[at].distance_to(before[at])).max())
		await ticks()
	check_under(gaps.max(), 0.06, "how far the teleport disturbs it")
	actor.model.global_transform = Transform3D(Basis(), Vector3(0, 0, -8))
	actor.play("Jog_Fwd_Loop")
	await ticks(3)
	for moment in 4:
		var run = func(share):
			actor.model.position.z += minf(moment + share, 1.0) * 4.0 * tick_length()
			_watch()
		await during(0.5, run)
		_snap_back()
	var trail = actor.at("Hips").z - Tailor.bounds(_cloth.get_points()).position.z
	check_over(trail, 0.4, "how far it trails behind a runner")
	actor.ragdoll.mode = ActiveRagdoll.MODE_LIMP
	for moment in 4:
		await during(0.5, _watch)
		_snap_back()
	check_over(Tailor.bounds(_cloth.get_points()).position.y, -0.05, "its lowest point")
	check_under(_stretch.x, 0.15, "its stretch")
	note("down %.1f%%; %d vertices were inside" % [100 * _stretch.x, _sunken.size()])


func test_the_player_grabs_a_cape_and_draws_its_wearer_back():
	Scenery.ground(self)
	actor = Actor.mannequin(self)
	_cloth = Tailor.sew(Tailor.cape(actor.skeleton, "Chest", "Neck", Vector3.ZERO))
	visitor = Visitor.new(self, Vector3(0, 0, -0.65))
	visitor.stance.basis = Basis(Vector3.UP, PI)
	visitor.enter()
	await during(2.0)
	var grabs = record(visitor.body.grabbed)
	var spot = Array(_cloth.get_points()).reduce(
		func(best, point):
			return point if absf(point.y - 0.9) < 0.05 and point.z < best.z else best,
		Vector3.BACK
	)
	await visitor.reach(1, spot + Vector3.FORWARD * 0.04, 0.8)
	check(visitor.body.grab("RightHand"), "the hand takes hold")
	await ticks(2)
	check_equal(grabs, [[&"RightHand", _cloth, &""]], "grabbed")
	check_equal(visitor.body.get_held("RightHand"), _cloth, "what is held")
	var start = actor.at("Hips")
	for moment in 6:
		var offset = Vector3(0, 0.07 if moment < 3 else 0.0, -0.2)
		await during(0.6, func(_share): visitor.origin.position.z -= 0.2 / 0.6 * tick_length())
		await visitor.shift([Vector3.ZERO, offset * Vector3.UP], 0.1)
		_snap_back()
	var gap = Array(_cloth.get_points()).map(visitor.at("RightHand").distance_to).min()
	check_under(gap, 0.03, "the cloth's distance from the palm")
	check_over(start.z - actor.at("Hips").z, 0.2, "how far the wearer is drawn")
	visitor.body.release("RightHand")
	await during(2.0)
	_snap_back()
	check_under(Tailor.bounds(_cloth.get_points()).position.y, 0.55, "its hem once it is let go")


func test_a_curtain_gives_way_to_the_player_and_then_sleeps():
	Scenery.ground(self)
	_cloth = Tailor.sew(Tailor.sheet(self, Vector3(0, 1.3, 0), 41, 1.6))
	visitor = Visitor.new(self).enter()
	await during(1.0)
	check_equal(_cloth.get_points().size(), 400, "the simulated vertices")
	for depth in [0.3, 0.0, -0.3, -0.6, -1.0, -2.0]:
		await visitor.move(Vector3(0, 0, depth), HugMotion.HANGING, 0.5)
		snap(Vector3(0, 1.2, -0.2), 1.3)
		var lag = visitor.at("Chest").z - depth
		check_under(lag, 0.2, "how far the torso is behind the eyes")
		if depth == -0.3:
			var box = Tailor.bounds(_cloth.get_points())
			check_under(box.position.z, visitor.at("Chest").z - 0.08, "its foremost point")
	await during(12.0)
	check_under(Tailor.bounds(_cloth.get_points()).size.z, 0.15, "its depth afterward")
	check(_cloth.is_sleeping(), "it sleeps")


## A sheet that is pinned all round its edge, or on two opposite edges.
func _stretch_sheet(place, size, all_round):
	var instance = Tailor.sheet(self, place, 20, size)
	var freedom = func(at):
		var out = maxf(absf(at.x), absf(at.y) if all_round else 0.0)
		return 0.0 if out > 0.49 * size else 1.0
	var vertices = Array(instance.mesh.get_mesh_arrays()[Mesh.ARRAY_VERTEX])
	_cloth = Tailor.sew(instance, {vertex_freedom = vertices.map(freedom)})


func test_taut_cloth_stops_a_palm_and_a_torso():
	for all_round in [true, false]:
		clear()
		Scenery.ground(self)
		_stretch_sheet(Vector3(0, 1.2, 0), 1.2, all_round)
		visitor = Visitor.new(self, Vector3(0, 0, 0.3)).enter()
		await visitor.reach(1, Vector3(0.1, 1.25, 0.15), 0.6)
		await visitor.reach(1, Vector3(0.1, 1.25, -0.32), 1.0)
		await during(1.5)
		snap(Vector3(0, 1.2, 0), 1.0)
		var behind = Tailor.bounds(_cloth.get_points()).position.z
		check_over(visitor.at("RightHand").z, -0.2, "where the palm is stopped")
		check_under(behind, visitor.at("RightHand").z, "the cloth's deepest point")
		await visitor.move(Vector3(0, 0, 0.4), HugMotion.HANGING, 0.7)
		await visitor.move(Vector3(0, 0, -0.25), HugMotion.HANGING, 1.5)
		await during(1.0)
		snap(Vector3(0, 1.2, 0), 1.0)
		check_over(visitor.at("Chest").z, -0.12, "where the torso is stopped")


func test_a_hammock_catches_a_crate_and_a_character():
	Scenery.ground(self)
	_stretch_sheet(Transform3D(Basis(Vector3.RIGHT, -PI / 2), Vector3(0, 1, 0)), 2.2, true)
	var crate = Scenery.crate(self, 5.0, Vector3.ONE * 0.3, Vector3(0.1, 1.6, 0))
	await during(3.0)
	snap(Vector3.UP, 1.4)
	check_between(crate.position.y, 0.7, 1.2, "the crate's height")
	check_under(crate.linear_velocity.length(), 0.15, "its speed")
	crate.free()
	actor = Actor.mannequin(self)
	actor.ragdoll.mode = ActiveRagdoll.MODE_LIMP
	actor.model.transform = Transform3D(Basis(Vector3.RIGHT, -PI / 2), Vector3(0, 1.3, 0.9))
	await during(4.0)
	snap(Vector3.UP, 1.4)
	check_over(actor.at("Hips").y, 0.55, "the height of the character's hips")


func test_a_loose_sheet_drapes_over_a_table_and_is_carried_off():
	Scenery.ground(self)
	Scenery.block(self, Vector3(0.6, 0.9, 0.6), Vector3(0, 0.45, 0))
	var level = Transform3D(Basis(Vector3.RIGHT, -PI / 2), Vector3(0, 1.2, 0))
	_cloth = Tailor.sew(Tailor.sheet(self, level), {self_collision = true})
	visitor = Visitor.new(self, Vector3(0, 0, 0.9)).enter()
	for moment in 3:
		await during(0.3 + 0.5 * moment)
		snap(Vector3(0, 0.9, 0.1))
	var box = Tailor.bounds(_cloth.get_points())
	check_between(box.end.y, 0.9, 0.95, "its top")
	check_under(box.position.y, 0.75, "its corners")
	await visitor.reach(1, Vector3(0.1, 1.1, 0.22), 0.5)
	await visitor.reach(1, Vector3(0.1, 0.98, 0.22), 0.5)
	check(visitor.body.grab("RightHand"), "the hand takes hold")
	await visitor.reach(1, Vector3(0.3, 1.5, 0.4), 0.8)
	snap(Vector3(0, 0.9, 0.3))
	await during(1.0, func(_share): visitor.origin.position.x += tick_length())
	await during(1.0)
	snap(Vector3(1, 0.9, 0.3))
	check_over(Tailor.bounds(_cloth.get_points()).position.x, 0.7, "where it has got to")
	visitor.body.release("RightHand")
	await during(3.0)
	snap(Vector3(1, 0.5, 0.3))
	check_between(Tailor.bounds(_cloth.get_points()).end.y, 0.0, 0.35, "its top on the floor")


func test_a_sheet_with_self_collision_falls_in_folds():
	Scenery.ground(self)
	var upright = Transform3D(Basis(Vector3.RIGHT, 0.05), Vector3(0, 0.7, 0))
	var properties = {self_collision = true, pins = EmbraceCloth.PINS_NONE, air_drag = 0.0}
	_cloth = Tailor.sew(Tailor.sheet(self, upright), properties)
	for moment in 6:
		await during(0.15 if moment < 5 else 3.0)
		snap(Vector3(0, 0.3, 0), 0.6)
	var size = Tailor.bounds(_cloth.get_points()).size
	check(size.y > 0.05 and size.y < 0.3 and size.z < 0.8, "it lies in folds, at %s" % size)


func test_vertex_colour_and_paint_decide_how_far_a_flag_flies():
	var instance = Tailor.sheet(self, Vector3(0, 1.2, 0))
	var arrays = instance.mesh.get_mesh_arrays()
	var vertices = Array(arrays[Mesh.ARRAY_VERTEX])
	var colour = func(at): return Color.BLACK if at.x < -0.49 else Color.RED
	arrays[Mesh.ARRAY_COLOR] = PackedColorArray(vertices.map(colour))
	var mesh = ArrayMesh.new()
	mesh.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, arrays)
	mesh.surface_set_material(0, instance.mesh.material)
	instance.mesh = mesh
	_cloth = Tailor.sew(instance, {wind = Vector3(5, 0, -4)})
	for moment in 6:
		await during(0.45)
		snap(Vector3(0, 1.1, -0.2))
	var box = Tailor.bounds(_cloth.get_points())
	check(absf(box.position.x + 0.5) < 0.01 and box.position.z < -0.3, "it flies, in %s" % box)
	check_equal(instance.mesh, mesh, "the node's mesh")
	check_equal(Array(mesh.surface_get_arrays(0)[Mesh.ARRAY_VERTEX]), vertices, "its vertices")
	_cloth.vertex_freedom = vertices.map(func(at): return 0.0 if at.x < -0.49 else 0.05)
	await during(1.0)
	check_between(Tailor.bounds(_cloth.get_points()).position.z, -0.11, -0.05, "its reach at 10 cm")
	_cloth.free()
	check_equal(instance.get_base(), mesh.get_rid(), "what is drawn without the cloth")


func test_what_is_drawn_follows_the_points_with_its_normals():
	var instance = Tailor.sheet(self, Vector3(0, 1.2, 0), 40)
	_cloth = Tailor.sew(instance, {wind = Vector3(0, 0, 3), gusts = 0.0, damping = 5.0})
	await during(3.0)
	snap()
	check_over(Tailor.bounds(_cloth.get_points()).end.z, 0.3, "how far the wind lifts it")
	check(instance.get_base() != instance.mesh.get_rid(), "a mesh of its own is drawn")
	# Without a renderer there is no buffer to read back.
	if DisplayServer.get_name() == "headless":
		return
	var arrays = RenderingServer.mesh_surface_get_arrays(instance.get_base(), 0)
	var drawn = Tailor.bounds(instance.global_transform * arrays[Mesh.ARRAY_VERTEX])
	check_under(drawn.end.distance_to(Tailor.bounds(_cloth.get_points()).end), 0.02, "its offset")
	check_over(arrays[Mesh.ARRAY_NORMAL][820].y, 0.3, "how far a normal has turned up")


func test_a_models_own_cape_becomes_cloth():
	Scenery.ground(self)
	actor = Actor.from_file(self, "rigs/kaykit_knight.glb", "Running_A")
	if not actor:
		return
	_cloth = Tailor.sew(actor.model.find_children("*Cape*", "MeshInstance3D", true, false)[0])
	await during(1.0)
	var still = Tailor.bounds(_cloth.get_points())
	_snap_back()
	for moment in 5:
		var run = func(share): actor.model.position.z += minf(moment + share, 1) * 4 * tick_length()
		await during(0.4, run)
		snap(actor.at("Hips") + Vector3.UP * 0.5, 1.4)
	var flying = Tailor.bounds(_cloth.get_points())
	check_over(flying.size.z, still.size.z + 0.05, "its depth in a run")
	check_under(flying.get_center().distance_to(actor.at("Chest")), 0.8, "its distance")


func test_a_mesh_that_will_not_do_gets_a_message():
	var line = [Vector3.ZERO, Vector3.UP, Vector3.UP * 2]
	var huge = PackedVector3Array()
	huge.resize(250002)
	var cases = [
		[null, ["no triangles"]],
		[ArrayMesh.new(), ["no triangles"]],
		[Tailor.mesh_of(line, null, Mesh.PRIMITIVE_LINE_STRIP), ["no triangles"]],
		[Tailor.mesh_of(line), ["no triangles"]],
		[Tailor.mesh_of(huge), ["250002", "250000"]],
	]
	for case in cases:
		clear()
		_cloth = Tailor.sew(Tailor.show(self, case[0]), {name = "Rag"})
		await ticks(40)
		check_one_message(["Rag"] + case[1])
		check_equal(_cloth.get_points().size(), 0, "its points")
	_cloth.get_parent().mesh = QuadMesh.new()
	await ticks(20)
	check_equal(_cloth.get_points().size(), 4, "its points once the mesh is mended")
	_cloth.vertex_freedom = [1.0]
	await ticks(20)
	check_one_message(["1 values", "4 vertices", "Clear the paint"])
	clear()
	add_child(EmbraceCloth.new())
	await ticks(20)
	check_one_message(["MeshInstance3D"])


func test_closed_and_non_manifold_meshes_are_cloth_too():
	Scenery.ground(self)
	var fins = [Vector3.ZERO, Vector3.UP, Vector3.RIGHT, Vector3.LEFT, Vector3.BACK]
	for mesh in [
		SphereMesh.new(), BoxMesh.new(), Tailor.mesh_of(fins, [0, 1, 2, 0, 1, 3, 0, 1, 4])
	]:
		var instance = Tailor.show(self, mesh, Vector3.UP)
		_cloth = Tailor.sew(instance, {pins = EmbraceCloth.PINS_NONE})
		await during(2.0)
		var box = Tailor.bounds(_cloth.get_points())
		check(absf(box.position.y) < 0.03 and box.size.length() < 3.5, "it lands, in %s" % box)
		instance.free()
