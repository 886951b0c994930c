extends "network_case.gd"
## A character that a host with no player shares with its clients.

var actor


func _add_character():
	actor = Actor.main(self) if options.get("is_imported") else Actor.mannequin(self)
	actor.model.name = "Character"
	actor.skeleton.name = "Skeleton"
	actor.ragdoll.name = "Ragdoll"
	actor.ragdoll.add_child(EmbraceSync.new())


func _places():
	return Array(actor.ragdoll.get_parts()).map(func(own): return var_to_str(actor.at(own)))


func _stance():
	return null if role == 0 else Transform3D(Basis(), Vector3(6.0 * (role - 1), 0, 1))


## The first client shoves it over a low wall. The second joins once it lies still.
func pushed_over():
	if role == 2:
		await wait_for_file("late")
	_add_character()
	actor.ragdoll.total_mass = 30.0
	actor.ragdoll.auto_get_up = false
	Scenery.block(self, Vector3(3, 0.35, 0.1), Transform3D(Basis(), Vector3(0, 0.175, -0.35)))
	var falls = record(actor.ragdoll.fell)
	await connect_peers(_stance(), 1)
	var result = {}
	if role == 1:
		await visitor.move(Vector3(0, 0, 0.55), HugMotion.HANGING, 1.0)
		for side in 2:
			visitor.put(side, Vector3(0.18 * side - 0.09, 1.35, 0.3))
		await during(0.5)
		var chest = actor.at("Chest").z
		var first_touch = {}
		var watch = func():
			visitor.origin.position.z -= 2.5 * tick_length()
			if felt() > 5.0:
				first_touch.get_or_add("depth", chest - visitor.controllers[0].global_position.z)
		await visitor.shift([Vector3.FORWARD * 0.35, Vector3.FORWARD * 0.35], 0.7, watch)
		result.first_touch = first_touch.get("depth")
		visitor.origin.position.x = -6.0
	await until_time(14.0)
	if role == 0:
		var before = peer.bytes_sent
		await until_time(20.0)
		result.relayed_bits = 8.0 * (peer.bytes_sent - before) / 6.0
		FileAccess.open(options.folder + "/late", FileAccess.WRITE)
		while multiplayer.get_peers().size() < 2:
			await _idle()
		_end_at.rpc(time() + 4.0)
	while "end" not in options:
		await ticks()
	await until_time(options.end)
	return result.merged(
		{places = _places(), falls = falls.size(), state = actor.ragdoll.get_state()}
	)


@rpc("call_local", "reliable")
func _end_at(seconds):
	options.end = seconds


## It is hugged, touches the client's shoulder, gives them a mug, and then sleeps.
func evening():
	_add_character()
	var mug = Scenery.crate(self, 0.3, Vector3(0.07, 0.11, 0.07), Vector3(3, 0.06, 0))
	mug.name = "Mug"
	await connect_peers(_stance())
	var player = visitor.body if role == 1 else copies[1]
	var heard = []
	var signals = [actor.detector.hug_started, actor.detector.hug_ended, actor.touch.started]
	signals += [actor.touch.contact_made, actor.touch.finished]
	for emitted in signals + [actor.touch.prop_taken, actor.touch.prop_released]:
		var name_of = func(value): return value if value is StringName else value in [player, mug]
		emitted.connect(
			func(...values): heard.append([emitted.get_name(), name_of.call(values[0])])
		)
	var result = {refusal = actor.touch.check("hug", player).code, force = 0.0}
	if role == 1:
		await visitor.hug(actor)
	await until_time(4.0)
	var before = peer.bytes_sent
	await until_time(6.0, func(_now): result.force = maxf(result.force, felt() if role else 0.0))
	result.awake_bits = 8.0 * (peer.bytes_sent - before) / 2.0
	result.merge({places = _places(), style = actor.detector.get_style()})
	if role == 1:
		snap(Vector3(0, 1.15, 0.1), 0.65, visitor.camera)
		await visitor.set_arms(HugMotion.OPEN, 0.5)
		await visitor.move(Vector3(0, 0, 0.7), HugMotion.HANGING, 1.0)
	await until_time(9.0)
	var touched = record(player.touched)
	if role == 0:
		actor.touch.start("touch_shoulder", player)
	await until_time(16.0)
	result.was_touched = not touched.is_empty()
	await _hand_over(player, mug, result)
	if role == 1:
		visitor.origin.position.x = 8.0
		visitor.headset.squeeze(1, 0.0)
	await until_time(32.0)
	before = peer.bytes_sent
	await until_time(40.0)
	result.asleep_bits = 8.0 * (peer.bytes_sent - before) / 8.0
	return result.merged({heard = heard, is_asleep = actor.ragdoll.is_sleeping()})


func _hand_over(player, mug, result):
	if role == 0:
		actor.touch.hold(mug)
	await until_time(17.5)
	if role == 0:
		actor.touch.give(player)
	await until_time(20.5)
	result.merge({has_mug = actor.touch.get_held() == mug, mug = var_to_str(mug.position)})
	if role == 1:
		await visitor.reach(1, mug.position + Vector3(0.05, 0, 0.03), 0.7)
		visitor.headset.squeeze(1, 1.0)
	await until_time(23.5)
	result.is_taken = player.get_held("RightHand") == mug and actor.touch.get_held() == null
