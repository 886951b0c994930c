class_name PoseStream
extends Node
## Plays a scripted player's pose packets to a remote body, 30 a second.

var packets = []
var body = PhysicsBody.new()
## Gives the packets that arrive in place of one, given that and its index.
var tamper = func(packet, _index): return [packet]

var _tick = 0


## Records a player at `stance`, with no other in the scene. `act` is given the Visitor.
static func record(test, stance, act):
	var stream = PoseStream.new()
	var visitor = Visitor.new(test, Vector3.ZERO)
	visitor.origin.transform = stance
	visitor.enter()
	await test.during(0.2)
	var take = func():
		if Engine.get_physics_frames() % 3 == 0:
			stream.packets.append(visitor.body.get_pose_packet())
	test.get_tree().physics_frame.connect(take)
	await act.call(visitor)
	test.get_tree().physics_frame.disconnect(take)
	visitor.origin.free()
	visitor.headset.free()
	return stream


func play(parent, peer = 2):
	body.is_remote = true
	body.set_multiplayer_authority(peer)
	add_child(body)
	parent.add_child(self)
	return self


func at(part):
	return body.get_part_transform(part).origin


func _physics_process(_delta):
	var index = floori(_tick / 3.0)
	if _tick % 3 == 0 and index < packets.size():
		tamper.call(packets[index], index).map(body.push_pose_packet)
	_tick += 1
