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


func _check_idle(actor):
	Scenery.ground(self)
	await during(1.0)
	var feet = [actor.at("LeftFoot"), actor.at("RightFoot")]
	var errors = []
	var assist = []
	var sample = func(_share):
		errors.append_array(_joint_errors(actor))
		assist.append(actor.ragdoll.get_assist_force().length())
	await during(8.0, sample)
	var rms = sqrt(errors.reduce(func(sum, error): return sum + error * error, 0.0) / errors.size())
	var drift = maxf(
		actor.at("LeftFoot").distance_to(feet[0]), actor.at("RightFoot").distance_to(feet[1])
	)
	check_under(rms, 3.0, "the joints' RMS error")
	check_under(drift, 0.005, "the feet's drift")
	check_under(assist.max(), 100.0, "the assist")
	note("%.2f° RMS, drift %.1f mm, assist %.0f N" % [rms, drift * 1000, assist.max()])


func test_the_main_rig_follows_its_idle():
	var actor = Actor.main(self)
	if actor:
		await _check_idle(actor)


func test_our_mannequin_follows_its_idle():
	await _check_idle(Actor.mannequin(self))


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
	await visitor.reach(1, Vector3(0.05, 1.35, -0.1), 0.5)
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
	check_between(actor.ragdoll.get_assist_force().y, 300.0, 0.5 * 70 * 9.81, "the assist")


func test_other_humanoid_rigs_stand():
	Scenery.ground(self)
	for file in ["mesh2motion_female.glb", "mannequiny.glb", "kaykit_knight.glb"]:
		var actor = Actor.from_file(self, "rigs/" + file)
		if not actor:
			return
		await during(2.0)
		snap()
		for part in ["Head", "LeftHand", "RightFoot"]:
			check_under(
				actor.at(part).distance_to(actor.animated(part).origin), 0.06, file + " " + part
			)
		actor.model.free()
