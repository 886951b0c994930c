extends RemoteCase
## A copy of another peer's player, fed by `push_pose_packet`.


func _wave(remote):
	await remote.set_arms(HugMotion.OPEN, 1.0)
	remote.headset.squeeze(1, 1.0)
	await during(1.5)


func test_it_needs_no_origin_and_ignores_where_it_stands_in_the_tree():
	await meet(_wave, 1.5)
	var holder = Node3D.new()
	holder.transform = Transform3D(Basis(Vector3.RIGHT, 1.0), Vector3(5, 6, 7))
	add_child(holder)
	stream.reparent(holder)
	await during(2.0)
	for side in 2:
		var wanted = facing(1.5) * HugMotion.hand(side, HugMotion.OPEN).origin
		check_under(stream.at(Visitor.HANDS[side]).distance_to(wanted), 0.003, "a palm's error")
	check_under(stream.packets[0].size(), 100, "a packet's bytes")
	check_equal(stream.body.get_pose_packet().size(), 0, "the bytes that a copy has to send")


func test_its_avatar_is_drawn_with_its_head():
	if data(Actor.MAIN_RIG).is_empty():
		return
	Scenery.ground(self)
	stream = await PoseStream.record(self, facing(1.5), _wave)
	var model = Actor.load_model(self, Actor.MAIN_RIG)
	add_child(model)
	var skeleton = model.find_children("*", "Skeleton3D")[0]
	stream.body.skeleton = skeleton
	stream.play(self)
	await during(2.0)
	snap(Vector3(0, 1, -1.5))
	await skeleton.skeleton_updated
	var head = skeleton.get_bone_global_pose(skeleton.find_bone("DEF-head"))
	head = skeleton.global_transform * head
	check_under(head.origin.distance_to(Vector3(0, 1.58, -1.55)), 0.15, "the head's offset")
	check_over(head.basis.get_scale().y, 0.8, "the head's scale")


func test_a_hug_is_detected_and_felt_and_ends_within_a_second_of_silence():
	await meet(hug)
	var signals = [detector.hug_started, detector.hug_ended].map(record)
	await visitor.set_arms(HugMotion.OPEN, 1.0)
	await during(0.5)
	await visitor.set_arms(HugMotion.CLOSED, 0.7)
	var camera = visitor.camera.global_transform
	await during(1.5)
	snap(Vector3(0, 1.3, 0), 0.6, visitor.camera)
	check_equal(signals[0], [[stream.body]], "the hugs")
	check_between(await most_felt(0.9), 5.0, 400.0, "the force")
	check_equal(visitor.camera.global_transform, camera, "the camera")
	await during(1.1)
	check(stream.body.is_silent(), "it is silent")
	check_equal([signals[1].size(), felt()], [1, 0.0], "the ends and the force")


func test_loss_repeats_and_reordering_do_not_show():
	await meet(_wave, 1.5)
	var random = RandomNumberGenerator.new()
	random.seed = 7
	var late = []
	stream.tamper = func(packet, _index):
		var arrivals = [packet, packet] + late
		late.clear()
		if random.randf() < 0.2:
			late.assign([packet] if random.randf() < 0.6 else [])
			return arrivals.slice(2)
		return arrivals
	await during(0.3)
	var path = []
	await during(1.5, func(_share): path.append(stream.at("RightHand")))
	var steps = range(1, path.size()).map(func(at): return path[at].distance_to(path[at - 1]))
	check_between(steps.max() / tick_length(), 0.5, 2.0, "the palm's greatest speed")


func _with_float(value, packet):
	var changed = packet.duplicate()
	changed.encode_float(11, value)
	return changed


func test_bad_packets_are_dropped_with_one_message():
	var cases = [
		["too short", func(packet): return [packet.slice(0, 20), PackedByteArray()]],
		["too long", func(packet): return [packet + packet]],
		["not finite", func(packet): return [NAN, 1e30].map(_with_float.bind(packet))],
		["version 9", func(packet): return [PackedByteArray([9]) + packet.slice(1)]],
		["too often", func(packet): return range(500).map(func(_at): return packet)],
	]
	for case in cases:
		await meet(_wave, 1.5)
		stream.tamper = func(packet, _index): return [packet] + case[1].call(packet)
		await during(2.0)
		check_one_message([case[0], stream.body.name])
		var wanted = facing(1.5) * HugMotion.hand(1, HugMotion.OPEN).origin
		check_under(stream.at("RightHand").distance_to(wanted), 0.003, case[0] + ": the error")


func test_packets_that_pile_up_while_this_machine_stalls_are_no_fault():
	await meet(_wave, 1.5)
	await during(0.5)
	OS.delay_msec(400)
	await ticks(3)
	for packet in stream.packets + stream.packets:
		stream.body.push_pose_packet(packet)
	check_over(stream.packets.size() * 2, 120, "the packets, against the usual burst")
	check_equal(logged.take(), [], "the log")


func test_replayed_packets_move_nothing():
	await meet(_wave, 1.5)
	await during(2.0)
	var place = stream.at("RightHand")
	stream.tamper = func(_packet, index): return [stream.packets[index % 10]]
	await during(0.3)
	check_under(stream.at("RightHand").distance_to(place), 0.003, "the palm's motion")
	await during(0.6, func(_share): stream.body.push_pose_packet(stream.packets[0]))
	check(stream.body.is_silent(), "they do not count as a sign of life")


func test_a_hand_that_is_swung_at_any_speed_flings_nothing():
	var swing = func(remote):
		for swipe in 12:
			await remote.reach(1, Vector3(0.6 - 1.2 * (swipe % 2), 1.2, -0.4), 0.1 + 0.01 * swipe)
	await meet(swing)
	var ball = Scenery.floating(self, 0.2, Vector3.ONE * 0.2, Vector3(0, 1.2, -0.6))
	var speeds = []
	await during(2.5, func(_share): speeds.append(ball.linear_velocity.length()))
	check_under(speeds.max(), 8.0, "the ball's speed")
	note("%.1f m/s" % speeds.max())


func test_a_packet_of_version_1_is_read():
	var text = FileAccess.get_file_as_string("res://fixtures/wire_1/player_pose.hex")
	stream = PoseStream.new()
	stream.packets = [text.strip_edges().hex_decode()]
	stream.play(self)
	await during(0.4)
	var wanted = facing(1.5) * HugMotion.hand(1, HugMotion.OPEN).origin
	check_under(stream.at("RightHand").distance_to(wanted), 0.003, "the palm's error")
