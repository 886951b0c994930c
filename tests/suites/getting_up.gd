extends TouchCase
## Getting up on awkward builds and in awkward places. `cargo xtask bench get_ups` has many falls.


func _fell(direction, newtons = 700.0):
	await during(0.5, func(_share): actor.ragdoll.apply_force("Chest", direction * newtons))
	check_equal(actor.ragdoll.get_state(), &"fallen", "its state after the push")


## Gives how many tries it takes, or 0 if it does not stand in time.
func _tries(seconds, watch = func(): pass):
	var states = [&"fallen"]
	for tick in roundi(seconds / tick_length()):
		watch.call()
		await ticks()
		if actor.ragdoll.get_state() != states[-1]:
			states.append(actor.ragdoll.get_state())
		if tick % 40 == 0 and states[-1] == &"getting_up":
			snap(actor.at("Hips").slide(Vector3.UP) + Vector3.UP * 0.7, 1.2)
		if states[-1] == &"standing":
			return states.count(&"getting_up")
	return 0


func _reshaped(test, parts, size):
	var model = Actor.load_model(test, "rigs/mesh2motion_female.glb")
	if not model:
		return null
	var made = Actor.new(model)
	made.ragdoll.profile = RagdollProfile.new()
	for part in parts:
		made.ragdoll.profile.get_part(part).hull_scale = size
	return made.enter(test)


func test_bulky_thighs_and_a_large_head_get_up_at_the_first_try():
	for build in [
		[["LeftUpperLeg", "RightUpperLeg"], Vector3(1.7, 1.2, 1.7)], [["Head"], Vector3.ONE * 2.5]
	]:
		for direction in [Vector3.FORWARD, Vector3.BACK, Vector3.RIGHT]:
			if not await alone(_reshaped.bindv(build)):
				return
			await _fell(direction)
			check_equal(await _tries(7.5), 1, "the tries of %s toward %s" % [build, direction])


func test_it_crawls_out_from_under_a_table():
	for direction in [Vector3.FORWARD, Vector3.BACK]:
		await alone()
		actor.ragdoll.auto_get_up = false
		await _fell(direction)
		await during(2.0)
		var middle = actor.at("Spine").slide(Vector3.UP)
		Scenery.block(self, Vector3(1.4, 0.04, 1.4), middle + Vector3.UP * 0.74)
		actor.ragdoll.get_up()
		check_equal(await _tries(16.0), 1, "its tries")
		check_over(floor_place(actor).distance_to(middle), 0.8, "how far it has come")


func test_it_keeps_clear_of_a_player_who_stands_over_it():
	for offset in [Vector3(0, 0, 0.4), Vector3(0.3, 0, -0.3), Vector3(0, 0, -0.6)]:
		await alone()
		actor.ragdoll.auto_get_up = false
		await _fell(Vector3.FORWARD)
		await during(2.0)
		var visitor = Visitor.new(self, floor_place(actor) + offset).enter()
		var hugs = record(actor.detector.hug_started)
		var distances = []
		actor.ragdoll.get_up()
		var watch = func(): distances.append(actor.at("Head").distance_to(visitor.camera.position))
		check_equal(await _tries(14.0, watch), 1, "its tries")
		check_over(distances.min(), 0.35, "how near its head comes to the eyes")
		check_equal(hugs.size(), 0, "the hugs")


func test_a_clip_that_whirls_does_not_fell_it_but_a_shove_does():
	if not await alone(Actor.main):
		return
	var animator = actor.model.get_node("AnimationPlayer")
	var clip = animator.get_animation("Walk_Loop").duplicate(true)
	var path = NodePath("%s:DEF-hips" % actor.model.get_path_to(actor.skeleton))
	var track = clip.find_track(path, Animation.TYPE_ROTATION_3D)
	var up = (actor.skeleton.get_bone_global_rest(0).basis.inverse() * Vector3.UP).normalized()
	for key in clip.track_get_key_count(track):
		var turn = Quaternion(up, sin(clip.track_get_key_time(track, key) / clip.length * TAU))
		clip.track_set_key_value(track, key, turn * clip.track_get_key_value(track, key))
	var library = AnimationLibrary.new()
	library.add_animation("whirl", clip)
	animator.add_animation_library("own", library)
	actor.play("own/whirl")
	var falls = record(actor.ragdoll.fell)
	await during(8.0)
	check_equal(falls.size(), 0, "its falls")
	await during(0.5, func(_share): actor.ragdoll.apply_force("Chest", Vector3.FORWARD * 700.0))
	await during(1.0)
	check_equal(falls.size(), 1, "its falls after a shove")
