extends TestCase
## Seeded limp drops of every rig at 1.8 m, on a floor and on stairs.

const RIGS = {
	Actor.MAIN_RIG: 1.83,
	"rigs/mesh2motion_female.glb": 1.8,
	"rigs/mannequiny.glb": 1.8,
	"rigs/kaykit_knight.glb": 2.3,
	"rigs/kenney_soldier.glb": 0.84,
	"rigs/khronos_fox.glb": 155.0,
}

## What is measured in each drop, in metres, seconds and degrees, and its limit.
const LIMITS = {
	seconds_to_rest = 5.0,
	joint_gap = 0.005,
	depth_under_floor = 0.0,
	height_gained = 0.01,
	thigh_behind = 35.0,
	thigh_in_front = 135.0,
	thigh_outward = 60.0,
	head_turn = 90.0,
	hinge_bent_back = 8.0,
}


func _poses(actor):
	var poses = {}
	for part in actor.ragdoll.get_parts():
		poses[part] = actor.ragdoll.get_part_transform(part)
	return poses


## Measures a humanoid from its bones. `rest` has their poses upright and facing +Z.
func _measure_anatomy(poses, rest, figures):
	var turn = func(part): return poses[part].basis * rest[part].basis.inverse()
	var pelvis = (poses.LeftUpperLeg.origin + poses.RightUpperLeg.origin) / 2
	var up = (poses.Head.origin - pelvis).normalized()
	var left = (poses.LeftUpperLeg.origin - poses.RightUpperLeg.origin).slide(up).normalized()
	var gaze = turn.call("Hips").inverse() * turn.call("Head")
	var twist = gaze.get_rotation_quaternion()
	figures.head_turn = rad_to_deg(absf(wrapf(2 * atan2(twist.y, twist.w), -PI, PI)))
	for side in ["Left", "Right"]:
		var thigh = (poses[side + "LowerLeg"].origin - poses[side + "UpperLeg"].origin).normalized()
		var shin = (poses[side + "Foot"].origin - poses[side + "LowerLeg"].origin).normalized()
		var swing = rad_to_deg(atan2(thigh.dot(left.cross(up)), -thigh.dot(up)))
		var outward = rad_to_deg(asin(thigh.dot(left))) * (1 if side == "Left" else -1)
		var knee = rad_to_deg(thigh.signed_angle_to(shin, turn.call(side + "UpperLeg").x))
		var found = {
			thigh_behind = -swing,
			thigh_in_front = swing,
			thigh_outward = outward,
			hinge_bent_back = -knee
		}
		for title in found:
			figures[title] = maxf(figures.get(title, 0.0), found[title])


func _drop(file, random):
	var model = Actor.load_model(self, file)
	var actor = Actor.new(model)
	model.scale = Vector3.ONE * 1.8 / RIGS[file]
	actor.ragdoll.mode = ActiveRagdoll.MODE_LIMP
	actor.ragdoll.proxy_layer = 0
	Scenery.ground(self)
	for step in 5 if random.randf() < 0.5 else 0:
		Scenery.block(
			self, Vector3(6, 0.17, 3), Vector3(0, 0.085 + 0.17 * step, -1.0 - 0.28 * step)
		)
	var tumble = Basis(
		Quaternion(random.randfn(), random.randfn(), random.randfn(), random.randfn()).normalized()
	)
	var holder = Node3D.new()
	holder.transform = Transform3D(
		tumble, Vector3.UP * random.randf_range(1.9, 2.9) - tumble.y * 0.9
	)
	add_child(holder)
	if "fox" in str(actor.model.name):
		actor.ragdoll.profile = RagdollProfile.new()
		actor.ragdoll.profile.humanoid = false
	var rest = _poses(actor.enter(holder))
	var poses = rest
	var height = func(all): return mean(all.values().map(func(pose): return pose.origin.y))
	var figures = {seconds_to_rest = 0.0, height_gained = 0.0}
	for sample in 28:
		var before = poses
		await during(0.25)
		poses = _poses(actor)
		figures.height_gained = maxf(figures.height_gained, height.call(poses) - height.call(rest))
		if poses.keys().any(
			func(part): return poses[part].origin.distance_to(before[part].origin) > 0.0125
		):
			figures.seconds_to_rest = 0.25 * (sample + 1)
		elif 0.25 * sample > figures.seconds_to_rest + 0.4:
			break
	figures.depth_under_floor = (
		poses
		. keys()
		. filter(func(part): return part != "Hips")
		. map(func(part): return -poses[part].origin.y)
		. max()
	)
	for part in Actor.PARENTS.keys().filter(
		func(part): return part in poses and Actor.PARENTS[part] in poses
	):
		var anchors = [rest, poses].map(
			func(all): return all[Actor.PARENTS[part]].affine_inverse() * all[part].origin
		)
		figures.joint_gap = maxf(figures.get("joint_gap", 0.0), anchors[0].distance_to(anchors[1]))
	if "LeftLowerLeg" in poses:
		for part in rest:
			rest[part] = holder.transform.inverse() * rest[part]
		_measure_anatomy(poses, rest, figures)
	return figures


func test_limp_drops_come_to_rest_in_one_piece():
	if data(Actor.MAIN_RIG).is_empty():
		return
	var count = 24
	var random = RandomNumberGenerator.new()
	random.seed = 4
	var drops = []
	for index in count:
		drops.append(await _drop(RIGS.keys()[index % RIGS.size()], random))
		clear()
	for title in LIMITS:
		var values = drops.map(func(figures): return figures.get(title, -INF))
		check_under(values.max(), LIMITS[title], title)
		note("%s: at most %.3f, in drop %d" % [title, values.max(), values.find(values.max())])
