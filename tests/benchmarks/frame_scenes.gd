extends TestCase
## The scenes of the frame benchmark. Each is built with Embrace's nodes or with animation alone.

const JoltDoll = preload("jolt_doll.gd")

var has_embrace = true
## Is called before each tick.
var drive = func(): pass

## Gives a cape's vertices, in a scene that has one.
var _cape_points
var _cape_rest


func dolls(count):
	for index in count if has_embrace else 0:
		var doll = JoltDoll.new()
		doll.position = _place(index)
		add_child(doll)


func pushed(count):
	_add_floor()
	var actors = range(count).map(func(index): return _add_actor(_place(index)))
	var ragdolls = actors.map(func(actor): return actor.ragdoll) if has_embrace else []
	drive = func():
		var force = Vector3(0, 0, 20) * sin(Engine.get_physics_frames() * 0.03)
		for ragdoll in ragdolls:
			ragdoll.apply_force(&"Chest", force)


func idle(count):
	_add_floor()
	for index in count:
		_add_actor(_place(index))


func player_in_level(size):
	var random = RandomNumberGenerator.new()
	random.seed = 1
	var side = sqrt(5000.0 * size) * 2.0
	var district
	for index in 5000 * size:
		if index % 200 == 0:
			district = Node3D.new()
			add_child(district)
		var place = Vector3(random.randf() - 0.5, 0, random.randf() - 0.5) * side
		if place.length() > 1.0:
			Scenery.block(
				district, Vector3.ONE * 0.6, Transform3D(Basis(), place + Vector3.UP * 0.3)
			)
	var plane = PlaneMesh.new()
	plane.size = Vector2(side, side)
	plane.subdivide_width = int(sqrt(100000.0 * size))
	plane.subdivide_depth = plane.subdivide_width
	var ground = StaticBody3D.new()
	ground.add_child(CollisionShape3D.new())
	ground.get_child(0).shape = plane.create_trimesh_shape()
	add_child(ground)
	var visitor = _add_visitor(Vector3.ZERO)
	drive = func():
		visitor.closure = HugMotion.OPEN * (0.5 + 0.5 * sin(Engine.get_physics_frames() * 0.03))
		visitor.pose()


func hug(_count):
	Scenery.ground(self)
	var actor = _add_actor(Vector3.ZERO)
	var visitor = _add_visitor(Vector3(0, 0, 1))
	await during(0.5)
	if has_embrace:
		await visitor.hug(actor)
		await during(1.0)
		assert(actor.detector.is_hugging())
	drive = func(): visitor.pose()


## Each opens and lowers their arms.
func remotes(count):
	_add_floor()
	var wave = func(remote):
		for beat in 8:
			await remote.set_arms(HugMotion.OPEN * ((beat + 1) % 2), 1.0)
	var streams = []
	for index in count if has_embrace else 0:
		var place = Vector3(2.6 * index - 7.3, 0, 0) if index < 2 else _place(index)
		streams.append(await PoseStream.record(self, Transform3D(Basis(), place), wave))
	var visitor = _add_visitor(Vector3.LEFT * 6)
	streams.map(func(stream): stream.play(self))
	drive = func(): visitor.pose()


## Four of them stand round the player.
func crowd(count):
	_add_floor()
	for index in count:
		var near = Vector3.BACK.rotated(Vector3.UP, index * PI / 2) * 0.9 + Vector3.LEFT * 6
		_add_actor(near if index < 4 else _place(index - 4))
	var visitor = _add_visitor(Vector3.LEFT * 6)
	drive = func(): visitor.pose()


## The player walks between two of its rows, so that characters keep waking and dozing off.
func waking(count):
	idle(count)
	var visitor = _add_visitor(Vector3(13.5, 0, 24))
	drive = func():
		visitor.origin.position.z -= 1.5 * tick_length()
		visitor.pose()


## Each touch is cut short by the next.
func planning(_count):
	Scenery.ground(self)
	var actor = _add_actor(Vector3.ZERO)
	var visitor = _add_visitor(Vector3(0, 0, 0.6))
	var touches = ["touch_shoulder", "pat_head", "hug", "high_five"]
	var clock = [0]
	drive = func():
		visitor.pose()
		clock[0] += 1
		if has_embrace and clock[0] % 120 == 0:
			touches.push_back(touches.pop_front())
			assert(actor.touch.start(touches[0], visitor.body))


## In this and the following, only the thing in question is left out of the scene without Embrace.
func cape(_count):
	await _dress(
		func(cloak, _skeleton):
			var cloth = Tailor.sew(cloak)
			await ticks(5)
			var order = Tailor.match_up(_cape_rest, cloth.get_points())
			_cape_points = func():
				var points = cloth.get_points()
				return order.map(func(at): return points[at])
	)


## The same cape as a SoftBody3D: Godot's defaults at a `precision` of 0, and else full stiffness.
func soft_body(precision):
	await _dress(
		func(cloak, skeleton):
			var collar = BoneAttachment3D.new()
			collar.bone_name = cloak.bone
			skeleton.add_child(collar)
			await ticks(2)
			var soft = SoftBody3D.new()
			var arrays = cloak.mesh.surface_get_arrays(0)
			soft.mesh = Tailor.mesh_of(_cape_rest, arrays[Mesh.ARRAY_INDEX])
			soft.collision_mask = -1
			if precision > 0:
				soft.simulation_precision = precision
				soft.linear_stiffness = 1.0
			cloak.free()
			add_child(soft)
			var pins = collar.global_transform.affine_inverse() * _cape_rest.slice(0, DemoCape.SIDE)
			for pin in pins.size():
				soft.set_point_pinned(pin, true)
			# The node moves its pins only when it is drawn, which it is not without a display.
			var body = soft.get_physics_rid()
			drive = func():
				for pin in pins.size():
					PhysicsServer3D.soft_body_move_point(
						body, pin, collar.global_transform * pins[pin]
					)
			_cape_points = func(): return range(_cape_rest.size()).map(soft.get_point_transform)
	)


func ropes(count):
	for index in count:
		var weight = Scenery.floating(
			self, 10.0, Vector3.ONE * 0.16, _place(index) + Vector3(0, 0, 1)
		)
		weight.gravity_scale = 1.0
		if has_embrace:
			var rope = EmbraceRope.new()
			rope.position = _place(index) + Vector3.UP * sqrt(3.0)
			rope.length = 2.0
			rope.end_node = weight
			add_child(rope)


func vases(count):
	_add_floor()
	var mesh = DemoVase.turn()
	var hull = mesh.create_convex_shape()
	for index in count:
		var vase = EmbraceBreakable.new() if has_embrace else RigidBody3D.new()
		vase.position = _place(index)
		vase.add_child(CollisionShape3D.new())
		vase.get_child(0).shape = hull
		Tailor.show(vase, mesh)
		add_child(vase)


## The worst of Tailor.stretches in four more seconds.
func watch_stretch():
	var worst = Vector3.ZERO
	for tick in 360 if _cape_points else 0:
		drive.call()
		await ticks()
		worst = worst.max(Tailor.stretches(_cape_points.call(), _cape_rest))
	return worst


func _dress(sew):
	_add_floor()
	var actor = Actor.from_file(self, Actor.MAIN_RIG)
	var cloak = Tailor.cape(actor.skeleton)
	_cape_rest = cloak.global_transform * cloak.mesh.surface_get_arrays(0)[Mesh.ARRAY_VERTEX]
	if has_embrace:
		await sew.call(cloak, actor.skeleton)
	else:
		cloak.free()
	actor.play("Dance_Loop")


func _add_floor():
	Scenery.block(self, Vector3(200, 1, 200), Transform3D(Basis(), Vector3.DOWN * 0.5))


func _place(index):
	return Vector3(index % 10, 0, floori(index / 10.0)) * 3.0


func _add_actor(place):
	var model = Actor.load_model(self, Actor.MAIN_RIG, "Idle_Loop")
	model.position = place
	if has_embrace:
		return Actor.new(model).enter(self)
	add_child(model)
	return {"ragdoll": null}


func _add_visitor(place):
	var visitor = Visitor.new(self, place).enter()
	if not has_embrace:
		visitor.body.free()
	return visitor
