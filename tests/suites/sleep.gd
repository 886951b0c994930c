extends TestCase
## A character that nothing can reach is not solved, and nobody can tell.

const ENGINE_DEPENDENT = true
const PARTS = ["Hips", "Head", "LeftHand", "RightHand", "LeftFoot", "RightFoot"]

## The most by which a bone may leave or regain its clip in one frame, in metres.
const POP = 0.004

## The same in a walk. An awake one's foot does so by 15 mm as it lands.
const STRIDE_POP = 0.02

var _actor
## The largest such move so far, and where each part was drawn.
var _pop = 0.0
var _drawn = {}


## Reading a part's transform would count as watching it, so this follows the drawn skeleton.
func _follow(actor):
	var offsets = {}
	var note_frame = func():
		for part in PARTS:
			_drawn[part] = actor.animated(part).origin
	var compare = func():
		for part in _drawn:
			var offset = _drawn[part] - actor.animated(part).origin
			_pop = maxf(_pop, offset.distance_to(offsets.get(part, offset)))
			offsets[part] = offset
	actor.ragdoll.modification_processed.connect(note_frame)
	var ticker = Timer.new()
	ticker.process_callback = Timer.TIMER_PROCESS_PHYSICS
	ticker.timeout.connect(compare)
	actor.model.add_child(ticker)
	ticker.start(0.001)


func _asleep(clip = "Idle_Loop", has_ground = true):
	clear()
	if has_ground:
		Scenery.ground(self)
	_actor = Actor.from_file(self, Actor.MAIN_RIG, clip)
	if not _actor:
		return false
	await during(0.9)
	_pop = 0.0
	_drawn.clear()
	_follow(_actor)
	await during(2.0)
	return check(_actor.ragdoll.is_sleeping(), "it sleeps, playing " + clip)


func _walk(seconds, speed = 1.0):
	await during(seconds, func(_share): _actor.model.position.z += speed * tick_length())


func test_it_sleeps_alone_and_wakes_for_a_player_with_no_pop():
	if not await _asleep():
		return
	# A face wakes it as soon as it turns its head to the player.
	_actor.face.turn_head = false
	var visitor = Visitor.new(self, Vector3(0, 0, 4)).enter()
	var gaps = []
	var watch = func():
		if gaps.is_empty() and not _actor.ragdoll.is_sleeping():
			gaps.append(visitor.stance.origin.z)
	await visitor.move(Vector3(0, 0, 1), HugMotion.HANGING, 1.5, watch)
	await during(1.0)
	check_between(gaps[0], 1.3, 2.2, "the distance at which it wakes")
	check_equal(_actor.ragdoll.is_sleeping(), false, "whether it sleeps beside a player")
	await visitor.move(Vector3(0, 0, 4), HugMotion.HANGING, 1.5)
	await during(2.0)
	check(_actor.ragdoll.is_sleeping(), "it sleeps again")
	check_under(_pop, POP, "the largest pop")
	note("wakes at %.2f m, largest pop %.1f mm" % [gaps[0], _pop * 1000])


func test_a_throw_lands_as_it_does_on_one_that_is_awake():
	for speed in [3.0, 10.0, 20.0]:
		for delay in 3:
			var slowed = []
			for can_sleep in [true, false]:
				if not await _asleep():
					return
				_actor.ragdoll.can_sleep = can_sleep
				await ticks(30 + 3 * delay)
				var ball = Scenery.floating(self, 1.0, Vector3.ONE * 0.2, Vector3(0, 1.25, 5))
				ball.linear_velocity = Vector3.FORWARD * speed
				await during(5.0 / speed + 0.1)
				slowed.append(1.0 + ball.linear_velocity.z / speed)
			check_over(slowed[0], 0.7 * slowed[1], "the share of %d m/s that is lost" % speed)
			check_over(slowed[1], 0.3, "the same when it is awake")


func test_whatever_concerns_it_wakes_it():
	var deeds = {
		"a force": func(): _actor.ragdoll.apply_force("Chest", Vector3.BACK),
		"an impulse": func(): _actor.ragdoll.apply_impulse("Head", Vector3.BACK),
		"a mode": func(): _actor.ragdoll.mode = ActiveRagdoll.MODE_LIMP,
		"a strength": func(): _actor.ragdoll.strength = 0.5,
		"a part's strength": func(): _actor.ragdoll.set_part_strength("Head", 0.5),
		"can_sleep": func(): _actor.ragdoll.can_sleep = false,
		"an order":
		func(): _actor.touch.move_to(Scenery.block(self, Vector3.ONE, Vector3.BACK * 3)),
		"a teleport": func(): _actor.model.position.x += 5.0,
		"a player who appears": func(): Visitor.new(self).enter(),
		"a floor that sinks": func(): get_child(0).position.y -= 0.1,
		"a floor that is freed": func(): get_child(0).free(),
	}
	for deed in deeds:
		if not await _asleep():
			return
		deeds[deed].call()
		await ticks(2)
		check_equal(_actor.ragdoll.is_sleeping(), false, "whether it sleeps after " + deed)
	await during(1.0)
	check_under(_actor.at("Head").y, 0.0, "its head's height without a floor")


func test_an_invitation_wakes_it_if_there_is_someone_to_invite():
	if not await _asleep():
		return
	check(not _actor.detector.invite(), "it invites nobody")
	var other = Node3D.new()
	other.add_child(Mannequin.new())
	other.position.z = 3.5
	Actor.new(other).enter(self)
	await during(3.0)
	check(_actor.ragdoll.is_sleeping(), "it sleeps")
	check(_actor.detector.invite(), "it invites the other")
	await ticks(2)
	check_equal(_actor.ragdoll.is_sleeping(), false, "whether it sleeps after an invitation")


func test_asleep_it_is_found_by_rays_and_reports_its_last_forces():
	if not await _asleep():
		return
	var carried = _actor.ragdoll.get_contact_force("LeftFoot")
	carried += _actor.ragdoll.get_contact_force("RightFoot")
	check_between(carried.y, 650, 720, "the force on its feet")
	await during(1.5)
	_actor.model.get_node("AnimationPlayer").play("Crouch_Idle_Loop", 0.5)
	await during(3.0)
	check(_actor.ragdoll.is_sleeping(), "it sleeps through a change of clip")
	var head = _drawn["Head"] + Vector3.UP * 0.05
	var ray = PhysicsRayQueryParameters3D.create(head + Vector3.RIGHT, head, 1 << 15)
	var hit = get_world_3d().direct_space_state.intersect_ray(ray)
	check(hit and hit.collider.get_part() == "Head", "a ray finds its head, low as it is")
	check_under(_actor.at("Head").distance_to(_drawn["Head"]), 0.01, "its part's distance")


func test_on_a_slope_it_keeps_its_footing_asleep():
	clear()
	var tilt = Basis(Vector3.BACK, deg_to_rad(12))
	Scenery.block(self, Vector3(9, 1, 9), Transform3D(tilt, tilt * Vector3.DOWN * 0.5))
	_actor = Actor.main(self)
	if not _actor:
		return
	_follow(_actor)
	await during(0.9)
	var feet = [_drawn["LeftFoot"], _drawn["RightFoot"]]
	await during(4.0)
	check(_actor.ragdoll.is_sleeping(), "it sleeps")
	check_under(_drawn["LeftFoot"].distance_to(feet[0]), 0.01, "how far the upper foot has moved")
	check_under(_drawn["RightFoot"].distance_to(feet[1]), 0.01, "how far the lower foot has moved")


func test_a_walker_sleeps_on_open_ground_and_wakes_before_anything_else():
	var things = {
		"a step": func(): Scenery.block(self, Vector3(4, 0.15, 9), Vector3(0, 0.075, 9.5)),
		"a crate": func(): Scenery.crate(self, 2.0, Vector3.ONE * 0.3, Vector3(0, 0.15, 5.15)),
		"another": func(): Actor.main(self).model.position.z = 5.2,
		"a ledge": func(): get_child(0).position.z = -10.0,
	}
	for thing in things:
		if not await _asleep("Walk_Loop"):
			return
		things[thing].call()
		var troubles = [record(_actor.ragdoll.staggered), record(_actor.ragdoll.fell)]
		_pop = 0.0
		await _walk(3.0)
		check(_actor.ragdoll.is_sleeping(), "it sleeps 2 m before " + thing)
		while _actor.ragdoll.is_sleeping() and _actor.model.position.z < 5.0:
			await _walk(tick_length())
		check_under(_actor.model.position.z, 4.7, "where it wakes for %s at 5 m" % thing)
		await _walk(0.15)
		check_equal(troubles, [[], []], "its staggers and falls")
		check_under(_pop, STRIDE_POP, "the largest pop before " + thing)
		note("before %s: %.1f mm" % [thing, _pop * 1000])


func test_woken_at_any_moment_of_a_walk_a_dance_or_a_run_it_goes_on():
	for case in [["Walk_Loop", 1.0], ["Dance_Loop", 0.0], ["Jog_Fwd_Loop", 3.0]]:
		for moment in 5:
			if not await _asleep():
				return
			_actor.model.position.z = -12.0
			await during(3.0)
			_actor.model.get_node("AnimationPlayer").get_animation(case[0]).loop_mode = 1
			_actor.model.get_node("AnimationPlayer").play(case[0], 0.3)
			var troubles = [record(_actor.ragdoll.staggered), record(_actor.ragdoll.fell)]
			await _walk(2.0 + 0.17 * moment, case[1])
			check(_actor.ragdoll.is_sleeping(), "it sleeps in " + case[0])
			_actor.ragdoll.can_sleep = false
			await _walk(2.0, case[1])
			if case[0] == "Walk_Loop":
				_pop = 0.0
				_actor.ragdoll.can_sleep = true
				await _walk(2.0, case[1])
				check(_actor.ragdoll.is_sleeping(), "it dozes off as it walks")
				check_under(_pop, STRIDE_POP, "the largest pop as it does")
			check_equal(troubles, [[], []], "the staggers and falls in %s, %d" % [case[0], moment])


func test_a_walker_whose_contacts_are_listened_to_stays_awake():
	Scenery.ground(self)
	_actor = Actor.from_file(self, Actor.MAIN_RIG, "Walk_Loop")
	if not _actor:
		return
	var footfalls = record(_actor.ragdoll.contact_started)
	await _walk(3.0)
	footfalls.clear()
	await _walk(4.0)
	check_over(footfalls.size(), 4, "the footfalls")


func test_a_limp_body_at_rest_sleeps_unless_it_may_not():
	for can_sleep in [true, false]:
		clear()
		Scenery.ground(self)
		_actor = Actor.mannequin(self)
		_actor.ragdoll.mode = ActiveRagdoll.MODE_LIMP
		_actor.ragdoll.can_sleep = can_sleep
		await during(6.0)
		check_equal(_actor.ragdoll.is_sleeping(), can_sleep, "whether it sleeps")
