extends HugCase
## What a character takes a hand for outside a hug, and how it answers.

const TEMPERAMENT = "res://addons/embrace/temperaments/%s.tres"
const HALF_THICKNESS = 0.025

var _felt
## Out of the skin, at the zone that the right hand is over.
var _outward


## Holds the right palm, or its fingertips, 15 cm off a zone.
func _hover(zone, side = "left", make = Actor.mannequin, is_poking = false):
	if not await meet(make):
		return false
	actor.face.turn_head = false
	var skin = actor.touch.get_zone_transform(zone, side)
	_outward = skin.basis.z.normalized()
	var from = (_outward.slide(Vector3.UP) + Vector3.BACK * 0.3).normalized()
	visitor.stance = Transform3D(
		Basis.looking_at(-from), skin.origin.slide(Vector3.UP) + from * 0.55
	)
	visitor.pose()
	await during(1.0)
	skin = actor.touch.get_zone_transform(zone, side)
	var axes = [(Vector3.UP - from * 0.5).slide(_outward), -_outward]
	if is_poking:
		axes.reverse()
	var place = skin.origin + _outward * (0.15 + (0.045 if is_poking else HALF_THICKNESS))
	visitor.headset.move_hand(1, Transform3D(HugMotion.grip_basis(1, axes[0], axes[1]), place))
	await during(0.6)
	_felt = record(actor.touch.touch_felt)
	return true


func _move(offset, seconds, watch = func(): pass):
	await visitor.shift([Vector3.ZERO, offset], seconds, watch)


func _rest():
	await _move(-_outward * 0.165, 0.7)
	await during(1.5)


func _slap():
	await _move(-_outward * 0.25, 0.1)
	await _move(_outward * 0.35, 0.2)


func _tap():
	await _move(-_outward * 0.175, 0.3)
	await _move(_outward * 0.175, 0.3)


func _check_felt(zone, gesture):
	await during(0.7)
	check(not _felt.is_empty(), "it feels a " + gesture)
	for touch in _felt:
		check_equal([touch[0], touch[2], touch[3]], [zone, visitor.body, gesture], "what it feels")
	return _felt[0][4] if _felt else 0.0


func _turn():
	return actor.ragdoll.get_part_transform("Head").basis.z.signed_angle_to(
		Vector3.BACK, Vector3.DOWN
	)


func _shoot():
	snap(Vector3(0, 1.25, 0.1), 0.6, visitor.camera)


func test_a_stroke_and_a_slap_on_the_cheek_are_told_apart():
	await _hover("cheek")
	await _move(-_outward * 0.165, 0.7)
	await _move(Vector3.FORWARD * 0.03 + Vector3.UP * 0.045, 0.6)
	await _move(_outward * 0.2, 0.4)
	check_between(await _check_felt(&"cheek", &"stroke"), 0.5, 20.0, "a stroke's force")
	await _hover("cheek")
	await _slap()
	check_over(await _check_felt(&"cheek", &"slap"), 80.0, "a slap's force")
	check_equal(_felt[0][1], &"left", "the side")


func test_it_names_a_rest_a_pat_a_poke_a_squeeze_and_a_push():
	await _hover("upper_back")
	await _rest()
	await _check_felt(&"upper_back", &"rest")
	await _hover("head_top")
	await _tap()
	await _tap()
	await _check_felt(&"head_top", &"pat")
	await _hover("stomach", "left", Actor.mannequin, true)
	await _tap()
	await _check_felt(&"stomach", &"poke")
	await _hover("upper_arm")
	await _move(-_outward * 0.165, 0.7)
	visitor.body.grab("RightHand")
	await _check_felt(&"upper_arm", &"squeeze")
	await _hover("chest")
	await _move(-_outward * 0.4, 0.8)
	await _check_felt(&"chest", &"push")


func test_it_leans_into_a_hand_on_its_cheek_unless_that_is_turned_off():
	for make in [Actor.mannequin, Actor.from_file.bind("rigs/readyplayerme.glb")]:
		var ways = []
		for leans in [false, true]:
			if not await _hover("cheek", "left", make):
				return
			actor.touch.react_lean_in = leans
			var head = actor.at("Head")
			await _rest()
			_shoot()
			# The hand draws back a little, and the cheek goes after it.
			await _move(_outward * 0.03, 0.6)
			ways.append((actor.at("Head") - head).dot(_outward))
			check_over(actor.face.pleased, 0.3, "its pleasure")
		check_over(ways[1] - ways[0], 0.01, "how much farther the head follows the hand")


func test_it_looks_round_at_a_tap_from_behind():
	for looks in [true, false]:
		await _hover("shoulder_blade", "left", Actor.mannequin, true)
		actor.touch.react_look = looks
		await _tap()
		await during(1.0)
		_shoot()
		check_between(absf(_turn()), 0.9 if looks else 0.0, PI if looks else 0.3, "its head's turn")


func test_it_flinches_from_a_slap():
	var recoils = []
	for flinches in [false, true]:
		if not await _hover("cheek", "left", Actor.from_file.bind("rigs/readyplayerme.glb")):
			return
		actor.touch.react_flinch = flinches
		var head = actor.at("Head")
		await _slap()
		_shoot()
		recoils.append((head - actor.at("Head")).dot(_outward))
		check_over(actor.face.startled, 0.5, "how startled it is")
		await during(0.9)
		_shoot()
		check_over(actor.face.displeased, 0.4, "its displeasure")
	check_over(recoils[1] - recoils[0], 0.03, "how much farther it recoils")


func test_an_aloof_character_steps_back_from_a_hand():
	for steps in [true, false]:
		await _hover("chest")
		actor.detector.temperament = load(TEMPERAMENT % "aloof")
		actor.touch.react_step_back = steps
		await _rest()
		await during(1.0)
		_shoot()
		var back = -actor.at("Hips").z
		check_between(back, 0.25 if steps else -0.1, 0.7 if steps else 0.1, "its way back")


func test_a_reserved_character_moves_a_hand_away():
	for moves in [true, false]:
		await _hover("stomach")
		actor.detector.temperament = load(TEMPERAMENT % "reserved")
		actor.touch.react_move_hand_away = moves
		await _move(-_outward * 0.165, 0.7)
		var errors = []
		for moment in 6:
			await during(0.35, func(_share): errors.append(visitor.error(1)))
			if moves:
				_shoot()
		check_between(
			errors.max(), 0.05 if moves else 0.0, 1.0 if moves else 0.04, "the hand's move"
		)
