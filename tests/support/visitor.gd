class_name Visitor
extends RefCounted
## A player on scripted trackers. It faces -Z, toward an Actor.

const HANDS = [&"LeftHand", &"RightHand"]

var origin = XROrigin3D.new()
var camera = XRCamera3D.new()
var controllers = [XRController3D.new(), XRController3D.new()]
var body = PhysicsBody.new()
var headset = VirtualHeadset.new()

var stance = Transform3D()
var closure = HugMotion.HANGING
## Metres by which the whole player is lower, as on a seat.
var lowering = 0.0
## Changes each hand's scripted pose, given its side and that pose.
var adjust = func(_side, scripted): return scripted

var _test


func _init(test, position = Vector3(0, 0, 1)):
	_test = test
	stance.origin = position
	for side in 2:
		controllers[side].tracker = VirtualHeadset.TRACKERS[side]
		controllers[side].pose = &"grip"
	test.add_child(headset)
	pose()


func enter(parent = _test):
	for node in [camera, controllers[0], controllers[1], body]:
		origin.add_child(node)
	parent.add_child(origin)
	pose()
	return self


func at(part):
	return body.get_part_transform(part).origin


func pose():
	var place = stance.translated(Vector3.DOWN * lowering)
	headset.move_head(place * HugMotion.head(smoothstep(0, HugMotion.CLOSED, closure)))
	for side in 2:
		headset.move_hand(side, place * adjust.call(side, HugMotion.hand(side, closure)))


## Walks to `position` and brings the arms to `to_closure`, calling `watch` before each tick.
func move(position, to_closure, seconds, watch = func(): pass):
	var from = stance.origin
	var from_closure = closure
	var step = func(share):
		stance.origin = from.lerp(position, smoothstep(0, 1, share))
		closure = lerpf(from_closure, to_closure, smoothstep(0, 1, share))
		pose()
		watch.call()
	await _test.during(seconds, step)


func set_arms(to_closure, seconds, watch = func(): pass):
	await move(stance.origin, to_closure, seconds, watch)


## Stops with open arms, and with the eyes `distance` from the middle of the actor's chest.
func step_up(actor, distance = 0.22):
	var chest = origin.to_local(actor.at("Chest")).slide(Vector3.UP)
	await move(chest + stance.basis.z * distance, HugMotion.OPEN, 1.0)


func hug(actor, distance = 0.22):
	await step_up(actor, distance)
	await set_arms(HugMotion.CLOSED, 0.7)


## Where a controller is, relative to the origin.
func grip(side):
	return headset.controller(side).get_pose(&"grip").transform


func put(side, position):
	headset.move_hand(side, Transform3D(Basis(), position))


## How far a palm is from its controller.
func error(side):
	return at(HANDS[side]).distance_to(controllers[side].global_position)


## Moves one controller in a straight line to a position relative to the origin.
func reach(side, position, seconds, watch = func(): pass):
	var offsets = [Vector3.ZERO, Vector3.ZERO]
	offsets[side] = position - grip(side).origin
	await shift(offsets, seconds, watch)


## Moves both controllers smoothly, each by its own offset.
func shift(offsets, seconds, watch = func(): pass):
	var from = [grip(0), grip(1)]
	var step = func(share):
		for side in 2:
			headset.move_hand(side, from[side].translated(offsets[side] * smoothstep(0, 1, share)))
		watch.call()
	await _test.during(seconds, step)


## Puts the right palm, or both, against the sides of a new crate, and grabs it.
func hold(mass, two_hands = false, centre = Vector3(0, 1.1, -0.4), size = Vector3.ONE * 0.2):
	for side in [0, 1] if two_hands else [1]:
		put(side, centre + Vector3.RIGHT * (size.x / 2 + 0.02) * (side * 2 - 1))
	await _test.during(0.6)
	var crate = Scenery.crate(_test, mass, size, origin.global_transform.translated_local(centre))
	for side in [0, 1] if two_hands else [1]:
		body.grab(HANDS[side])
	await _test.during(0.6)
	return crate
