extends HugCase
## Other rates and worlds, stalls, threads, and values that make no sense.

const NODES = [
	"ActiveRagdoll",
	"TouchInteraction",
	"HugDetector",
	"PhysicsBody",
	"EmbraceWalker",
	"GripMarker",
	"TouchZone",
	"EmbraceDebugView",
]
const RESOURCES = ["RagdollProfile", "RagdollPart", "HugTemperament"]
const NUMBERS = [NAN, INF, -INF, -1.0, 0.0, 1e30, -1e30, 1e-30]


func check_hug_and_push(when):
	await meet()
	await embrace()
	check_between(actor.detector.get_pressure(), 15, 90, "the pressure " + when)
	await visitor.set_arms(HugMotion.OPEN, 0.5)
	await visitor.move(Vector3(0, 0, 1.5), HugMotion.HANGING, 1.0)
	check_equal([started.size(), ended.size()], [1, 1], "the starts and ends " + when)
	await during(2.0)
	var start = actor.at("Hips")
	await during(2.0, func(_share): actor.ragdoll.apply_force("Chest", Vector3(0, 0, -90)))
	await during(2.0)
	check_over(start.z - actor.at("Hips").z, 0.15, "how far a push moves it " + when)
	check(actor.ragdoll.get_state() != "fallen", "it stays up " + when)


func tick_length():
	return Engine.time_scale / Engine.physics_ticks_per_second


func test_it_hugs_and_steps_at_any_usual_rate_and_time_scale():
	for rate in [60, 72, 120]:
		Engine.physics_ticks_per_second = rate
		await check_hug_and_push("at %d Hz" % rate)
	Engine.physics_ticks_per_second = 90
	for speed in [0.25, 1.5]:
		Engine.time_scale = speed
		await check_hug_and_push("at %s times the speed" % speed)
	Engine.time_scale = 1.0


func test_a_hug_outlasts_a_hitch_and_a_pause():
	await meet()
	await embrace()
	var chest = actor.at("Chest")
	Engine.time_scale = 45.0
	await ticks()
	Engine.time_scale = 1.0
	await during(1.0)
	get_tree().paused = true
	await during(1.0)
	get_tree().paused = false
	await during(1.0)
	check_equal([started.size(), ended.size()], [1, 0], "the starts and ends")
	check_under(actor.at("Chest").distance_to(chest), 0.08, "how far the chest has moved")


func test_two_worlds_stay_apart():
	await meet()
	var viewport = SubViewport.new()
	viewport.own_world_3d = true
	add_child(viewport)
	Scenery.ground(viewport)
	var other = Actor.mannequin(viewport)
	await embrace()
	check_equal(other.detector.is_hugging(), false, "whether the other world's is hugged")
	check_under(other.at("Hips").slide(Vector3.UP).length(), 0.03, "how far it is pushed")
	check_equal(other.touch.check("hug", actor.ragdoll).code, "bad_target", "a touch across")


func test_a_scene_with_every_class_loads_on_a_thread():
	await meet()
	_complete()
	var path = "user://every_class.tscn"
	var packed = PackedScene.new()
	var model = actor.model
	for node in [actor.skeleton, actor.ragdoll] + actor.ragdoll.get_children():
		node.owner = model
	visitor.origin.reparent(model)
	for node in [visitor.origin] + visitor.origin.get_children():
		node.owner = model
	packed.pack(model)
	ResourceSaver.save(packed, path)
	ResourceLoader.load_threaded_request(path, "", true)
	while ResourceLoader.load_threaded_get_status(path) == ResourceLoader.THREAD_LOAD_IN_PROGRESS:
		await ticks()
	var copy = ResourceLoader.load_threaded_get(path).instantiate()
	for type in NODES:
		check_equal(copy.find_children("*", type).size(), 1, "the number of " + type)
	check_equal(copy.find_children("*", "ActiveRagdoll")[0].profile.parts.size(), 16, "its parts")
	check(copy.find_children("*", "HugDetector")[0].temperament != null, "it has its temperament")
	copy.free()


func test_no_value_of_any_property_breaks_a_body():
	for type in NODES + RESOURCES:
		await meet()
		var object = _complete()[type]
		for property in ClassDB.class_get_property_list(type, true):
			if property.usage & PROPERTY_USAGE_GROUP:
				continue
			var kept = object.get(property.name)
			for value in _extremes(property.type):
				object.set(property.name, value)
				await ticks(17 if type in RESOURCES else 3)
				_check_sound("%s.%s = %s" % [type, property.name, value])
			if not _extremes(property.type).is_empty():
				object.set(property.name, kept)


func test_no_argument_of_any_method_breaks_a_body():
	for type in NODES:
		await meet()
		var object = _complete()[type]
		for method in ClassDB.class_get_method_list(type, true):
			for index in method.args.size():
				for value in _extremes(method.args[index].type):
					var arguments = method.args.map(_ordinary)
					arguments[index] = value
					object.callv(method.name, arguments)
					await ticks(3)
					_check_sound("%s.%s%s" % [type, method.name, arguments])


## Adds the classes that a hug does without, and gives an object of each class.
func _complete():
	visitor.origin.add_child(EmbraceWalker.new())
	for node in [GripMarker.new(), TouchZone.new(), EmbraceDebugView.new()]:
		actor.ragdoll.add_child(node)
	actor.detector.temperament = HugTemperament.new()
	var objects = {
		"RagdollProfile": actor.ragdoll.profile,
		"RagdollPart": actor.ragdoll.profile.get_part("LeftLowerArm"),
		"HugTemperament": actor.detector.temperament,
	}
	for type in NODES:
		objects[type] = find_children("*", type, true, false)[0]
	return objects


func _extremes(type):
	var values = {
		TYPE_FLOAT: NUMBERS,
		TYPE_INT: [-1, 0, 2147483647],
		TYPE_BOOL: [true, false],
		TYPE_VECTOR3: NUMBERS.map(func(number): return Vector3.ONE * number),
		TYPE_STRING: ["", "no such name"],
		TYPE_STRING_NAME: [&"", &"no such name"],
		TYPE_OBJECT: [null],
		TYPE_NIL: [null],
	}
	return values.get(type, [])


func _ordinary(argument):
	var values = {
		TYPE_FLOAT: 1.0,
		TYPE_INT: 0,
		TYPE_BOOL: false,
		TYPE_VECTOR3: Vector3.ZERO,
		TYPE_STRING: "",
		TYPE_STRING_NAME: &"LeftHand",
	}
	return values.get(argument.type)


func _check_sound(after):
	var lines = logged.take()
	var is_clear = func(line): return "panic" not in line and "godot-rust" not in line
	check(lines.size() <= 1 and lines.all(is_clear), "%s logs %s" % [after, lines])
	var places = [actor.at("LeftHand"), actor.at("Hips"), visitor.at("LeftHand")]
	check(places.all(func(place): return place.length() < 100), "%s gives %s" % [after, places])
	logged.take()
