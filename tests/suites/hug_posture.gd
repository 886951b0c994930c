extends HugCase

const FULL_HUMANOIDS = {
	main = [Actor.MAIN_RIG, "Idle_Loop"],
	female = ["rigs/mesh2motion_female.glb", ""],
	mannequiny = ["rigs/mannequiny.glb", "idle_root_001"],
	readyplayerme = ["rigs/readyplayerme.glb", ""],
}
const EYES_ABOVE_HEAD_BONE = 0.075


func _maker(file, clip = "", size = 1.0):
	return func(test):
		var model = Actor.load_model(test, file, clip)
		if model:
			model.scale *= size
		return Actor.new(model).enter(test) if model else null


func _lean_degrees():
	var trunk = actor.at("Head") - actor.at("Hips")
	return rad_to_deg(atan2(trunk.z, trunk.y))


func _head_ahead():
	return visitor.camera.global_position.z - actor.at("Head").z


## From the eyes to the nearest of the character's hulls, as the physics server has them.
func _has_room(metres):
	var query = PhysicsShapeQueryParameters3D.new()
	query.shape = SphereShape3D.new()
	query.shape.radius = metres
	query.transform.origin = visitor.camera.global_position
	query.collision_mask = actor.ragdoll.proxy_layer
	query.collide_with_areas = true
	var hits = get_world_3d().direct_space_state.intersect_shape(query)
	return not hits.any(func(hit): return actor.model.is_ancestor_of(hit.collider))


## Gives whether the eyes had `room` all the time.
func _play_hug(distance, room):
	var rooms = []
	var watch = func(): rooms.append(_has_room(room))
	var chest = actor.at("Chest").slide(Vector3.UP)
	await visitor.move(chest + Vector3.BACK * 0.6, HugMotion.OPEN, 0.8, watch)
	shoot()
	await visitor.move(chest + Vector3.BACK * distance, HugMotion.OPEN, 0.7, watch)
	shoot()
	await visitor.set_arms(HugMotion.CLOSED, 0.7, watch)
	shoot()
	await visitor.set_arms(HugMotion.CLOSED, 3.0, watch)
	shoot()
	return not rooms.has(false)


func _part():
	await visitor.set_arms(HugMotion.OPEN, 0.4)
	await visitor.move(visitor.stance.origin + Vector3.BACK * 0.15, HugMotion.HANGING, 1.0)
	shoot()


func _check_comes_in(make):
	if not await meet(make):
		return
	var eyes = actor.at("Head").y + EYES_ABOVE_HEAD_BONE
	visitor.lowering = HugMotion.EYE_HEIGHT - eyes
	await visitor.move(visitor.stance.origin, HugMotion.HANGING, 0.5)
	visitor.body.calibrate()
	var felt = record(actor.touch.touch_felt)
	check(await _play_hug(0.22, 0.07), "nothing comes within 7 cm of the eyes")
	check_equal(felt.filter(func(touch): return touch[3] == &"slap"), [], "the slaps that it feels")
	check_over(_lean_degrees(), 3.0, "its lean in degrees")
	check_under(_head_ahead(), 0.1, "how far its head is ahead of the eyes")
	check_equal(hands_on_back(), 2, "its hands on the back")
	var elbows = ["Left", "Right"].map(
		func(side): return actor.at(side + "LowerArm").y - actor.at(side + "UpperArm").y
	)
	check_under(elbows.max(), 0.05, "its higher elbow above the shoulder")
	check_under(elbows.min(), -0.1, "its lower elbow above the shoulder")
	note(
		(
			"lean %.1f°, head %.3f m ahead, elbows %.2v"
			% [_lean_degrees(), _head_ahead(), Vector2(elbows[0], elbows[1])]
		)
	)
	await _part()
	var head = actor.ragdoll.get_part_transform("Head")
	var lips = actor.touch.get_zone_transform("lips")
	var to_eyes = visitor.camera.global_position - head.origin
	check_over(_head_ahead(), 0.25, "how far it has drawn its head back")
	check_under(
		lips.basis.z.slide(Vector3.UP).angle_to(to_eyes.slide(Vector3.UP)),
		0.5,
		"how far it looks past the player"
	)


func test_our_mannequin_comes_in():
	await _check_comes_in(Actor.mannequin)


func test_the_main_rig_comes_in():
	await _check_comes_in(_maker.callv(FULL_HUMANOIDS.main))


func test_the_female_rig_comes_in():
	await _check_comes_in(_maker.callv(FULL_HUMANOIDS.female))


func test_the_mannequiny_comes_in():
	await _check_comes_in(_maker.callv(FULL_HUMANOIDS.mannequiny))


func test_the_rig_with_long_hair_comes_in():
	await _check_comes_in(_maker.callv(FULL_HUMANOIDS.readyplayerme))


func test_rigs_with_big_heads_or_no_elbows_hug_with_what_they_have():
	for rig in [["rigs/kaykit_knight.glb", "Idle", 0.7], ["rigs/kenney_soldier.glb", "idle", 1.9]]:
		if not await meet(_maker.callv(rig)):
			return
		var height = actor.at("Chest").y
		visitor.adjust = func(_side, grip):
			return grip.translated(Vector3.UP * (height - 1.2) * minf(visitor.closure, 1.0) * 0.6)
		check(await _play_hug(0.3, 0.05), "it stays out of the near plane")
		check(actor.detector.is_hugging(), "it is hugged")
		for hand in Visitor.HANDS:
			check_over(actor.at(hand).z - actor.at("Chest").z, 0.05, "its hand's way forward")
		check_equal(actor.ragdoll.get_state(), &"standing", "its state")


func test_it_hugs_a_player_who_kneels_or_sits_on_the_floor():
	for lowering in [0.45, 0.75]:
		if not await meet(Actor.main):
			return
		var height = actor.at("Head").y
		visitor.lowering = lowering
		await visitor.move(visitor.stance.origin, HugMotion.HANGING, 1.0)
		visitor.adjust = func(_side, grip):
			return grip.translated(Vector3.UP * 0.05 * visitor.closure)
		check(await _play_hug(0.25, 0.05), "it stays out of the near plane")
		check_over(height - actor.at("Head").y, lowering / 3, "how far its head has come down")
		check_over(hands_on_back(), 2 if lowering < 0.5 else 1, "its hands on the back")
		check_equal(ended, [], "the ends")


func test_it_hugs_from_beside_the_player_on_a_sofa():
	var seated = func(test):
		Scenery.block(test, Vector3(1.8, 0.44, 0.4), Vector3(0, 0.22, -0.38))
		return Actor.from_file(test, Actor.MAIN_RIG, "Sitting_Idle_Loop")
	for side in [1, -1]:
		if not await meet(seated, side * 1.3):
			return
		visitor.lowering = HugMotion.EYE_HEIGHT - actor.at("Head").y - EYES_ABOVE_HEAD_BONE
		await visitor.move(visitor.stance.origin, HugMotion.HANGING, 1.0)
		var hips = actor.at("Hips")
		await embrace(0.3)
		await during(1.0)
		snap(Vector3(0, 0.9, -0.2), 0.7, visitor.camera)
		check_over(hands_on_back(), 1, "its hands on the back")
		check_under(actor.at("Hips").distance_to(hips), 0.08, "how far it has slid on its seat")
		check_equal([ended.size(), visitor.body.get_view_mask()], [0, 0.0], "the ends and the mask")


func test_it_starts_no_hug_on_a_player_whose_arms_hang():
	for make in [Actor.mannequin, _maker.callv(["rigs/kaykit_knight.glb", "Idle", 0.7])]:
		if not await meet(make):
			return
		var touches = record(actor.touch.started)
		for bearing in [0.0, 0.6, -1.2]:
			visitor.stance.basis = Basis(Vector3.UP, bearing)
			var chest = actor.at("Chest").slide(Vector3.UP)
			await visitor.move(chest + Vector3.BACK * 0.2, HugMotion.HANGING, 1.0)
			await during(2.0)
		check_equal([started, touches], [[], []], "the hugs and the touches")
