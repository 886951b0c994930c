extends HugCase
## The player never sees the inside of a character.

var _rooms
var _masks


func _eye_room():
	var query = PhysicsShapeQueryParameters3D.new()
	query.shape = SphereShape3D.new()
	query.transform.origin = visitor.camera.global_position
	query.collision_mask = actor.ragdoll.proxy_layer
	query.collide_with_areas = true
	for room in [0.01, 0.03, 0.05, 0.07]:
		query.shape.radius = room
		var hits = get_world_3d().direct_space_state.intersect_shape(query)
		if hits.any(func(hit): return actor.model.is_ancestor_of(hit.collider)):
			return room - 0.01
	return 0.07


func _watch(_share = 0.0):
	_rooms.append(_eye_room())
	_masks.append(visitor.body.get_view_mask())


func _begin(make, distance):
	_rooms = []
	_masks = []
	if not await meet(make):
		return false
	await visitor.move(Vector3.BACK * distance, HugMotion.HANGING, 1.0)
	return true


## Calls `step` with each tick's share of `speed`.
func _drive(speed, seconds, step):
	for moment in 6:
		var go = func(_share):
			step.call(speed * tick_length())
			_watch()
		await during(seconds / 6, go)
		snap(visitor.camera.global_position.slide(Vector3.UP) + Vector3.UP, 1.0, visitor.camera)


func _check_is_never_seen_from_inside(what):
	var seen = range(_rooms.size()).filter(func(at): return _rooms[at] < 0.03 and _masks[at] < 0.99)
	check_equal(seen.size(), 0, "the ticks with a hull at the eyes and no mask, " + what)
	var masked = _masks.filter(func(mask): return mask > 0.5).size() * tick_length()
	note("%s: room %.2f m, masked for %.2f s" % [what, _rooms.min(), masked])
	return masked


func test_it_gives_way_to_a_player_on_the_stick():
	for make in [Actor.mannequin, Actor.main]:
		for speed in [0.8, 1.5, 3.0]:
			if not await _begin(make, 1.5):
				return
			await _drive(speed, 2.6 / speed, func(step): visitor.origin.position.z -= step)
			await during(1.5, _watch)
			var masked = _check_is_never_seen_from_inside("at %.1f m/s" % speed)
			check_under(masked, 0.05 if speed < 1.0 else 0.5, "the seconds that are masked")
			check_equal(actor.ragdoll.get_state(), &"standing", "its state")
			check_equal(_masks[-1], 0.0, "the mask at the end")


func test_it_makes_room_for_a_player_who_overshoots_and_stays():
	for make in [Actor.mannequin, Actor.main]:
		if not await _begin(make, 1.5):
			return
		await _drive(2.0, 0.75, func(step): visitor.origin.position.z -= step)
		await during(2.0, _watch)
		_check_is_never_seen_from_inside("where it stood")
		check_equal([_rooms[-1], _masks[-1]], [0.07, 0.0], "the room and the mask at the end")


func test_it_goes_round_a_player_that_the_game_walks_it_through():
	for make in [Actor.mannequin, Actor.main]:
		for speed in [0.6, 1.3]:
			if not await _begin(make, 1.5):
				return
			var falls = record(actor.ragdoll.fell)
			await _drive(speed, 3.0 / speed, func(step): actor.model.position.z += step)
			await during(1.5, _watch)
			var masked = _check_is_never_seen_from_inside("at %.1f m/s" % speed)
			check_under(masked, 0.05, "the seconds that are masked")
			check_equal(falls.size(), 0, "the falls")
			var astray = actor.at("Hips").slide(Vector3.UP).distance_to(Vector3.BACK * 3.0)
			check_under(astray, 0.7, "how far it ends from where the game took it")


func test_the_view_is_masked_inside_one_that_cannot_give_way():
	await _begin(Actor.mannequin, 0.6)
	actor.ragdoll.mode = ActiveRagdoll.MODE_KINEMATIC
	visitor.lowering = 0.7
	await visitor.set_arms(HugMotion.HANGING, 0.5)
	await _drive(0.5, 1.2, func(step): visitor.origin.position.z -= step)
	check_over(_check_is_never_seen_from_inside("held still"), 0.1, "the seconds that are masked")
	await _drive(1.0, 0.6, func(step): visitor.origin.position.z += step)
	check_equal(_masks[-1], 0.0, "the mask once the player is out")


func test_a_hand_on_the_face_stays_out_of_the_near_plane():
	for make in [Actor.mannequin, Actor.main, Actor.from_file.bind("rigs/mesh2motion_female.glb")]:
		for touch in ["touch_cheek", "pat_head", "stroke_hair", "hug"]:
			if not await _begin(make, 0.75):
				return
			var landed = record(actor.touch.contact_made)
			check(actor.touch.start(touch, visitor.body), touch + " starts")
			await during(3.5, _watch)
			snap(Vector3(0, 1.3, 0.5), 0.6, visitor.camera)
			actor.touch.stop()
			await during(1.5, _watch)
			check(not landed.is_empty(), touch + " lands")
			check_over(_rooms.min(), 0.055, "the room in " + touch)
			check_equal(_masks.max(), 0.0, "the mask in " + touch)
