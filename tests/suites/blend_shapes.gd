extends HugCase
## Expressions change nothing of a ragdoll. A shape of the body changes the parts that it moves.


func _hulls():
	var hulls = {}
	for entry in actor.ragdoll.profile.parts:
		hulls[entry.part] = entry.hull
	return hulls


func _changed(hulls):
	return hulls.keys().filter(func(part): return hulls[part] != _hulls()[part])


## Gives the main rig a shape that moves each vertex as `offset` says.
func _add_shape(offset):
	var look = actor.skeleton.find_children("*", "MeshInstance3D", false, false)[0]
	Tailor.add_blend_shape(look, offset)
	await during(0.5)
	return look


func test_no_shape_of_a_real_face_changes_a_hull():
	if not await meet(Actor.from_file.bind("rigs/readyplayerme.glb")):
		return
	var before = [actor.ragdoll.profile, _hulls()]
	var count = 0
	for look in actor.model.find_children("*", "MeshInstance3D"):
		for shape in look.get_blend_shape_count():
			look.set_blend_shape_value(shape, 1.0)
			count += 1
	await during(1.0)
	check_over(count, 50, "the number of shapes")
	check_equal([actor.ragdoll.profile, _changed(before[1])], [before[0], []], "the profile")


func test_a_belly_changes_the_trunk_alone_and_a_hug_goes_on():
	if not await meet(Actor.main):
		return
	var look = await _add_shape(Tailor.belly)
	await embrace()
	var before = [actor.ragdoll.profile, _hulls()]
	await during(1.0, func(share): look.set_blend_shape_value(0, share))
	await during(0.6)
	var changed = _changed(before[1])
	check(&"Spine" in changed, "the spine is among %s" % [changed])
	check_equal(changed.filter(func(part): return "Left" in part or part == &"Head"), [], "others")
	var fronts = [before[1], _hulls()].map(
		func(hulls): return Array(hulls.Spine).map(func(at): return at.z).max() * 1.8
	)
	check_between(fronts[1] - fronts[0], 0.05, 0.11, "how far the belly has come out")
	check_equal([actor.ragdoll.profile, ended], [before[0], []], "the profile and the hug")


func test_a_shape_that_doubles_the_head_is_no_expression():
	if not await meet(Actor.main):
		return
	var grow = func(at): return at - Vector3.UP * 1.62 if at.y > 1.62 else Vector3.ZERO
	var look = await _add_shape(grow)
	var hulls = _hulls()
	look.set_blend_shape_value(0, 1.0)
	await during(0.6)
	check_equal(_changed(hulls), [&"Head"], "the parts that have changed")
