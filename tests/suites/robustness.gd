extends HugCase
## Other rates and worlds, stalls, threads, and values that make no sense.

const NODES = [
	"ActiveRagdoll",
	"TouchInteraction",
	"HugDetector",
	"EmbraceFace",
	"EmbraceSync",
	"PhysicsBody",
	"EmbraceWalker",
	"GripMarker",
	"TouchZone",
	"EmbraceDebugView",
	"EmbraceCloth",
	"EmbraceRope",
	"EmbraceBreakable",
]
const RESOURCES = ["RagdollProfile", "RagdollPart", "HugTemperament", "EmbraceFracture"]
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
	find_children("*", "EmbraceCloth", true, false)[0].owner = model
	visitor.origin.reparent(model)
	for node in [visitor.origin] + visitor.origin.get_children():
		node.owner = model
	actor.ragdoll.profile.get_part("Head").strength = 0.9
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
			if property.type == TYPE_ARRAY:
				for length in [0, 3]:
					var holes = Array(kept.slice(0, 0))
					holes.resize(length)
					object.set(property.name, holes)
					await ticks(17)
					_check_sound("%s.%s = %s" % [type, property.name, holes])
			if property.type == TYPE_ARRAY or not _extremes(property.type).is_empty():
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
	visitor.body.stop_recording()
	DirAccess.remove_absolute("res://no such name")


func test_no_freed_object_breaks_a_body():
	for type in NODES:
		await meet()
		var object = _complete()[type]
		for property in ClassDB.class_get_property_list(type, true):
			if property.type == TYPE_OBJECT and property.hint == PROPERTY_HINT_NODE_TYPE:
				var doomed = _spare(property.hint_string)
				object.set(property.name, doomed)
				await ticks(2)
				logged.take()
				doomed.free()
				await ticks(17)
				check_equal(object.get(property.name), null, "the freed " + property.name)
				_check_sound("a freed %s.%s" % [type, property.name])
		for method in ClassDB.class_get_method_list(type, true):
			for index in method.args.size():
				var wanted = method.args[index].class_name
				var takes_a_node = wanted and ClassDB.is_parent_class(wanted, "Node")
				if takes_a_node or method.args[index].type == TYPE_NIL:
					await _call_with_freed(object, method, index)


## With an object that is freed just after the call, and with one that was freed before it.
func _call_with_freed(object, method, index):
	for is_freed_first in [false, true]:
		var arguments = method.args.map(_ordinary)
		arguments[index] = _spare(method.args[index].class_name)
		if is_freed_first:
			arguments[index].free()
		object.callv(method.name, arguments)
		if not is_freed_first:
			arguments[index].free()
		await ticks(3)
		if is_freed_first and method.args[index].type == TYPE_OBJECT:
			# The second line is callv's own.
			var lines = logged.take()
			var is_clear = lines.size() == 2 and method.name in lines[0]
			check(is_clear and "no longer alive" in lines[0], "%s logs %s" % [method.name, lines])
		_check_sound("%s.%s with a freed object" % [object.get_class(), method.name])


func test_any_node_of_a_hug_may_be_freed():
	var index = 0
	while true:
		await meet()
		_complete()
		var avatar = Mannequin.new()
		visitor.origin.add_child(avatar)
		visitor.body.skeleton = avatar
		await embrace()
		var nodes = find_children("*", "", true, false).filter(
			func(node): return not node.get_parent() is EmbracePart and node != visitor.headset
		)
		# One of each body's many proxies is enough.
		nodes = nodes.filter(func(node): return not node is EmbracePart or node.name == "Chest")
		if index == nodes.size():
			break
		var what = "%s %s" % [nodes[index].get_class(), nodes[index].name]
		nodes[index].free()
		await during(0.6)
		var lines = logged.take()
		var is_clear = lines.all(func(line): return "panic" not in line)
		check(lines.size() <= 1 and is_clear, "freeing %s logs %s" % [what, lines])
		index += 1
	note("%d nodes" % index)


func _spare(type):
	var node = ClassDB.instantiate(type if type else "Node3D")
	add_child(node)
	return node


func test_a_rig_past_the_limits_is_refused():
	var skeleton = Skeleton3D.new()
	for bone in 2049:
		skeleton.add_bone(str(bone))
	skeleton.add_child(ActiveRagdoll.new())
	add_child(skeleton)
	await ticks(20)
	check_one_message(["2049 bones", "2048", "Export"])
	clear()
	var heavy = Actor.mannequin(self)
	var arrays = []
	arrays.resize(Mesh.ARRAY_MAX)
	arrays[Mesh.ARRAY_VERTEX] = PackedVector3Array()
	arrays[Mesh.ARRAY_VERTEX].resize(1000002)
	heavy.skeleton.get_node("Body").mesh = ArrayMesh.new()
	heavy.skeleton.get_node("Body").mesh.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, arrays)
	await ticks(20)
	check_one_message(["1000002 vertices", "1000000", "Reduce"])


## Adds the classes that a hug does without, and gives an object of each class.
func _complete():
	visitor.origin.add_child(EmbraceWalker.new())
	for node in [GripMarker.new(), TouchZone.new(), EmbraceDebugView.new(), EmbraceSync.new()]:
		actor.ragdoll.add_child(node)
	actor.detector.temperament = HugTemperament.new()
	Tailor.sew(Tailor.sheet(actor.ragdoll, Vector3(0, 1, -0.2), 5, 0.5))
	var rope = EmbraceRope.new()
	rope.position = Vector3(0, 1.3, -0.8)
	rope.end_node = actor.ragdoll
	actor.ragdoll.add_child(rope)
	var vase = EmbraceBreakable.new()
	vase.position = Vector3(1, 0.5, 0)
	vase.chunk_count = 4
	vase.top_level = true
	Tailor.show(vase, BoxMesh.new())
	actor.ragdoll.add_child(vase)
	vase.bake()
	var objects = {
		"RagdollProfile": actor.ragdoll.profile,
		"RagdollPart": actor.ragdoll.profile.get_part("LeftLowerArm"),
		"HugTemperament": actor.detector.temperament,
		"EmbraceFracture": vase.fracture,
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
		TYPE_PACKED_STRING_ARRAY: [PackedStringArray(), PackedStringArray(["", "no such name"])],
		TYPE_PACKED_VECTOR3_ARRAY: NUMBERS.map(_cloud) + [PackedVector3Array()],
		TYPE_PACKED_FLOAT32_ARRAY: NUMBERS.map(_paint),
		TYPE_PACKED_BYTE_ARRAY: [PackedByteArray(), PackedByteArray([1, 255, 255])],
		TYPE_OBJECT: [null],
		TYPE_NIL: [null],
	}
	return values.get(type, [])


func _cloud(size):
	var corners = [Vector3.ZERO, Vector3.RIGHT, Vector3.UP, Vector3.BACK, Vector3.ONE]
	return PackedVector3Array(corners.map(func(corner): return corner * size))


func _paint(share):
	return PackedFloat32Array(range(25).map(func(vertex): return share if vertex > 4 else 0.0))


func _ordinary(argument):
	var values = {
		TYPE_FLOAT: 1.0,
		TYPE_INT: 0,
		TYPE_BOOL: false,
		TYPE_VECTOR3: Vector3.ZERO,
		TYPE_STRING: "",
		TYPE_STRING_NAME: &"LeftHand",
		TYPE_ARRAY: [],
	}
	return values.get(argument.type)


func _check_sound(after):
	var lines = logged.take()
	var is_clear = func(line): return "panic" not in line and "godot-rust" not in line
	check(lines.size() <= 1 and lines.all(is_clear), "%s logs %s" % [after, lines])
	var places = [actor.at("LeftHand"), actor.at("Hips"), visitor.at("LeftHand")]
	check(places.all(func(place): return place.length() < 100), "%s gives %s" % [after, places])
	logged.take()
