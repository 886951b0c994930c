extends CompanionCase
## A character and a player who walk hand in hand.

## 20 m with two corners. The second stretch has a stair.
const CORNERS = [Vector3(0, 0, -7), Vector3(-7, 0, -7), Vector3(-7, 0, -13)]
const RISE = 0.16
const TREADS = 4

var _starts
var _ends
var _falls


func _ground_at(point):
	return clampf(ceilf((-point.x - 3.0) / 0.3), 0, TREADS) * RISE


## They stand side by side facing -Z, with the character's left hand by the player's right.
func _join(make, is_taken_by_player):
	if not await meet(make):
		return false
	for tread in TREADS:
		var size = Vector3(10, RISE * (tread + 1), 30)
		Scenery.block(self, size, Vector3(-8.0 - 0.3 * tread, size.y / 2, -5))
	actor.model.transform = Transform3D(Basis(Vector3.UP, PI), Vector3(0.62, 0, 1.0))
	await during(1.0)
	_starts = record(actor.touch.hand_hold_started)
	_ends = record(actor.touch.hand_hold_ended)
	_falls = record(actor.ragdoll.fell)
	if is_taken_by_player:
		var palm = actor.touch.get_zone_transform("hand", "left").origin
		await visitor.reach(1, palm + Vector3.LEFT * 0.03, 0.7)
		visitor.headset.squeeze(1, 1.0)
		await during(0.3)
		await visitor.reach(1, visitor.stance * HugMotion.hand(1, 0.0).origin, 0.5)
	else:
		check(actor.touch.take_hand(visitor.body), "it goes for the hand")
	await until(func(): return _starts, 8.0)
	await during(1.0)
	return check_equal(_starts, [[visitor.body]], "hand_hold_started")


## Moves the player by `velocity` for a tick, turning to that and swinging their arms.
func _stride(velocity, time):
	var stance = visitor.stance.translated(velocity * tick_length())
	stance.origin.y = move_toward(stance.origin.y, _ground_at(stance.origin), tick_length())
	if velocity.length() > 0.15:
		stance.basis = stance.basis.slerp(Basis.looking_at(velocity), 4.0 * tick_length())
	visitor.origin.position.y = stance.origin.y
	visitor.stance = stance.orthonormalized()
	visitor.lowering = stance.origin.y
	var swing = 0.1 * velocity.length() * sin(time * 5.5)
	visitor.adjust = func(side, grip): return grip.translated(Vector3(0.04 * side, 0.03, swing * (side * 2 - 1)))
	visitor.pose()
	if fmod(time, 2.5) < tick_length():
		snap(actor.at("Hips"), 1.0, visitor.camera)


func _check_has_lasted(what):
	check_equal([_ends, _falls], [[], []], "the hold's ends and the falls, " + what)
	check_under(actor.at("Hips").slide(Vector3.UP).distance_to(CORNERS[-1]), 1.5, "its way from the end")


func test_the_player_leads_round_two_corners_and_up_a_stair():
	for case in [[0, 0.5, true], [3, 1.4, true], [3, 0.5, false], [0, 1.4, false], [1, 1.0, false]]:
		if not await _join(maker(case[0]), case[2]):
			return
		var state = {left = CORNERS.duplicate(), velocity = Vector3.ZERO}
		var walk = func(time):
			var way = (state.left[0] - visitor.stance.origin).slide(Vector3.UP)
			state.velocity = state.velocity.move_toward(way.normalized() * case[1], 1.5 * tick_length())
			_stride(state.velocity, time)
			if way.length() < 0.5 * case[1]:
				state.left.pop_front()
		await until(func(): return state.left.is_empty(), 60.0, walk)
		await during(1.5)
		_check_has_lasted("in %s" % [case])


func test_the_character_leads_round_two_corners_and_up_a_stair():
	for case in [[0, 0.5, false], [3, 1.4, false], [3, 0.5, true], [0, 1.4, true], [2, 1.0, false]]:
		if not await _join(maker(case[0]), case[2]):
			return
		actor.touch.walk_speed = case[1]
		var state = {velocity = Vector3.ZERO}
		# The player goes where the hand draws them.
		var follow = func(time):
			var shoulder = actor.at("LeftUpperArm")
			var beside = shoulder + (shoulder - actor.at("RightUpperArm")).normalized() * 0.38
			var wanted = (beside - visitor.stance.origin).slide(Vector3.UP) * 3.0
			state.velocity = state.velocity.move_toward(wanted.limit_length(1.8), 2.5 * tick_length())
			_stride(state.velocity, time)
		var marker = Marker3D.new()
		add_child(marker)
		for corner in CORNERS:
			marker.position = corner + Vector3.UP * _ground_at(corner)
			var ends = record(actor.touch.finished)
			check(actor.touch.move_to(marker), "it sets out")
			var time = await until(func(): return ends, 40.0, follow)
			check_under(time, 7.5 / case[1] + 6.0, "the seconds for a stretch in %s" % [case])
		_check_has_lasted("in %s" % [case])


func test_it_waits_for_a_player_who_stands():
	await _join(Actor.mannequin, false)
	var marker = Marker3D.new()
	marker.position = CORNERS[0]
	add_child(marker)
	actor.touch.move_to(marker)
	await during(8.0)
	check_equal([_ends, actor.touch.get_current_touch()], [[], &"move_to"], "the hold and the walk")
	check_under(actor.at("Hips").distance_to(visitor.at("Chest")), 1.2, "its distance")


func test_the_player_can_always_let_go():
	var squeeze_and_open = func():
		visitor.headset.squeeze(1, 1.0)
		await during(0.3)
		visitor.headset.squeeze(1, 0.0)
	var ways = {
		opening = squeeze_and_open,
		snatching = func(): await visitor.shift([Vector3.ZERO, Vector3(-0.45, 0.45, 0)], 0.25),
		teleporting = func(): visitor.origin.position.x -= 2.0,
		forbidding = func(): visitor.body.allow_touch = false,
		stopping = func(): actor.touch.stop(),
	}
	for way in ways:
		await _join(Actor.mannequin, false)
		await ways[way].call()
		await during(0.6)
		check_equal([_ends.size(), actor.touch.get_hand_partner()], [1, null], "the hold after " + way)
		check_under(visitor.error(1), 0.02, "how far the hand is held back after " + way)


func test_hold_hand_goes_on_hand_in_hand_only_if_one_sets_off():
	for sets_off in [false, true]:
		await face(Actor.mannequin)
		var contacts = record(actor.touch.contact_made)
		actor.touch.start("hold_hand", visitor.body)
		await until(func(): return contacts, 8.0)
		await visitor.move(visitor.stance.origin + Vector3.BACK * 2.0 * int(sets_off), HugMotion.HANGING, 6.0)
		check_equal(actor.touch.get_hand_partner() != null, sets_off, "whether it has the hand")
