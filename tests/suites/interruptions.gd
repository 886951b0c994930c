extends HugCase
## State survives pausing, disabling, moving and teleporting, and every signal gets its end.

const PAIRS = {
	"contact_started": "contact_ended",
	"grabbed": "released",
	"hug_started": "hug_ended",
	"started": "finished",
	"prop_taken": "prop_released",
	"fell": "got_up",
}

## For each signal that starts something, how many of those have not ended.
var _open = {}


func _exit_tree():
	get_tree().paused = false


func _count(nodes):
	var open = _open
	for node in nodes:
		for start in PAIRS.keys().filter(node.has_signal):
			var key = "%s.%s" % [node.get_class(), start]
			node.connect(start, func(..._all): open[key] = open.get(key, 0) + 1)
			node.connect(PAIRS[start], func(..._all): open[key] = open.get(key, 0) - 1)


func _counted(test):
	_open = {}
	var made = Actor.mannequin(test)
	_count([made.ragdoll, made.touch, made.detector])
	return made


func _unended():
	return _open.keys().filter(func(key): return _open[key] != 0)


func _fell():
	actor.ragdoll.auto_get_up = false
	await during(0.5, func(_share): actor.ragdoll.apply_force("Chest", Vector3.FORWARD * 700))
	await during(4.0)
	return check_equal(actor.ragdoll.get_state(), &"fallen", "its state after a shove")


func _fetch():
	Scenery.block(self, Vector3(0.4, 0.9, 0.4), Vector3(0, 0.45, 0.7))
	var mug = Scenery.crate(self, 0.3, Vector3(0.07, 0.1, 0.07), Vector3(0, 0.95, 0.6))
	visitor.stance.origin.z = 4.0
	visitor.pose()
	await during(0.5)
	actor.touch.pick_up(mug)
	await during(7.0)
	check_equal(actor.touch.get_held(), mug, "what it holds")
	return mug


func _interruptions():
	return {
		"freeing the model": func(): actor.model.free(),
		"queuing the model": func(): actor.model.queue_free(),
		"freeing the ragdoll": func(): actor.ragdoll.free(),
		"freeing its behaviours":
		func(): [actor.touch, actor.detector].map(func(node): node.free()),
		"removing the model": func(): remove_child(actor.model),
		"disabling the model": func(): actor.model.process_mode = PROCESS_MODE_DISABLED,
		"turning the ragdoll off": func(): actor.ragdoll.active = false,
		"freeing the player": func(): visitor.origin.free(),
		"disabling the player": func(): visitor.origin.process_mode = PROCESS_MODE_DISABLED,
	}


func test_whatever_ends_a_hug_ends_its_signals():
	for way in _interruptions():
		await meet(_counted)
		_count([visitor.body])
		await embrace()
		check_over(_unended().size(), 4, "the kinds of signal that are open")
		_interruptions()[way].call()
		await visitor.move(Vector3.BACK * 2.0, HugMotion.OPEN, 1.0)
		await during(2.0)
		if is_instance_valid(actor.model) and not actor.model.is_inside_tree():
			actor.model.free()
		# Feet that are still on the floor go on touching it.
		var unended = _unended().filter(func(key): return key != "ActiveRagdoll.contact_started")
		var has_feet = is_instance_valid(actor.ragdoll) and ("player" in way or "behav" in way)
		check_equal(unended if has_feet else _unended(), [], "what is open after " + way)


func test_a_prop_is_released_and_a_fall_ends_when_the_character_goes():
	for way in ["freeing the model", "freeing the ragdoll", "turning the ragdoll off"]:
		await meet(_counted)
		var mug = await _fetch()
		_interruptions()[way].call()
		await during(1.5)
		check_equal(_unended(), [], "what is open after " + way)
		check_under(mug.position.y, 1.0, "the prop's height after " + way)
		await meet(_counted)
		await _fell()
		_interruptions()[way].call()
		await ticks(3)
		check_equal(_unended(), [], "what is open of a fall after " + way)


func test_a_hug_goes_on_through_a_pause_whether_or_not_the_player_does():
	for mode in [PROCESS_MODE_INHERIT, PROCESS_MODE_ALWAYS]:
		await meet()
		visitor.origin.process_mode = mode
		await embrace()
		get_tree().paused = true
		var before = [actor.at("LeftHand"), actor.detector.get_duration()]
		await during(2.0)
		check_equal([actor.at("LeftHand"), actor.detector.get_duration()], before, "hand and time")
		get_tree().paused = false
		await during(1.0)
		check_equal([started.size(), ended.size(), hands_on_back()], [1, 0, 2], "the hug")


func test_a_player_who_moves_in_a_pause_carries_their_prop_and_launches_no_other():
	Scenery.ground(self)
	visitor = Visitor.new(self, Vector3.ZERO).enter()
	visitor.origin.process_mode = PROCESS_MODE_ALWAYS
	var held = await visitor.hold(1.0)
	var other = Scenery.floating(self, 1.0, Vector3.ONE * 0.2, Vector3(-0.3, 1.1, -0.5))
	await visitor.reach(0, Vector3(-0.3, 1.1, -0.2), 0.5)
	get_tree().paused = true
	var height = held.position.y
	await visitor.shift([Vector3.FORWARD * 0.3, Vector3.UP * 0.3], 1.0)
	await during(1.0)
	check_between(held.position.y - height, 0.25, 0.35, "how far the held prop has risen")
	await visitor.shift([Vector3.BACK * 0.3, Vector3.ZERO], 0.5)
	get_tree().paused = false
	await during(0.3)
	check_under(other.linear_velocity.length(), 0.01, "the other prop's speed")
	check_equal(visitor.body.get_held("RightHand"), held, "what the hand holds")


func test_a_character_keeps_its_prop_while_it_is_disabled_or_given_another_parent():
	await meet()
	var mug = await _fetch()
	var releases = record(actor.touch.prop_released)
	var place = mug.position
	actor.model.process_mode = PROCESS_MODE_DISABLED
	await during(1.0)
	actor.model.process_mode = PROCESS_MODE_INHERIT
	await during(0.5)
	add_child(Node3D.new())
	actor.model.reparent(get_child(-1))
	await during(0.5)
	actor.ragdoll.total_mass = 10.0
	await during(1.5)
	check_equal([actor.touch.get_held(), releases], [mug, []], "what it holds")
	check_under(mug.position.distance_to(place), 0.1, "how far the prop has moved")


func test_a_fallen_character_lies_on_through_each_interruption():
	await meet()
	await _fell()
	var ups = record(actor.ragdoll.got_up)
	var head = actor.at("Head")
	var changes = {
		"its model is disabled": [actor.model, "process_mode", PROCESS_MODE_DISABLED, 0],
		"its ragdoll is disabled": [actor.ragdoll, "process_mode", PROCESS_MODE_DISABLED, 0],
		"its mass changes": [actor.ragdoll, "total_mass", 10.0, 90.0],
		"its profile changes": [actor.ragdoll, "profile", RagdollProfile.new(), null],
	}
	for change in changes:
		for value in changes[change].slice(2):
			changes[change][0].set(changes[change][1], value)
			await during(0.6)
		check_under(actor.at("Head").distance_to(head), 0.1, "its head's move when " + change)
	add_child(Node3D.new())
	actor.model.reparent(get_child(-1))
	await during(0.5)
	check_under(actor.at("Head").distance_to(head), 0.1, "its head's move under another parent")
	check_equal([actor.ragdoll.get_state(), ups], [&"fallen", []], "its state")


func test_a_fallen_character_that_is_respawned_lies_on_its_new_floor():
	for from_the_air in [false, true]:
		await meet()
		actor.ragdoll.character = actor.model
		await _fell()
		if from_the_air:
			actor.model.position = Vector3(40, 0, 0)
			await during(2.0)
			check_under(actor.model.position.y, -15.0, "the height of a node that has fallen off")
		actor.model.transform = Transform3D(Basis(Vector3.UP, 2.0), Vector3(8, 0, -5))
		await during(2.0)
		check_between(actor.at("Hips").y, 0.03, 0.4, "the hips' height")
		check_under(actor.at("Hips").distance_to(Vector3(8, 0, -5)), 1.3, "the hips' distance")
		actor.ragdoll.get_up()
		await during(8.0)
		check_equal(actor.ragdoll.get_state(), &"standing", "its state")


func test_a_sleeping_character_stays_put_when_its_clip_is_cut():
	for clip in ["Walk_Loop", "Crouch_Idle_Loop", "Sitting_Idle_Loop", "Dance_Loop"]:
		clear()
		Scenery.ground(self)
		actor = Actor.main(self)
		if not actor:
			return
		await during(4.0)
		check(actor.ragdoll.is_sleeping(), "it sleeps")
		actor.model.get_node("AnimationPlayer").play(clip, 0.0)
		await during(2.0)
		check_under(actor.at("Hips").slide(Vector3.UP).length(), 0.6, "its travel into " + clip)


func test_a_sleeping_body_notices_a_change_of_gravity():
	await meet()
	visitor.origin.free()
	actor.ragdoll.mode = ActiveRagdoll.MODE_LIMP
	await during(8.0)
	check(actor.ragdoll.is_sleeping(), "it sleeps")
	var space = get_world_3d().space
	PhysicsServer3D.area_set_param(space, PhysicsServer3D.AREA_PARAM_GRAVITY_VECTOR, Vector3.UP)
	await during(1.0)
	PhysicsServer3D.area_set_param(space, PhysicsServer3D.AREA_PARAM_GRAVITY_VECTOR, Vector3.DOWN)
	check_over(actor.at("Hips").y, 2.0, "the hips' height")


func test_cloth_and_rope_go_on_from_where_they_are():
	var sheet = MeshInstance3D.new()
	sheet.mesh = QuadMesh.new()
	sheet.mesh.subdivide_width = 9
	sheet.mesh.subdivide_depth = 9
	add_child(sheet)
	var changes = {
		EmbraceCloth.new(): {max_distance = 1.9, max_vertices = 60, weld_distance = 0.003},
		EmbraceRope.new(): {segments = 9, radius = 0.02},
	}
	for thing in changes:
		sheet.add_child(thing)
		thing.wind = Vector3.BACK * 12
		thing.gusts = 0.0
		await during(4.0)
		changes[thing].process_mode = PROCESS_MODE_DISABLED
		for property in changes[thing]:
			var reach = Array(thing.get_points()).map(func(point): return point.z).max()
			thing.set(property, changes[thing][property])
			await ticks(3)
			var now = Array(thing.get_points()).map(func(point): return point.z).max()
			check_between(now - reach, -0.08, 0.08, "the jump at a change of " + property)


func test_a_quick_change_to_a_crouch_leaves_it_on_its_feet():
	for case in [[false, 0.0], [false, 0.1], [true, 0.1], [true, 0.2]]:
		clear()
		Scenery.ground(self)
		actor = Actor.main(self)
		if not actor:
			return
		actor.ragdoll.can_sleep = case[0]
		var stumbles = record(actor.ragdoll.staggered)
		await during(2.0)
		actor.model.get_node("AnimationPlayer").play("Crouch_Idle_Loop", case[1])
		await during(4.0)
		check_equal(stumbles, [], "its stumbles in %s" % [case])
		check_between(actor.at("Hips").y, 0.4, 0.55, "its hips' height in %s" % [case])
