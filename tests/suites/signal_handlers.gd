extends TestCase
## Every signal's handler frees, moves or reparents its emitter's body or the other party.

const CLASSES = ["ActiveRagdoll", "HugDetector", "PhysicsBody", "TouchInteraction"]
const DEEDS = ["free", "move", "reparent"]

## The signals that each story brings about.
const STORIES = {
	"_hug":
	[
		"ActiveRagdoll.contact_started",
		"ActiveRagdoll.contact_ended",
		"PhysicsBody.contact_started",
		"PhysicsBody.contact_ended",
		"TouchInteraction.touched",
		"HugDetector.hug_started",
		"HugDetector.hug_ended",
		"HugDetector.gesture_detected",
	],
	"_long_hug": ["HugDetector.gesture_made"],
	"_unwanted_hug": ["HugDetector.hug_declined"],
	"_shove": ["ActiveRagdoll.staggered", "ActiveRagdoll.fell", "ActiveRagdoll.got_up"],
	"_rest_a_hand": ["TouchInteraction.touch_felt"],
	"_high_five":
	[
		"TouchInteraction.hand_offered",
		"PhysicsBody.impacted",
		"ActiveRagdoll.impacted",
		"PhysicsBody.touched"
	],
	"_hold_hands": ["TouchInteraction.hand_hold_started", "TouchInteraction.hand_hold_ended"],
	"_invite": ["HugDetector.invitation_lapsed"],
	"_grab": ["PhysicsBody.grabbed", "PhysicsBody.released"],
	"_tug": ["PhysicsBody.tugged", "PhysicsBody.detached"],
	"_replay": ["PhysicsBody.replay_finished"],
	"_kiss":
	[
		"ActiveRagdoll.stepped",
		"TouchInteraction.started",
		"TouchInteraction.contact_made",
		"TouchInteraction.eyes_changed",
		"TouchInteraction.finished",
	],
	"_far_touch": ["TouchInteraction.refused"],
	"_far_approach": ["TouchInteraction.approach_requested"],
	"_fetch": ["TouchInteraction.prop_taken", "TouchInteraction.prop_released"],
}

var _actor
var _visitor
## What a story is about besides the two.
var _thing


func _tick_at(seconds):
	return roundi(seconds / tick_length())


func _hug(tick, open_at = 4.0):
	var time = tick * tick_length()
	_visitor.stance.origin.z = 0.75 - 0.53 * smoothstep(0.0, 1.0, time)
	var closing = smoothstep(1.0, 1.7, time) - smoothstep(open_at, open_at + 0.5, time)
	_visitor.closure = smoothstep(0.0, 0.6, time) + 2.0 * closing
	_visitor.pose()


func _long_hug(tick):
	_hug(tick, INF)


func _unwanted_hug(tick):
	if tick == 0:
		_actor.detector.temperament = load("res://addons/embrace/temperaments/aloof.tres")
	_hug(tick)


func _shove(tick):
	if tick < _tick_at(0.5):
		_actor.ragdoll.apply_force("Chest", Vector3.FORWARD * 500.0)


func _rest_a_hand(tick):
	if tick == 0:
		_visitor.stance.origin.z = 0.55
		_visitor.pose()
	var chest = _actor.touch.get_zone_transform("chest").origin
	_visitor.put(1, chest + Vector3.BACK * 0.3 * (1.0 - smoothstep(0, 1, tick * tick_length())))


func _high_five(tick):
	if tick == 0:
		_actor.touch.answer_offers = true
		var palm = HugMotion.grip_basis(1, Vector3.UP, Vector3.FORWARD)
		var place = _visitor.stance * Transform3D(palm, Vector3(0.2, 1.6, -0.3))
		_visitor.headset.move_hand(1, place)


func _hold_hands(tick):
	if tick == 0:
		_actor.touch.take_hand(_visitor.body)
	elif _actor.touch.get_hand_partner():
		_actor.touch.release_hand()


func _invite(tick):
	if tick == 0:
		_actor.detector.invite()
	elif tick == _tick_at(0.5):
		_visitor.body.allow_touch = false


func _grab(tick):
	if tick == 0:
		var beside = _visitor.at("RightHand") + Vector3.RIGHT * 0.09
		_thing = Scenery.floating(self, 1.0, Vector3.ONE * 0.1, beside)
	elif tick == _tick_at(0.2):
		_visitor.body.grab("RightHand")
	elif tick == _tick_at(0.6):
		_visitor.body.release("RightHand")


func _tug(tick):
	if tick == 0:
		_thing = Node3D.new()
		add_child(_thing)
		_thing.position = _visitor.at("Chest") + Vector3.RIGHT
		_visitor.body.attach_to_torso(_thing)
	_thing.position.x += 0.5 * tick_length()


func _replay(tick):
	var path = "user://signal_story.csv"
	if tick == 0:
		_visitor.body.start_recording(path)
	elif tick == 20:
		_visitor.body.stop_recording()
		_visitor.body.start_replay(path)
		DirAccess.remove_absolute(path)


func _kiss(tick):
	if tick == 0:
		_actor.touch.start("kiss_cheek", _visitor.body)


func _far_touch(tick):
	if tick == 0:
		_visitor.origin.position.z = 2.0
	elif tick == _tick_at(0.2):
		_actor.touch.start("pat_head", _visitor.body)


func _far_approach(tick):
	_actor.touch.external_approach = true
	_far_touch(tick)


func _fetch(tick):
	if tick == 0:
		Scenery.block(self, Vector3(0.3, 0.8, 0.3), Vector3(-0.9, 0.4, 0))
		_thing = Scenery.crate(self, 0.5, Vector3(0.07, 0.22, 0.07), Vector3(-0.85, 0.91, 0))
	elif tick == _tick_at(0.3):
		_actor.touch.pick_up(_thing)
	elif _actor.touch.get_held() and not _actor.touch.get_current_touch():
		_actor.touch.put_down()


func _commit(deed, victim, is_emitter):
	if deed == "move":
		victim.global_position += Vector3(5, 0, 3)
	elif deed == "reparent":
		victim.reparent(get_node("Elsewhere"))
	elif is_emitter:
		# Godot itself forbids freeing a node at once while it emits.
		victim.get_parent().remove_child(victim)
		victim.queue_free()
	else:
		victim.free()


func _play(story, title, deed, is_emitter):
	clear()
	# The handler also hears of what ends when the scene is freed, so it captures no node.
	var ground = [Scenery.ground(self)]
	var elsewhere = Node3D.new()
	elsewhere.name = "Elsewhere"
	add_child(elsewhere)
	_actor = Actor.mannequin(self)
	_visitor = Visitor.new(self, Vector3.BACK * 0.75).enter()
	_thing = null
	await during(0.3)
	var nodes = [_actor.ragdoll, _actor.detector, _visitor.body, _actor.touch]
	var emitter = nodes[CLASSES.find(title.get_slice(".", 0))]
	var bodies = [_actor.model, _visitor.origin]
	if emitter == _visitor.body:
		bodies.reverse()
	var done = []
	var handle = func(...arguments):
		if not done and ground[0] not in arguments:
			done.append(true)
			_commit(deed, bodies[0] if is_emitter else _thing if _thing else bodies[1], is_emitter)
	emitter.connect(title.get_slice(".", 1), handle)
	for tick in _tick_at(15.0):
		call(story, tick)
		await ticks()
		if done:
			break
	await during(1.5)
	var what = "%s, on %s of the %s" % [title, deed, "emitter" if is_emitter else "other"]
	check(not done.is_empty(), "the handler runs for " + what)
	check_equal(logged.take(), [], "the log after " + what)
	_check_survivors(what)


func _check_survivors(what):
	if is_instance_valid(_actor.model):
		var astray = _actor.at("Hips").distance_to(_actor.model.global_position)
		check_under(astray, 2.5, "the character's distance from its root after " + what)
		var is_alone = not is_instance_valid(_visitor.origin) or _apart() > 2.0
		check(not (is_alone and _actor.detector.is_hugging()), "no hug is left after " + what)
	if is_instance_valid(_visitor.origin):
		var astray = _visitor.at("Chest").distance_to(_visitor.camera.global_position)
		check_under(astray, 0.8, "the torso's distance from the camera after " + what)


func _apart():
	return _actor.at("Chest").distance_to(_visitor.at("Chest"))


func test_every_signal_has_a_story():
	var told = STORIES.values().reduce(func(all, titles): return all + titles, [])
	# The suites of breakable things and of remote consent try these handlers.
	told += ["EmbraceBreakable.broke", "PhysicsBody.masked_changed"]
	for type in ClassDB.get_class_list():
		if ClassDB.class_get_api_type(type) == ClassDB.API_EXTENSION:
			for emitted in ClassDB.class_get_signal_list(type, true):
				var title = "%s.%s" % [type, emitted.name]
				check(title in told, title + " has a story")


func test_a_handler_may_free_move_or_reparent_either_party():
	for story in STORIES:
		for title in STORIES[story]:
			for deed in DEEDS:
				for is_emitter in [true, false]:
					await _play(story, title, deed, is_emitter)
