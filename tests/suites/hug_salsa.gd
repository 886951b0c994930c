extends HugCase
## A recorded pair of dancers, one as the player and one as the character.

const FRAMES_A_SECOND = 60.0

## A contact that starts again, or a hug that ends, within this many seconds is a flicker.
const FLICKER = 0.1


func _dance(files):
	if not data(files[0]):
		return
	var clips = files.map(func(file): return MotionClip.new(data(file), 0.01))
	Scenery.ground(self)
	var model = Node3D.new()
	model.add_child(clips[1].build())
	actor = Actor.new(model)
	visitor = Visitor.new(self)
	var pose = func(frame):
		var joints = clips[0].blend(frame)
		MotionClip.wear(
			visitor.headset, {Head = joints.head, LeftHand = joints.lHand, RightHand = joints.rHand}
		)
		MotionClip.play(actor.skeleton, clips[1].blend(frame))
	visitor.enter()
	pose.call(0.0)
	actor.enter(self)
	await during(1.0)
	var seconds = (mini(clips[0].frames.size(), clips[1].frames.size()) - 2) / FRAMES_A_SECOND
	var falls = record(actor.ragdoll.fell)
	var switches = {}
	var clock = [0.0]
	var stamp = func(key): switches.get_or_add(key, []).append(clock[0])
	actor.detector.hug_started.connect(func(_partner): stamp.call("hug"))
	actor.detector.hug_ended.connect(func(_partner, _duration): stamp.call("hug"))
	actor.detector.gesture_detected.connect(func(_gesture, _partner): stamp.call("gesture"))
	visitor.body.contact_started.connect(func(...pair): stamp.call(pair))
	var worst = {speed = 0.0, snag = 0.0}
	var last = {}
	var snagged = {}
	var step = func(share):
		clock[0] = share * seconds
		pose.call(clock[0] * FRAMES_A_SECOND)
		var lags = {0: visitor.error(0), 1: visitor.error(1)}
		for part in actor.ragdoll.get_parts():
			worst.speed = maxf(
				worst.speed,
				actor.at(part).distance_to(last.get(part, actor.at(part))) / tick_length()
			)
			last[part] = actor.at(part)
			lags[part] = actor.at(part).distance_to(actor.animated(part).origin) - 0.2
		for key in lags:
			snagged[key] = snagged.get(key, 0.0) + tick_length() if lags[key] > 0.3 else 0.0
		worst.snag = maxf(worst.snag, snagged.values().max())
		if int(clock[0] / 2.0) != int((clock[0] - tick_length()) / 2.0):
			snap(actor.at("Hips").lerp(visitor.at("Chest"), 0.5), 1.2)
	await during(seconds, step)
	check_under(worst.speed, 15.0, "the greatest speed of a part")
	check_under(worst.snag, 1.0, "the longest that a limb is held far off, in seconds")
	check_equal(falls, [], "fell")
	check_equal(switches.get("hug", []), [], "when a hug started or ended")
	for key in switches:
		for index in range(1, switches[key].size()):
			var least = 5 * FLICKER if key is String else FLICKER
			check_over(
				switches[key][index] - switches[key][index - 1],
				least,
				"the time between two of %s" % [key]
			)
	var figures = [seconds, worst.speed, worst.snag, switches.get("hug", []).size() / 2]
	note("%.0f s: %.1f m/s at most, held off for %.2f s at most, %d hugs" % figures)


func test_the_player_leads():
	await _dance(["mocap/60_10.bvh", "mocap/61_10.bvh"])


func test_the_character_leads():
	await _dance(["mocap/61_10.bvh", "mocap/60_10.bvh"])
