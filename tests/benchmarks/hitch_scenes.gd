extends "frame_scenes.gd"
## The scenes of the hitch benchmark. Each is set up, and then has its ticks timed through an event.

## Makes each round's sizes new to the cache of fits.
var round_number = 0
var read_time
var times = []


func big_collider():
	var plane = PlaneMesh.new()
	plane.size = Vector2(200, 200)
	plane.subdivide_width = 706
	plane.subdivide_depth = 706
	var level = Scenery.block(self, Vector3.ONE, Vector3(210, 0, 0))
	level.get_child(0).shape = plane.create_trimesh_shape()
	var visitor = _add_visitor(Vector3.ZERO)
	drive = func(): visitor.pose()
	await ticks(450)
	for place in [level.position, Vector3.ZERO, level.position]:
		visitor.origin.position = place
		await _time(900)


func copies():
	await _spawn(func(_index): return 1.0)


func sizes():
	await _spawn(func(index): return 0.7 + 0.03 * index + 0.001 * round_number)


func first_fit():
	_add_floor()
	_add_visitor(Vector3(5, 0, 0))
	await during(1.0)
	Actor.new(Actor.load_model(self, "rigs/mannequiny.glb")).enter(self)
	await _time(90)


func sleeping_props():
	_add_floor()
	for index in 500:
		var place = Vector3(1 + floori(index / 100.0) * 0.25, 0.021, 0)
		place = place.rotated(Vector3.UP, index * TAU / 100)
		Scenery.floating(self, 1.0, Vector3.ONE * 0.04, place).gravity_scale = 1.0
	await during(2.0)
	_add_visitor(Vector3.ZERO)
	await during(1.0)
	await _time(180)


func pile():
	_add_floor()
	var random = RandomNumberGenerator.new()
	random.seed = 1
	for index in 30:
		var place = Vector3(random.randf() - 0.5, 0.4 + index * 0.45, random.randf() - 0.5)
		var actor = _add_actor(place)
		actor.model.basis = Basis(Vector3.UP, random.randf() * TAU) * Basis(Vector3.RIGHT, PI / 2)
		actor.ragdoll.mode = ActiveRagdoll.MODE_LIMP
	await during(20.0)
	await _time(180)


## They are kept awake, as they are in their first second.
func _spawn(size_of):
	_add_floor()
	_add_actor(Vector3(-5, 0, 0))
	await during(1.0)
	for index in 20:
		var actor = _add_actor(_place(index))
		actor.model.scale *= size_of.call(index)
		actor.ragdoll.can_sleep = false
	await _time(450)


func _time(count):
	for tick in count:
		drive.call()
		await ticks()
		times.append(read_time.call())
