extends TestCase


## The angle between a joint and the clip, in degrees, for every part that has a parent.
func _joint_errors(actor):
	var errors = []
	for part in Actor.PARENTS:
		var parent = Actor.PARENTS[part]
		var simulated = [parent, part].map(actor.ragdoll.get_part_transform)
		var animated = [parent, part].map(actor.animated)
		var joints = [simulated, animated].map(
			func(pair): return (pair[0].basis.inverse() * pair[1].basis).get_rotation_quaternion()
		)
		errors.append(rad_to_deg(joints[0].angle_to(joints[1])))
	return errors


## Plays a clip, on a body that moves at `speed`, and gives the joints' RMS error in degrees.
func _follow(actor, title, speed = 0.0, seconds = 8.0):
	Scenery.ground(self)
	actor.ragdoll.can_sleep = false
	var body = CharacterBody3D.new()
	add_child(body)
	actor.model.reparent(body)
	body.position.z = -speed * seconds / 2
	var upsets = [record(actor.ragdoll.staggered), record(actor.ragdoll.fell)]
	var errors = []
	var assist = [[], []]
	var sample = func(_share):
		body.position.z += speed * tick_length()
		errors.append_array(_joint_errors(actor))
		assist[0].append(actor.ragdoll.get_assist_force().length())
		assist[1].append(actor.ragdoll.get_assist_torque().length())
	await during(1.0, sample)
	for list in [errors, assist[0], assist[1]]:
		list.clear()
	await during(seconds, sample)
	for frame in 3:
		await during(0.15, sample)
		snap(body.position + Vector3.UP * 0.9)
	var rms = sqrt(mean(errors.map(func(error): return error * error)))
	check_equal(upsets, [[], []], "the staggers and falls in " + title)
	check_under(assist[0].max(), 0.25 * 70 * 9.81, "the assist's force in " + title)
	check_under(assist[1].max(), 60.0, "its torque")
	note(
		(
			"%s at %.1f m/s: %.2f° RMS, mean assist %.0f N and %.0f N·m"
			% [title, speed, rms, mean(assist[0]), mean(assist[1])]
		)
	)
	clear()
	return rms


func test_the_joints_follow_their_clips():
	check_under(await _follow(Actor.mannequin(self), "our idle"), 1.5, "our mannequin's error")
	var clips = [
		["Idle_Loop", 0.0, 1.5],
		["Walk_Loop", 0.0, 5.0],
		["Walk_Loop", 1.0, 5.0],
		["Dance_Loop", 0.0, 5.0],
		["Jog_Fwd_Loop", 3.0, 15.0],
		["Sprint_Loop", 5.0, 20.0]
	]
	for clip in clips:
		var actor = Actor.from_file(self, Actor.MAIN_RIG, clip[0])
		if actor:
			check_under(await _follow(actor, clip[0], clip[1], 4.0), clip[2], clip[0] + "'s error")


func test_planted_feet_do_not_drift_in_a_minute():
	var actor = Actor.main(self)
	if not actor:
		return
	actor.ragdoll.can_sleep = false
	Scenery.ground(self)
	await during(1.0)
	var feet = ["LeftFoot", "RightFoot"].map(actor.at)
	await during(60.0)
	var drift = maxf(
		actor.at("LeftFoot").distance_to(feet[0]), actor.at("RightFoot").distance_to(feet[1])
	)
	check_under(drift, 0.005, "the drift")
	note("%.1f mm" % (drift * 1000))


func test_the_skeleton_is_drawn_where_the_parts_are():
	Scenery.ground(self)
	var actor = Actor.mannequin(self)
	var visitor = Visitor.new(self, Vector3(0, 0, 0.6)).enter()
	var drawn = {}
	var read = func():
		for part in actor.ragdoll.get_parts():
			drawn[part] = actor.animated(part)
	actor.ragdoll.modification_processed.connect(read)
	await visitor.reach(1, Vector3(0.05, 1.35, 0.3), 0.3)
	await visitor.reach(1, Vector3(0.05, 1.35, 0.03), 0.5)
	await during(1.0)
	check_over(actor.animated("Head").origin.z - actor.at("Head").z, 0.01, "how far the head gives")
	for part in drawn:
		check_under(drawn[part].origin.distance_to(actor.at(part)), 0.005, part + "'s drawn offset")


func test_it_stands_on_the_scenes_own_floor_and_falls_without_one():
	var ground = Scenery.ground(self, 3.0)
	var actor = Actor.mannequin(self)
	actor.model.position.y = 3.0
	await during(2.0)
	check_between(actor.at("Hips").y, 3.93, 3.97, "the hips' height")
	ground.free()
	await during(1.0)
	check_under(actor.at("Hips").y, 2.5, "the hips' height with no floor")
	check_equal(actor.ragdoll.get_state(), &"fallen", "the state")
