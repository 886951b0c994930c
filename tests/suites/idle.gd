extends TestCase
## What a character does while nothing animates it. Bones are read as they are drawn.

var _drawn = {}


func _enter(at = Vector3.ZERO):
	var actor = Actor.from_file(self, "rigs/mesh2motion_female.glb")
	if actor:
		actor.model.position = at
		actor.at("Hips")
		actor.skeleton.skeleton_updated.connect(_remember.bind(actor))
	return actor


func _remember(actor):
	_drawn[actor] = range(actor.skeleton.get_bone_count()).map(actor.skeleton.get_bone_global_pose)


func _at(actor, part):
	var pose = _drawn[actor][actor.ragdoll.get_part_bone(part)]
	return actor.skeleton.global_transform * pose.origin - actor.model.position


func _drop(actor):
	return _at(actor, "LeftUpperArm").y - _at(actor, "LeftHand").y


func test_it_stands_with_its_arms_down_and_shifts_its_weight_also_asleep():
	Scenery.ground(self)
	var actors = [_enter(), _enter(Vector3.RIGHT * 5)]
	if not actors[0]:
		return
	await during(0.2)
	check_over(_drop(actors[0]), 0.45, "how low its hand is from the start")
	var foot = _at(actors[0], "LeftFoot")
	var hips = []
	for moment in 40:
		await during(0.5)
		hips.append(actors.map(func(actor): return _at(actor, "Hips").x))
	var sideways = hips.map(func(pair): return pair[0])
	check(actors[0].ragdoll.is_sleeping(), "it sleeps")
	check_over(_drop(actors[0]), 0.45, "how low its hand is")
	check_between(sideways.max() - sideways.min(), 0.02, 0.08, "how far its hips go")
	check_under(_at(actors[0], "LeftFoot").distance_to(foot), 0.01, "how far a foot goes")
	check_over(hips.map(func(pair): return absf(pair[0] - pair[1])).max(), 0.01, "how two differ")


func test_it_is_off_with_auto_idle_and_gives_way_to_a_pose():
	Scenery.ground(self)
	var actor = _enter()
	if not actor:
		return
	await during(2.0)
	actor.ragdoll.auto_idle = false
	await during(1.0)
	check_under(_drop(actor), 0.1, "how low its hand is without the idle")
	actor.ragdoll.auto_idle = true
	await during(1.5)
	check_over(_drop(actor), 0.45, "how low its hand is with it again")
	var elbow = actor.ragdoll.get_part_bone("RightLowerArm")
	var bent = actor.skeleton.get_bone_pose_rotation(elbow) * Quaternion(Vector3.RIGHT, 0.8)
	actor.skeleton.set_bone_pose_rotation(elbow, bent)
	await during(1.5)
	for hand in Visitor.HANDS:
		check_under(_at(actor, hand).distance_to(actor.animated(hand).origin), 0.09, hand)


func test_a_head_that_the_game_turns_stays_turned():
	Scenery.ground(self)
	var actor = _enter()
	if not actor:
		return
	await during(1.0)
	var head = actor.ragdoll.get_part_bone("Head")
	var before = _drawn[actor][head].basis.get_rotation_quaternion()
	var turned = actor.skeleton.get_bone_pose_rotation(head) * Quaternion(Vector3.UP, 0.6)
	actor.skeleton.set_bone_pose_rotation(head, turned)
	await during(1.5)
	var after = _drawn[actor][head].basis.get_rotation_quaternion()
	check_between(after.angle_to(before), 0.45, 0.75, "the head's turn")
	check_over(_drop(actor), 0.45, "how low its hand is")


func test_hanging_arms_are_not_wedged_apart_by_the_trunk():
	Scenery.ground(self)
	for file in ["mesh2motion_female.glb", "readyplayerme.glb", "mannequiny.glb"]:
		var actor = Actor.from_file(self, "rigs/" + file)
		if not actor:
			return
		actor.at("Hips")
		await during(1.5)
		for side in ["Left", "Right"]:
			var arm = actor.at(side + "LowerArm") - actor.at(side + "UpperArm")
			check_under(rad_to_deg(arm.angle_to(Vector3.DOWN)), 25.0, "the arm's angle on " + file)
			var force = actor.ragdoll.get_contact_force(side + "UpperArm").length()
			check_under(force, 20.0, "the force on it")
		actor.model.free()
