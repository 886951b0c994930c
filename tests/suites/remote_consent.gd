extends RemoteCase
## What a player forbids holds against remote players, whatever those send.


## Gives the most force that is felt, and the number of hugs.
func _be_hugged(rule):
	await meet(hug)
	rule.call(visitor.body)
	var starts = record(detector.hug_started)
	return [await most_felt(4.0), starts.size()]


func _is_drawn():
	var meshes = stream.body.find_children("*", "GeometryInstance3D", true, false)
	return meshes.any(func(mesh): return mesh.is_visible_in_tree())


func test_a_hug_that_is_forbidden_is_neither_felt_nor_reported():
	var rules = {
		no_touch = func(body): body.allow_touch = false,
		space = func(body): body.personal_space = 0.8,
		this_peer = func(body): body.set_peer_consent(2, false, [], 0.0),
		blocked = func(body): body.block_peer(2),
	}
	for title in rules:
		check_equal(await _be_hugged(rules[title]), [0.0, 0], title)
	var zones = func(body): body.forbidden_zones.assign([&"upper_back"])
	check_equal((await _be_hugged(zones))[1], 0, "the hugs with a forbidden back")


func test_a_rule_for_one_peer_leaves_the_others_alone_and_overrides_the_properties():
	var friend_only = func(body):
		body.allow_touch = false
		body.set_peer_consent(2, true, [], 0.0)
	var forgiven = func(body):
		body.block_peer(2)
		body.reset_peer(2)
	for rule in [friend_only, forgiven, func(body): body.block_peer(3)]:
		var result = await _be_hugged(rule)
		check(result[0] > 5.0 and result[1] == 1, "it is felt and reported: %s" % [result])


func test_a_block_ends_a_hug_and_masks_the_peer_while_near():
	var come_and_go = func(remote):
		await hug(remote)
		await remote.move(Vector3.BACK, HugMotion.HANGING, 1.5)
		await during(1.0)
	await meet(come_and_go)
	var masks = record(stream.body.masked_changed)
	await during(3.5)
	check(detector.is_hugging(), "they hug")
	visitor.body.block_peer(2)
	await during(0.6)
	check_equal([detector.is_hugging(), felt()], [false, 0.0], "the hug and the force")
	check(not _is_drawn(), "it is hidden")
	await during(2.8)
	check(_is_drawn(), "it is shown again")
	check_equal(masks, [[true], [false]], "the signals")


func test_a_hand_on_a_forbidden_zone_passes_through():
	var pat = func(remote):
		await remote.reach(1, Vector3(0.14, 1.6, -0.5), 0.8)
		await remote.reach(1, Vector3(0.14, 1.36, -0.5), 0.5)
		await during(1.0)
	for zones in [[], [&"collarbone"]]:
		await meet(pat, 0.42)
		visitor.body.forbidden_zones.assign(zones)
		var touches = record(visitor.body.touched)
		var force = await most_felt(2.2)
		check_equal(force > 5.0, zones.is_empty(), "whether it is felt with %s" % [zones])
		var is_told = touches.any(func(touch): return touch[0] == &"collarbone")
		check_equal(is_told, zones.is_empty(), "whether the touch is signalled")


func test_a_handler_of_the_mask_may_remove_or_reparent_either_player():
	var deeds = [
		func(): stream.remove_child(stream.body),
		func(): stream.body.reparent(self),
		func(): visitor.body.free(),
	]
	for deed in deeds:
		await meet(hug)
		var masks = record(stream.body.masked_changed)
		stream.body.masked_changed.connect(deed.unbind(1), CONNECT_ONE_SHOT)
		await during(2.5)
		visitor.body.block_peer(2)
		await during(1.0)
		check_equal(masks.slice(0, 1), [[true]], "the first signal")
		stream.set_physics_process(false)
		stream.body.free()
