extends "network_case.gd"
## Players who follow recordings of real people.

const PAIR_RATE = 15.0
const SALSA_RATE = 60.0

## A hand that is this many metres from its controller is held up.
const HELD_UP = 0.3

var _worst = {speed = 0.0, snag = 0.0}
var _last = {}
var _snagged = {}


func _rows(path):
	var lines = FileAccess.get_file_as_string(path).split("\n", false).slice(1)
	return Array(lines).map(func(line): return line.split_floats(","))


func _pose_in(row, at):
	var turn = Quaternion(row[at + 3], row[at + 4], row[at + 5], row[at + 6]).normalized()
	return Transform3D(turn, Vector3(row[at], row[at + 1], row[at + 2]))


## The host plays a headset's recording. The other finds how far its copy's palms are from that.
func palms():
	var rows = _rows(data("vr/%s.csv" % options.recording))
	var head = _pose_in(rows[0], 1).origin.slide(Vector3.UP)
	await connect_peers(Transform3D(Basis(), head + Vector3.RIGHT * 1.9 * role))
	var seen = []
	var step = func(now):
		var index = clampi(roundi((now - 1.0) * 90.0), 0, rows.size() - 1)
		if role == 0:
			visitor.headset.move_head(_pose_in(rows[index], 1))
			for side in 2:
				visitor.headset.move_hand(side, _pose_in(rows[index], 8 + 7 * side))
		elif index > 45:
			var palm = func(hand): return other().get_part_transform(hand).origin
			seen.append([index, Visitor.HANDS.map(palm)])
	await until_time(rows.size() / 90.0, step)
	var best = {error = 1000.0, size = visitor.body.get_pose_packet().size()}
	for tenths in range(90, 270) if role == 1 else []:
		var errors = []
		for sample in seen:
			var at = sample[0] - tenths / 10.0
			for side in 2:
				var ends = [0, 1].map(func(next): return _pose_in(rows[at + next], 8 + 7 * side))
				errors.append(
					ends[0].origin.lerp(ends[1].origin, fmod(at, 1.0)).distance_to(sample[1][side])
				)
		errors.sort()
		if errors[0.95 * errors.size()] < best.error:
			best.merge({error = errors[0.95 * errors.size()], delay = tenths / 900.0}, true)
	return best


## A speed has to last two ticks to count, which leaves teleports out.
func _watch():
	for body in [visitor.body, other()]:
		for own in body.get_parts():
			var at = body.get_part_transform(own).origin
			var last = _last.get([body, own], [at, 0.0])
			var speed = at.distance_to(last[0]) / tick_length()
			_worst.speed = maxf(_worst.speed, minf(speed, last[1]))
			_last[[body, own]] = [at, speed]
	for side in 2:
		var is_held_up = visitor.error(side) > HELD_UP
		_snagged[side] = _snagged.get(side, 0.0) + tick_length() if is_held_up else 0.0
		_worst.snag = maxf(_worst.snag, _snagged[side])


func salsa():
	var clip = MotionClip.new(data(["mocap/60_10.bvh", "mocap/61_10.bvh"][role]), 0.01)
	await connect_peers(Transform3D(Basis(), Vector3.RIGHT * 3.0 * role))
	var starts = record(detector.hug_started)
	var step = func(now):
		var joints = clip.blend(maxf(now - 1.0, 0.0) * SALSA_RATE)
		var worn = {Head = joints.head, LeftHand = joints.lHand, RightHand = joints.rHand}
		MotionClip.wear(visitor.headset, worn)
		if now > 1.0:
			_watch()
	await until_time(clip.frames.size() / SALSA_RATE, step)
	return _worst.merged({starts = starts.size()})


func _joint(row, person, joint):
	var at = 1 + 3 * (15 * person + joint)
	return Vector3(row[at], row[at + 1], row[at + 2])


## Each plays one person of every `stride`th encounter. At their closest both hold still for 1.5 s.
func pairs():
	await connect_peers(Transform3D(Basis(), Vector3.RIGHT * 3.0 * role))
	var files = DirAccess.get_files_at(data("pairs"))
	var starts = record(detector.hug_started)
	var counts = {hugs = 0, found = 0, others = 0, fired = []}
	var begins = 0.0
	for index in range(0, files.size(), int(options.stride)):
		var rows = _rows(data("pairs").path_join(files[index]))
		var between = func(row):
			return (_joint(row, 1 - role, 2) - _joint(row, role, 2)).slide(Vector3.UP)
		var gaps = rows.map(func(row): return between.call(row).length())
		var closest = gaps.find(gaps.min())
		var feet = rows.map(
			func(row): return minf(_joint(row, role, 11).y, _joint(row, role, 14).y)
		)
		feet.sort()
		var ground = Vector3.UP * (feet[feet.size() >> 1] - 0.08)
		var turn = Basis.looking_at(between.call(rows[0]))
		var step = func(now):
			var frame = maxf(now - begins - 1.0, 0.0) * PAIR_RATE
			frame = minf(maxf(minf(frame, closest), frame - 1.5 * PAIR_RATE), rows.size() - 1)
			var joint = func(own):
				var ends = [floori(frame), ceili(frame)].map(
					func(at): return _joint(rows[at], role, own)
				)
				return Transform3D(turn, ends[0].lerp(ends[1], fmod(frame, 1.0)) - ground)
			var is_swapped = (joint.call(3).origin - joint.call(6).origin).dot(turn.x) > 0.0
			visitor.headset.move_head(joint.call(0))
			for side in 2:
				visitor.headset.move_hand(side, joint.call([5, 8][side ^ int(is_swapped)]))
			if now > begins + 1.0:
				_watch()
			else:
				starts.clear()
		await until_time(begins + 2.7 + rows.size() / PAIR_RATE, step)
		begins += 2.7 + rows.size() / PAIR_RATE
		if files[index].begins_with("hug"):
			counts.hugs += 1
			counts.found += int(not starts.is_empty())
		else:
			counts.others += 1
			counts.fired += [files[index]] if starts else []
	return _worst.merged(counts)
