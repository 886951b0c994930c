class_name StrollCase
extends CompanionCase
## A character and a scripted player who walk hand in hand.

## 20 m with two corners. The second stretch has a stair.
const CORNERS = [Vector3(0, 0, -7), Vector3(-7, 0, -7), Vector3(-7, 0, -13)]
const RISE = 0.16
const TREADS = 4

var starts
var ends
var falls


## Gives what went wrong, or "".
func stroll(rig, speed, is_taken_by_player, player_leads):
	if not await join(maker(rig), is_taken_by_player):
		return "no hold"
	await (_lead if player_leads else _follow).call(speed)
	await during(1.5)
	var left = actor.at("Hips").slide(Vector3.UP).distance_to(CORNERS[-1])
	if falls or ends:
		return ("a fall" if falls else "a let-go") + " at %.1v" % actor.at("Hips")
	return "%.1f m short" % left if left > 1.5 else ""


func _ground_at(point):
	return clampf(ceilf((-point.x - 3.0) / 0.3), 0, TREADS) * RISE


## They stand side by side facing -Z, with the character's left hand by the player's right.
func join(make, is_taken_by_player):
	if not await meet(make):
		return false
	for tread in TREADS:
		var size = Vector3(10, RISE * (tread + 1), 30)
		Scenery.block(self, size, Vector3(-8.0 - 0.3 * tread, size.y / 2, -5))
	actor.model.transform = Transform3D(Basis(Vector3.UP, PI), Vector3(0.62, 0, 1.0))
	await during(1.0)
	starts = record(actor.touch.hand_hold_started)
	ends = record(actor.touch.hand_hold_ended)
	falls = record(actor.ragdoll.fell)
	if is_taken_by_player:
		var palm = actor.touch.get_zone_transform("hand", "left").origin
		await visitor.reach(1, palm + Vector3.LEFT * 0.03, 0.7)
		visitor.headset.squeeze(1, 1.0)
		await during(0.3)
		await visitor.reach(1, visitor.stance * HugMotion.hand(1, 0.0).origin, 0.5)
	else:
		actor.touch.take_hand(visitor.body)
	await until(func(): return starts, 8.0)
	await during(2.0)
	return not starts.is_empty()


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
	visitor.adjust = func(side, grip):
		return grip.translated(Vector3(0.04 * side, 0.03, swing * (side * 2 - 1)))
	visitor.pose()
	if fmod(time, 2.5) < tick_length():
		snap(actor.at("Hips"), 1.0, visitor.camera)


func _lead(speed):
	var state = {left = CORNERS.duplicate(), velocity = Vector3.ZERO}
	var walk = func(time):
		var way = (state.left[0] - visitor.stance.origin).slide(Vector3.UP)
		state.velocity = state.velocity.move_toward(way.normalized() * speed, 1.5 * tick_length())
		_stride(state.velocity, time)
		if way.length() < 0.5 * speed:
			state.left.pop_front()
	await until(func(): return state.left.is_empty() or ends, 60.0, walk)


## The player keeps beside the character.
func _follow(speed):
	actor.touch.walk_speed = speed
	var state = {velocity = Vector3.ZERO}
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
		var arrivals = record(actor.touch.finished)
		actor.touch.move_to(marker)
		await until(func(): return arrivals or ends, 7.5 / speed + 10.0, follow)
