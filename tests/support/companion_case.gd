class_name CompanionCase
extends HugCase
## Seeded greetings and hand-overs between a character and a scripted player.

const RIGS = [
	[Actor.MAIN_RIG, "Idle_Loop"],
	["rigs/mesh2motion_female.glb", ""],
	["rigs/mannequiny.glb", "idle_root_001"],
	[],
]

var random = RandomNumberGenerator.new()


func maker(index):
	var rig = RIGS[index % RIGS.size()]
	return Actor.from_file.bindv(rig) if rig else Actor.mannequin


## The player stands `distance` from the character's middle, with their arms down.
func face(make, distance = 0.75):
	if not await meet(make):
		return false
	var middle = actor.at("Hips").slide(Vector3.UP)
	await visitor.move(middle + Vector3.BACK * distance, HugMotion.HANGING, 0.8)
	await during(0.4)
	return true


## A grip pose for a greeting, from the player's stance.
func offered_grip(touch, offset, side = 1):
	var inward = Vector3.LEFT if side == 1 else Vector3.RIGHT
	var axes = [Vector3.UP, Vector3.FORWARD] if touch == "high_five" else [Vector3.FORWARD, inward]
	return visitor.stance * Transform3D(HugMotion.grip_basis(side, axes[0], axes[1]), offset)


func move_hand_to(grip, seconds, side = 1):
	var from = visitor.grip(side)
	var step = func(share):
		visitor.headset.move_hand(side, from.interpolate_with(grip, smoothstep(0, 1, share)))
	await during(seconds, step)


## Calls `step` with the seconds so far, until `is_done` or the time is up. Gives those seconds.
func until(is_done, limit, step = func(_time): pass):
	var time = 0.0
	while time < limit and not is_done.call():
		step.call(time)
		await ticks()
		time += tick_length()
	return time


## A hand that drifts in a slow loop, by up to `size` metres.
func wander(grip, size):
	var axes = [_jitter(Vector3.ONE).normalized(), _jitter(Vector3.ONE).normalized()]
	var rate = random.randf_range(1.5, 3.5)
	return func(time):
		var offset = axes[0] * sin(rate * time) + axes[1] * (1.0 - cos(rate * time)) / 2.0
		visitor.headset.move_hand(1, grip.translated(offset * size))


## Gives the seconds until the palms met, or INF if they did not.
func greet(index):
	random.seed = index
	if not await face(maker(index)):
		return INF
	var touch = ["handshake", "high_five"][index / 4 % 2]
	var offset = Vector3(0.1, 1.12, -0.37) + _jitter(Vector3(0.13, 0.12, 0.06))
	if touch == "high_five":
		offset = Vector3(0.2, 1.63, -0.33) + _jitter(Vector3(0.12, 0.15, 0.06))
	var grip = offered_grip(touch, offset)
	grip.basis = Basis.from_euler(_jitter(Vector3.ONE * 0.3)) * grip.basis
	await move_hand_to(grip, 0.5)
	var contacts = record(actor.touch.contact_made)
	var ends = record(actor.touch.finished)
	if not actor.touch.start(touch, visitor.body):
		return INF
	var step = wander(grip, 0.08 * (index / 8 % 2))
	var time = await until(func(): return contacts or ends, 8.0, step)
	var palm = actor.touch.get_zone_transform("hand", "right").origin
	return time if contacts and palm.distance_to(visitor.at("RightHand")) < 0.11 else INF


func add_mug(place):
	var size = Vector3(0.07, 0.1, 0.07)
	var mug = Scenery.crate(self, 0.3, size, place)
	mug.name = "Mug"
	return mug


## The character gives a mug and takes it back. Gives whether each went well.
func pass_mug(index):
	random.seed = index
	if not await face(maker(index), random.randf_range(0.65, 1.3)):
		return [false, false]
	var mug = add_mug(Vector3(2, 0.05, 0))
	actor.touch.hold(mug)
	await during(0.8)
	var heights = []
	var watch = func(): heights.append(mug.global_position.y)
	var has_given = await receive(mug, watch) and heights.min() > 0.6
	heights.clear()
	var offset = Vector3(0.08, 1.15, -0.36) + _jitter(Vector3(0.14, 0.13, 0.05))
	var grip = offered_grip("handshake", offset)
	await move_hand_to(grip, 0.6)
	var has_taken = await hand_back(mug, wander(grip, 0.04 * (index / 4 % 2)), watch)
	return [has_given, has_taken and heights.min() > 0.6]


## The player reaches for a mug once it is held out, and squeezes.
func receive(mug, watch = func(): pass):
	var contacts = record(actor.touch.contact_made)
	var ends = record(actor.touch.finished)
	actor.touch.give(visitor.body)
	await until(func(): return contacts or ends, 12.0, func(_time): watch.call())
	await during(0.2)
	var grip = offered_grip("handshake", Vector3.ZERO)
	var beside = visitor.stance.basis * (Vector3(0.06, 0, 0.03) + _jitter(Vector3.ONE * 0.015))
	grip.origin = visitor.origin.to_local(mug.global_position) + beside
	await move_hand_to(grip, 0.6)
	visitor.headset.squeeze(1, 1.0)
	await until(func(): return ends, 3.0, func(_time): watch.call())
	var is_given = ends == [[&"give", &"completed"]] and actor.touch.get_held() == null
	return is_given and visitor.body.get_held("RightHand") == mug


func hand_back(mug, step = func(_time): pass, watch = func(): pass):
	var ends = record(actor.touch.finished)
	actor.touch.take(mug)
	var follow = func(time):
		step.call(time)
		watch.call()
	await until(func(): return ends, 15.0, follow)
	visitor.headset.squeeze(1, 0.0)
	return actor.touch.get_held() == mug and visitor.body.get_held("RightHand") == null


func _jitter(extents):
	var unit = Vector3(random.randf(), random.randf(), random.randf())
	return (unit * 2.0 - Vector3.ONE) * extents
