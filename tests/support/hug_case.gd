class_name HugCase
extends TestCase
## A character at the origin that faces +Z, and a player a metre from it.

var actor
var visitor
var started
var ended


## The player faces the character from `bearing` radians to its left.
func meet(make = Actor.mannequin, bearing = 0.0):
	clear()
	Scenery.ground(self)
	actor = make.call(self)
	if not actor:
		return false
	visitor = Visitor.new(self, Vector3.BACK.rotated(Vector3.UP, bearing))
	visitor.stance.basis = Basis(Vector3.UP, bearing)
	visitor.enter()
	started = record(actor.detector.hug_started)
	ended = record(actor.detector.hug_ended)
	await during(0.5)
	return true


## Hugs, and waits until the character has answered.
func embrace(distance = 0.22):
	await visitor.hug(actor, distance)
	await during(1.5)
	return check(actor.detector.is_hugging(), "it is hugged")


## Offsets both controllers from their closed pose, by a function of the side and the seconds.
func move_hands(seconds, offset, watch = func(): pass):
	var step = func(share):
		visitor.adjust = func(side, grip):
			return grip.translated(offset.call(side, share * seconds))
		visitor.pose()
		watch.call()
	await during(seconds, step)


## How many of the character's hands are round the player's torso.
func hands_on_back(who = actor):
	var chest = visitor.at("Chest")
	var away = (chest - who.at("Chest")).slide(Vector3.UP).normalized()
	var is_round = func(hand):
		var offset = (who.touch.get_zone_transform("hand", _side_of(hand)).origin - chest).slide(
			Vector3.UP
		)
		return offset.dot(away) > 0.03 and offset.length() < 0.25
	return Visitor.HANDS.filter(is_round).size()


## With how many newtons the character's hands and forearms press toward the player's middle.
func squeeze():
	var force = 0.0
	for side in ["Left", "Right"]:
		var palm = actor.touch.get_zone_transform("hand", side.to_lower()).origin
		var forearm = actor.at(side + "LowerArm").lerp(actor.at(side + "Hand"), 0.7)
		for pressing in [["Hand", palm], ["LowerArm", forearm]]:
			var outward = (pressing[1] - visitor.at("Chest")).slide(Vector3.UP).normalized()
			force += actor.ragdoll.get_contact_force(side + pressing[0]).dot(outward)
	return force


func shoot():
	snap(Vector3(0, 1.15, 0.1), 0.65, visitor.camera)


func _side_of(hand):
	return "left" if hand == &"LeftHand" else "right"
