class_name RemoteCase
extends TestCase
## A local player at the world's origin, and a remote one who faces them.

var visitor
var stream
var detector


func facing(distance):
	return Transform3D(Basis(Vector3.UP, PI), Vector3.FORWARD * distance)


func meet(act, distance = 1.0):
	clear()
	Scenery.ground(self)
	stream = await PoseStream.record(self, facing(distance), act)
	visitor = Visitor.new(self, Vector3.ZERO).enter()
	detector = HugDetector.new()
	visitor.body.add_child(detector)
	stream.play(self)


## From a metre away. The arms are closed from 1.7 to 4.7 s, and then the packets stop.
func hug(remote):
	await remote.move(Vector3.FORWARD * 0.9, HugMotion.OPEN, 1.0)
	await remote.set_arms(HugMotion.CLOSED, 0.7)
	await during(3.0)


## The summed forces on the local player.
func felt():
	var forces = Array(visitor.body.get_parts()).map(visitor.body.get_contact_force)
	return forces.reduce(func(sum, force): return sum + force.length(), 0.0)


func most_felt(seconds):
	var forces = []
	await during(seconds, func(_share): forces.append(felt()))
	return forces.max()
