extends HugCase

const GESTURES = ["hold", "rub", "pat", "squeeze"]


func _play_style(style, bearing, distance, adjust = null):
	if not await meet(Actor.main, bearing):
		return
	if adjust:
		visitor.adjust = adjust
	await visitor.step_up(actor, distance)
	shoot()
	await visitor.set_arms(HugMotion.CLOSED, 0.7)
	for pause in [0.25, 0.3, 1.5]:
		await during(pause)
		shoot()
	check_equal(actor.detector.get_style(), style, "the style")
	if style != "behind":
		check_over(hands_on_back(), 1 if style == "side" else 2, "its hands on the player's back")
	await visitor.set_arms(HugMotion.OPEN, 0.4)
	await during(0.3)
	shoot()
	await visitor.move(visitor.stance.basis.z, HugMotion.HANGING, 1.0)
	check_equal([started.size(), ended.size()], [1, 1], "the starts and ends")
	check_equal(actor.detector.get_style(), &"", "the style afterwards")


func _one_arm(side, grip):
	return grip if side == 1 else HugMotion.hand(0, HugMotion.HANGING)


func _offset(side, time, gesture):
	match gesture:
		"rub":
			return Vector3.UP * 0.05 * sin(TAU * time) * side
		"pat":
			return Vector3.FORWARD * 0.09 * pow(sin(PI * time / 0.45), 2) * side
		"squeeze":
			return Vector3.BACK * 0.06 * smoothstep(0, 0.4, time)
	return Vector3.ZERO


func test_style_front():
	await _play_style("front", 0.0, 0.22)


func test_style_one_arm():
	await _play_style("one_arm", 0.0, 0.22, _one_arm)


func test_style_side():
	var wider = func(side, grip):
		return grip.translated(Vector3(0.03 * (2 * side - 1), -0.1, -0.1) * visitor.closure / 3.0)
	await _play_style("side", PI / 2, 0.3, wider)


func test_style_behind():
	var lower = func(_side, grip):
		return grip.translated(Vector3(0, -0.2, -0.06) * visitor.closure / 3.0)
	await _play_style("behind", PI, 0.2, lower)


func test_strict_takes_only_the_full_hug():
	for case in [["full", 0.18, true], ["loose", 0.34, false], ["one arm", 0.18, false]]:
		for strict in [false, true]:
			await meet()
			actor.detector.strict = strict
			actor.detector.respond = false
			var farther = func(_side, grip):
				return grip.translated(Vector3.FORWARD * (case[1] - 0.22) * visitor.closure / 3.0)
			visitor.adjust = _one_arm if case[0] == "one arm" else farther
			await visitor.hug(actor, case[1])
			await during(1.0)
			var what = "a %s hug with strict %s" % [case[0], strict]
			check_equal(actor.detector.is_hugging(), case[2] or not strict, what)


func test_the_threshold_decides_how_loose_a_hug_may_be():
	await meet()
	actor.detector.threshold = 0.9
	visitor.adjust = _one_arm
	await visitor.hug(actor)
	await during(1.0)
	check_between(actor.detector.get_score(), 0.4, 0.9, "the score of one arm")
	check_equal(started, [], "hug_started")
	actor.detector.threshold = 0.4
	await during(0.7)
	check_equal(started.size(), 1, "the starts at a lower threshold")


func test_pushes_shoulder_holds_and_standing_close_are_no_hugs():
	var cases = {
		"a push": [0.55, Vector3(0.12, 1.3, -0.1)],
		"holding the shoulders": [0.62, Vector3(0.2, 1.42, 0.0)],
		"standing close": [0.2, Vector3(0.26, 0.84, 0.2)],
	}
	for title in cases:
		await meet()
		await visitor.move(Vector3.BACK * cases[title][0], HugMotion.HANGING, 1.0)
		var offset = func(side):
			return cases[title][1] * Vector3(2 * side - 1, 1, 1) - visitor.grip(side).origin
		await visitor.shift([0, 1].map(offset), 0.5)
		await during(2.0)
		check_equal(started, [], "hug_started for " + title)


func test_a_slipping_hand_and_lost_tracking_do_not_end_a_hug():
	await meet()
	await embrace()
	var slip = func(side, time): return Vector3(0.35, -0.4, 0.2) * sin(PI * time / 0.8) * side
	await move_hands(0.8, slip)
	for side in 2:
		visitor.headset.controller(side).invalidate_pose(&"grip")
	await during(0.3)
	await visitor.set_arms(HugMotion.CLOSED, 1.0)
	check_equal([started.size(), ended.size()], [1, 0], "the starts and ends")


func test_each_gesture_is_named_and_answered_in_kind():
	for gesture in GESTURES:
		if not await meet(Actor.main):
			return
		var named = record(actor.detector.gesture_detected)
		var made = record(actor.detector.gesture_made)
		await embrace()
		await move_hands(1.5, _offset.bind(gesture))
		check_equal(actor.detector.get_gesture(), gesture, "the gesture after 1.5 s")
		check_equal(named.back(), [StringName(gesture), visitor.body], "gesture_detected")
		await during(0.5)
		var answers = made.map(func(answer): return answer[0])
		check_equal(answers, [] if gesture == "hold" else [StringName(gesture)], "its answers")


func test_pressure_is_a_known_squeeze_and_rises_with_depth():
	if not await meet(Actor.main):
		return
	await embrace(0.2)
	var pressures = []
	# It gives to a pull, by over half of each step.
	for depth in [0.0, 0.05, 0.1, 0.15, 0.2]:
		await move_hands(1.5, func(_side, _time): return Vector3.BACK * (depth - 0.04))
		pressures.append(actor.detector.get_pressure())
	for index in 4:
		check_over(pressures[index + 1], pressures[index] + 1.0, "the pressure 5 cm deeper")
	note("at steps of 5 cm: %s N" % [pressures.map(roundi)])

	for cap in [15.0, 30.0, 45.0]:
		await meet(Actor.main)
		actor.detector.respond = false
		visitor.body.physical_arms = false
		visitor.body.hand_max_force = cap
		await embrace(0.16)
		# It has leaned away from the eyes, so the palms go to where its back now is.
		var ways = [0, 1].map(
			func(side):
				var blade = actor.touch.get_zone_transform(
					"shoulder_blade", ["right", "left"][side]
				)
				return blade.origin - visitor.grip(side).origin
		)
		var press = func(side, time):
			return ways[side] * minf(time, 1.0) + Vector3.BACK * clampf(time - 1.0, 0, 1) * 0.16
		await move_hands(3.0, press)
		var pressure = actor.detector.get_pressure()
		check_between(pressure, 1.8 * cap, 2.2 * cap, "the pressure of two palms at their cap")
		note("two palms of %d N read %.1f N" % [cap, pressure])
