extends "network_case.gd"
## Two players, one on each peer. They face each other along Z.

const TRIAL_TIME = 8.0
const OTHERS = ["handshake", "high_five", "pat", "head_pat", "push", "shoulders", "bump", "stand"]

var random = RandomNumberGenerator.new()


## For a player of this size, with the eyes `distance` from the middle.
func _stance(distance, size = 1.0, aside = 0.0):
	var turn = Basis(Vector3.UP, PI * role)
	return Transform3D(turn.scaled(Vector3.ONE * size), turn * Vector3(aside, 0, distance))


func _show(stance, closure, hands):
	var head = HugMotion.head(smoothstep(0, HugMotion.CLOSED, closure))
	visitor.headset.move_head((stance * head).orthonormalized())
	for side in 2:
		visitor.headset.move_hand(side, (stance * hands[side]).orthonormalized())


## Gives a function of the seconds that poses this peer's side of a seeded hug.
func _plan_hug(hold):
	var gap = random.randf_range(0.02, 0.12)
	var plans = range(2).map(func(_role): return range(6).map(func(_at): return random.randf()))
	var sizes = plans.map(func(plan): return lerpf(0.9, 1.08, plan[0]))
	var own = plans[role]
	var size = sizes[role]
	visitor.body.eye_height = 1.63 * size
	visitor.body.arm_length = 0.5 * size
	# Each reaches for the other's back, one hand high and one low, and goes up to 8 cm into it.
	var depth = 0.26 - (gap + 0.195 * sizes[1 - role] - lerpf(0.02, 0.08, own[1])) / size
	var rise = 1.32 * (sizes[1 - role] / size - 1.0)
	var shifts = [-0.1 - 0.15 * own[2], 0.08 * own[3]].map(
		func(up): return Vector3(0, up + rise, depth)
	)
	return func(seconds):
		var at = seconds - 0.4 * own[4]
		var near = smoothstep(0.3, 1.6, at) * smoothstep(hold + 4.4, hold + 3.4, at)
		var closure = smoothstep(0.3, 1.2, at) + 2.0 * smoothstep(1.6, 2.3, at)
		closure -= 2.0 * smoothstep(hold + 2.6, hold + 3.2, at)
		closure -= smoothstep(hold + 3.6, hold + 4.4, at)
		var hand = func(side):
			return HugMotion.hand(side, closure).translated(shifts[side] * minf(closure, 1.0))
		var stance = _stance(lerpf(0.6, gap / 2.0, near), size, -0.03 * own[5])
		_show(stance, closure, [0, 1].map(hand))


func hugs():
	await connect_peers(_stance(0.6))
	var signals = [detector.hug_started, detector.hug_ended].map(record)
	var trials = []
	for trial in int(options.trials):
		random.seed = int(options.seed) + trial
		var pose = _plan_hug(2.5)
		var forces = []
		var begins = trial * TRIAL_TIME
		var step = func(now):
			pose.call(now - begins)
			if now - begins > 3.5 and now - begins < 5.0:
				forces.append(felt())
		await until_time(begins + TRIAL_TIME, step)
		var is_once = signals[0] == [[other()]] and signals[1].size() == 1
		trials.append({is_once = is_once, starts = signals[0].size(), force = mean(forces)})
		signals.map(func(emissions): emissions.clear())
	return {trials = trials, bits_a_second = 8.0 * peer.bytes_sent / (time() + 3.0)}


## Both hold still in a hug, and then in a grip of each other's hand.
func steadiness():
	await connect_peers(_stance(0.6))
	random.seed = int(options.seed)
	await until_time(5.0, _plan_hug(20.0))
	var in_hug = await _wander(8.0)
	var is_hugging = detector.is_hugging()
	await until_time(9.0, func(_now): _encounter("handshake", 0.0))
	await until_time(11.5, func(now): _encounter("handshake", now - 9.0))
	visitor.headset.squeeze(1, 1.0)
	await until_time(13.0)
	await visitor.shift([Vector3.ZERO, visitor.stance.basis.z * 0.1], 0.5)
	await until_time(15.5)
	var is_held = visitor.body.get_held("RightHand") == other()
	return {
		in_hug = in_hug, in_grip = await _wander(18.0), is_hugging = is_hugging, is_held = is_held
	}


## The farthest that any part of either player gets from where it is now.
func _wander(until):
	var places = func():
		var of = func(body): return Array(body.get_parts()).map(body.get_part_transform)
		return of.call(visitor.body) + of.call(other())
	var first = places.call()
	var most = [0.0]
	var step = func(_now):
		var now = places.call()
		for index in now.size():
			most[0] = maxf(most[0], now[index].origin.distance_to(first[index].origin))
	await until_time(until, step)
	return most[0]


## Poses this peer's side of something that is no hug. The host is the one who acts.
func _encounter(kind, seconds, nearer = 0.0):
	var there = smoothstep(0.0, 1.2, seconds) * smoothstep(5.5, 4.5, seconds)
	var out = smoothstep(1.0, 2.0, seconds) * smoothstep(4.5, 3.8, seconds)
	var distance = {pat = 0.2, head_pat = 0.2, shoulders = 0.18, push = 0.2, stand = 0.08}
	distance = distance.get(kind, 0.35) - nearer
	var hands = [0, 1].map(func(side): return HugMotion.hand(side, HugMotion.HANGING))
	var reach = func(side, fingers, palm, point):
		var goal = Transform3D(HugMotion.grip_basis(side, fingers, palm), point)
		hands[side] = hands[side].interpolate_with(goal, out)
	var beat = 0.06 * sin(seconds * 9.0) ** 2
	var chest = -2.0 * distance - 0.085
	match kind:
		"handshake":
			reach.call(1, Vector3.FORWARD, Vector3.LEFT, Vector3(0.012, 1.1, -distance))
		"high_five":
			var depth = 0.05 * smoothstep(2.0, 2.15, seconds) - 0.04
			reach.call(1, Vector3.UP, Vector3.FORWARD, Vector3(0, 1.65, -distance - depth))
		"pat" when role == 0:
			reach.call(1, Vector3.FORWARD, Vector3.DOWN, Vector3(0.14, 1.42 + beat, chest))
		"head_pat" when role == 0:
			reach.call(1, Vector3.FORWARD, Vector3.DOWN, Vector3(0, 1.72 + beat, chest + 0.03))
		"push", "shoulders" when role == 0:
			for side in 2:
				var point = (
					Vector3(0.09, 1.3, chest) if kind == "push" else Vector3(0.2, 1.44, chest)
				)
				point.x *= side * 2 - 1
				reach.call(side, Vector3.UP, Vector3.FORWARD, point)
	var stance = _stance(lerpf(0.7, distance, there))
	if kind == "bump":
		stance = _stance(0.7 - 1.4 * there, 1.0, 0.14)
	visitor.stance = stance
	_show(stance, HugMotion.HANGING, hands)


func other_encounters():
	await connect_peers(_stance(0.7))
	var signals = [detector.hug_started, visitor.body.touched].map(record)
	var results = {}
	for trial in int(options.trials):
		random.seed = int(options.seed) + trial
		var kind = OTHERS[trial % OTHERS.size()]
		var nearer = random.randf_range(-0.02, 0.02)
		var result = results.get_or_add(kind, {starts = 0, force = 0.0, zones = []})
		var step = func(now):
			_encounter(kind, now - 6.5 * trial, nearer)
			result.force = maxf(result.force, felt())
		await until_time(6.5 * (trial + 1), step)
		result.starts += signals[0].size()
		result.zones += signals[1].map(func(touch): return touch[0])
		signals.map(func(emissions): emissions.clear())
	return {kinds = results}


## The host takes the other's hand, and both walk. Then the other walks off.
func hand_in_hand():
	await connect_peers(Transform3D(Basis(), Vector3(0.52 * role, 0, 0)))
	await until_time(1.0)
	visitor.headset.squeeze(1, 1.0 - role)
	await until_time(2.0)
	var holder = visitor.body if role == 0 else other()
	var held = []
	var walk = func(now):
		visitor.origin.position.z -= 0.9 * smoothstep(2.0, 3.0, now) * tick_length()
		held.append(holder.get_held("RightHand") != null)
	await until_time(8.0, walk)
	await until_time(10.0, func(_now): visitor.origin.position.x += role * tick_length())
	await until_time(11.0)
	var is_free = holder.get_held("RightHand") == null
	return {
		held = held.count(true) / float(held.size()), is_free = is_free, error = visitor.error(0)
	}


## The host takes a ball that lies elsewhere on the other peer, carries it and falls silent.
func prop():
	await connect_peers(_stance(2.0))
	var grip = _stance(2.0).rotated(Vector3.UP, PI * role) * HugMotion.hand(1, 0.0).origin
	var ball = Scenery.floating(self, 0.3, Vector3.ONE * 0.1, grip + Vector3(0.07 + role, 0, 0))
	ball.name = "Ball"
	await until_time(1.0)
	visitor.headset.squeeze(1, 1.0 - role)
	await until_time(2.0)
	await until_time(3.0, func(_now): visitor.origin.position.x += (1 - role) * tick_length())
	await until_time(4.0)
	var holder = visitor.body if role == 0 else other()
	var result = {is_held = holder.get_held("RightHand") == ball, ball = var_to_str(ball.position)}
	peer.loss = 1.0
	await until_time(5.0)
	return result.merged({is_held_in_silence = holder.get_held("RightHand") == ball})


## The guest shares a body that the host takes to be a third peer's.
func impostor():
	await connect_peers(_stance(2.0))
	var body = PhysicsBody.new()
	var sync = EmbraceSync.new()
	sync.sync_id = "third"
	body.add_child(sync)
	body.set_multiplayer_authority(multiplayer.get_unique_id() if role == 1 else 12345)
	(visitor.origin if role == 1 else self).add_child(body)
	await until_time(2.0)
	return {is_silent = body.is_silent()}
