extends HugCase
## Seeded random play: hugs, touches, throws, grabs, teleports, spawns, frees, modes, pauses and
## new scenes. It watches every part in every tick.

const SPEED_LIMIT = 50.0
const DEEDS = [
	"_hug", "_hug", "_touch", "_throw", "_grab", "_teleport", "_spawn", "_free", "_mode", "_pause"
]

var random = RandomNumberGenerator.new()
var seconds = 0.0
var fastest = 0.0
var fastest_in = ""

var _actors = []
var _last = {}
var _deed = ""


func play(until):
	while seconds < until:
		_last.clear()
		await meet()
		Scenery.block(self, Vector3(200, 1, 200), Transform3D(Basis(), Vector3.DOWN * 0.5))
		_actors = [actor]
		for count in 20:
			_deed = DEEDS[random.randi() % DEEDS.size()]
			actor = _actors[random.randi() % _actors.size()]
			await call(_deed)
			await during(random.randf())
	clear()
	_actors = []


func _physics_process(delta):
	seconds += delta
	var bodies = _actors.map(func(each): return each.ragdoll) + ([visitor.body] if _actors else [])
	for body in bodies.filter(func(each): return is_instance_valid(each)):
		for part in body.get_parts():
			var key = [body.get_instance_id(), part]
			var place = body.get_part_transform(part).origin
			var last = _last.get(key, [place, 0.0])
			_last[key] = [place, place.distance_to(last[0]) / delta]
			# A teleport, or a stuck palm's return to its controller, takes one tick.
			var speed = minf(last[1], _last[key][1]) if place.is_finite() else INF
			if speed > fastest:
				fastest = speed
				fastest_in = "%s of a %s, %s at %.1f s" % [part, body.get_class(), _deed, seconds]


func _spot(reach):
	return Vector3(random.randf_range(-reach, reach), 0, random.randf_range(-reach, reach))


## Walks, at no more than a run, to a metre from the character.
func _approach():
	var centre = visitor.origin.to_local(actor.at("Chest")).slide(Vector3.UP)
	var goal = centre + visitor.stance.basis.z
	await visitor.move(goal, HugMotion.HANGING, 0.3 + goal.distance_to(visitor.stance.origin) / 3)


func _hug():
	await _approach()
	await visitor.hug(actor, random.randf_range(0.05, 0.3))
	await during(random.randf_range(0.5, 3.0))
	await _approach()


func _touch():
	var touches = actor.touch.get_touches()
	var other = _actors[random.randi() % _actors.size()]
	await _approach()
	actor.touch.start(
		touches[random.randi() % touches.size()], visitor.body if other == actor else other.ragdoll
	)
	await during(random.randf_range(0.5, 4.0))


func _throw():
	var from = actor.at("Chest") + _spot(1.0).normalized() * 2.0
	var mass = random.randf_range(0.2, 20.0)
	var crate = Scenery.crate(self, mass, Vector3.ONE * 0.25, Transform3D(Basis(), from))
	crate.linear_velocity = from.direction_to(actor.at("Chest")) * random.randf_range(3.0, 12.0)
	await during(1.5)
	crate.free()


func _grab():
	await _approach()
	var parts = actor.ragdoll.get_parts()
	var goal = visitor.origin.to_local(actor.at(parts[random.randi() % parts.size()]))
	await visitor.reach(1, goal, 0.6)
	visitor.body.grab("RightHand")
	await visitor.reach(1, goal + _spot(0.7) + Vector3.UP * 0.3, 0.4)
	await _approach()
	visitor.body.release("RightHand")


## Either may land inside someone.
func _teleport():
	if random.randf() < 0.5:
		actor.model.global_position = _spot(1.5)
	else:
		visitor.origin.position = _spot(1.5) - visitor.stance.origin


func _spawn():
	if _actors.size() < 3:
		_actors.append(Actor.mannequin(self))
		_actors[-1].model.position = actor.at("Hips").slide(Vector3.UP) + _spot(0.8)


func _free():
	if _actors.size() > 1:
		_actors.erase(actor)
		actor.model.free()


func _mode():
	actor.ragdoll.mode = [0, 0, 0, 1, 2, 3][random.randi() % 6]


func _pause():
	get_tree().paused = true
	await during(0.3)
	get_tree().paused = false
