class_name Deck
extends Node3D
## A floor that moves, in each of the ways in which games move one. Its top is at its origin.

## Moved by its parent, moved by itself with `sync_to_physics`, or driven by its velocity.
const KINDS = ["child", "synced", "rigid"]
const SIZE = Vector3(14, 0.4, 14)

var top_speed = 0.0
var acceleration = INF
var heading = Vector3(0.6, 0, 0.8)
## Radians a second.
var turning = 0.0
var body
## What a rider is a child of, to be carried by the game.
var carrier = self

var _speed = 0.0
var _kind


func _init(test, kind, speed, place = Vector3.UP * 5):
	_kind = kind
	top_speed = speed
	position = place
	test.add_child(self)
	body = RigidBody3D.new() if kind == "rigid" else AnimatableBody3D.new()
	if kind == "rigid":
		body.mass = 5000.0
		body.gravity_scale = 0.0
		body.lock_rotation = true
		body.can_sleep = false
		body.axis_lock_linear_y = true
	else:
		body.sync_to_physics = kind == "synced"
	Scenery.box(self, body, SIZE, Vector3.ZERO)
	for part in body.get_children():
		part.position.y = -SIZE.y / 2
	if kind != "child":
		carrier = body


func _physics_process(delta):
	_speed = move_toward(_speed, top_speed, acceleration * delta)
	if _kind == "rigid":
		body.linear_velocity = heading * _speed
	else:
		var moved = carrier.global_transform.translated_local(heading * _speed * delta)
		carrier.global_transform = moved.rotated_local(Vector3.UP, turning * delta)


## A point of the world, on the deck as it is shown.
func local(point):
	return body.to_local(point)


## Adds a node at a place on the deck, as its child or only standing on it.
func put(node, place, is_child):
	node.position = place if is_child else body.to_global(place)
	(carrier if is_child else get_parent()).add_child(node)
	return node
