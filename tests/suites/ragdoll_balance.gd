extends TestCase
## Forces act on the chest of the main rig at 70 kg, from eight directions.

const MAX_ASSIST = [0.25 * 70 * 9.81, 60.0]
const FEET = ["LeftFoot", "RightFoot"]

var _actor
var _states = []
var _assist = [0.0, 0.0]


func _enter(make = Actor.main):
	clear()
	Scenery.ground(self)
	_actor = make.call(self)
	_states = []
	await during(1.0)
	return _actor != null


func _direction(index):
	return Vector3.BACK.rotated(Vector3.UP, TAU * index / 8)


## Runs on with a force on the chest, noting the states and the assist. `frames` go to the strip.
func _run(seconds, force = Vector3.ZERO, frames = 0):
	var taken = [0]
	var step = func(share):
		_actor.ragdoll.apply_force("Chest", force)
		var state = _actor.ragdoll.get_state()
		var assist = [
			_actor.ragdoll.get_assist_force().length(), _actor.ragdoll.get_assist_torque().length()
		]
		if _states.is_empty() or _states[-1] != state:
			_states.append(state)
		elif state == "fallen" and assist != [0.0, 0.0]:
			_states.append("assisted while fallen")
		_assist = [maxf(_assist[0], assist[0]), maxf(_assist[1], assist[1])]
		if share * frames > taken[0]:
			taken[0] += 1
			snap(_actor.at("Hips").slide(Vector3.UP) + Vector3.UP * 0.85, 1.15)
	await during(seconds, step)


func _feet_moved(from):
	return maxf(_actor.at(FEET[0]).distance_to(from[0]), _actor.at(FEET[1]).distance_to(from[1]))


func _check_assist():
	check(
		_assist[0] <= MAX_ASSIST[0] and _assist[1] <= MAX_ASSIST[1],
		"the assist is capped: %s" % [_assist]
	)
	note("assist at most %.0f N and %.0f N·m" % _assist)


func test_30_n_makes_the_chest_give_and_no_foot_move():
	var gives = []
	for index in 16:
		if not await _enter(Actor.main if index < 8 else Actor.mannequin):
			return
		var feet = FEET.map(_actor.at)
		var offset = func(): return _actor.at("Chest") - _actor.animated("Chest").origin
		var before = offset.call()
		await _run(2.0, _direction(index) * 30.0, 2 if index == 4 else 0)
		gives.append((offset.call() - before).dot(_direction(index)))
		await _run(2.0)
		check_over(gives[-1], 0.02, "the give toward %d" % index)
		check_under(_feet_moved(feet), 0.05, "a foot's move toward %d" % index)
		check_under(offset.call().distance_to(before), 0.01, "what is left of the give")
	note("the chest gives %.1f to %.1f cm" % [gives.min() * 100, gives.max() * 100])
	_check_assist()


## The first eight cases are the main rig, and the next eight our mannequin.
func _check_stays_up(newtons, seconds):
	var moves = []
	for index in 16:
		if not await _enter(Actor.main if index < 8 else Actor.mannequin):
			return []
		var feet = FEET.map(_actor.at)
		await _run(seconds, _direction(index) * newtons, 3 if index == 4 else 0)
		await _run(1.0, Vector3.ZERO, 3 if index == 4 else 0)
		moves.append(_feet_moved(feet))
		await _run(4.0)
		check(
			"fallen" not in _states and _states[-1] == "standing",
			"toward %d it recovers: %s" % [index, _states]
		)
		check_under(
			_actor.at("Hips").distance_to(_actor.animated("Hips").origin),
			0.1,
			"the character's lag"
		)
	note("the feet move %s cm" % [moves.map(func(move): return roundi(move * 100))])
	_check_assist()
	return moves


func test_90_n_for_2_s_makes_it_step():
	var moves = await _check_stays_up(90.0, 2.0)
	if moves:
		check_over(moves[12], 0.15, "the step backward from level feet")


func test_200_n_for_a_moment_is_caught():
	await _check_stays_up(200.0, 0.7)


func test_500_n_fells_it_and_it_gets_up():
	var times = []
	for index in 16:
		if not await _enter(Actor.main if index < 8 else Actor.mannequin):
			return
		var signals = [record(_actor.ragdoll.fell), record(_actor.ragdoll.got_up)]
		var frames = 1 if index == 4 else 0
		await _run(0.5, _direction(index) * 500.0)
		await _run(1.0, Vector3.ZERO, 3 * frames)
		times.append(1.5)
		while _actor.ragdoll.get_state() != "standing" and times[-1] < 15.0:
			await _run(0.5, Vector3.ZERO, frames)
			times[-1] += 0.5
		check_under(times[-1], 10.0, "the seconds toward %d, through %s," % [index, _states])
		await _run(4.0)
		check_equal(signals.map(len), [1, 1], "fell and got_up")
		check("assisted while fallen" not in _states, "there is no assist while it is down")
		check_over(_actor.at("Head").y, 1.4, "the head's height")
	note("standing again after %s s" % [times])
	_check_assist()


func test_with_can_fall_off_it_never_falls():
	for index in [0, 2, 4]:
		if not await _enter():
			return
		_actor.ragdoll.can_fall = false
		await _run(0.5, _direction(index) * 800.0)
		await _run(5.0)
		check("fallen" not in _states and _states[-1] == "standing", "it stays up: %s" % [_states])
		check_over(_actor.at("Head").y, 1.4, "the head's height")


func test_led_by_the_hand_it_follows():
	for make in [Actor.main, Actor.mannequin]:
		if not await _enter(make):
			return
		var visitor = Visitor.new(self, Vector3(0.2, 0, 0.55)).enter()
		await during(0.3)
		await visitor.reach(1, _actor.at("LeftHand") + Vector3(0.06, -0.07, 0.03), 0.6)
		check(visitor.body.grab("RightHand"), "the player takes its hand")
		await visitor.shift([Vector3.ZERO, Vector3(0, 0.25, 0.25)], 0.7)
		for moment in 6:
			await during(1.2, func(_share): visitor.origin.position.z += 0.4 * tick_length())
			snap(_actor.at("Hips") + Vector3.BACK * 0.3, 1.3)
			check_equal(_actor.ragdoll.get_state(), &"standing", "the state")
		await during(3.0)
		check_equal(visitor.body.get_held("RightHand"), _actor.ragdoll, "what the player holds")
		check_over(_actor.skeleton.global_position.z, 2.4, "how far the character has come")
		check_over(_actor.at("Head").y, 1.4, "the head's height")


func test_a_steady_pull_on_the_hand_walks_it_along():
	for index in [0, 2, 4]:
		if not await _enter():
			return
		await during(
			4.0, func(_share): _actor.ragdoll.apply_force("LeftHand", _direction(index) * 60)
		)
		await _run(4.0)
		check_over(_actor.model.position.dot(_direction(index)), 0.5, "its walk toward %d" % index)
		check("fallen" not in _states and _states[-1] == "standing", "it stays up: %s" % [_states])
