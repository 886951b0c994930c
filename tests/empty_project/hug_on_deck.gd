extends SceneTree
## A character talks and wears a pack, on a deck at 30 m/s, while poses arrive at half rate.
## The player hugs her, and the game pauses in mid-hug.

const SPEED = 30.0
const PAUSE = [5.0, 6.0]
const MOUTH_SHAPES = ["viseme", "mouth", "jaw"]

var _headset = VirtualHeadset.new()
var _deck = AnimatableBody3D.new()
var _model = load("res://rig.glb").instantiate()
var _nodes = [ActiveRagdoll.new(), TouchInteraction.new(), HugDetector.new()]
var _story = []


func _initialize():
	await process_frame
	_build()
	_nodes[2].hug_started.connect(func(_partner): _story.append("started"))
	_nodes[1].contact_made.connect(func(_touch): _story.append("hugged back"))
	_nodes[2].hug_ended.connect(func(_partner, _duration): _story.append("ended"))
	_nodes[0].fell.connect(func(_direction): _story.append("fell"))
	var profiles = {}
	var shapes = 0
	var rate = Engine.physics_ticks_per_second
	for tick in 10 * rate:
		var time = float(tick) / rate
		if paused != (time >= PAUSE[0] and time < PAUSE[1]):
			paused = not paused
			_story.append("paused" if paused else "resumed")
		if not paused and tick > 2:
			_deck.position.x += SPEED / rate
			shapes = _talk(time)
		if tick % 2 == 0:
			_pose(time)
		await physics_frame
		profiles[_nodes[0].profile] = true
	profiles.erase(null)
	var drift = _deck.to_local(_nodes[0].get_part_transform("Hips").origin).slide(Vector3.UP)
	print("     ", ", ".join(_story))
	print("     %d mouth shapes moved, and she ends %.2f m aside" % [shapes, drift.length()])
	var is_told = _story == ["started", "hugged back", "paused", "resumed", "ended"]
	quit(0 if is_told and shapes > 0 and profiles.size() == 1 and drift.length() < 0.3 else 1)


func _build():
	_deck.sync_to_physics = false
	_add_box(_deck, Vector3(6, 1, 6), Vector3.DOWN * 0.5)
	var skeleton = _model.find_children("*", "Skeleton3D")[0]
	_nodes[0].add_child(_nodes[1])
	_nodes[0].add_child(_nodes[2])
	skeleton.add_child(_nodes[0])
	var socket = BoneAttachment3D.new()
	skeleton.add_child(socket)
	socket.bone_name = "Spine2"
	socket.add_child(StaticBody3D.new())
	_add_box(socket.get_child(0), Vector3(0.24, 0.25, 0.12), Vector3(0, -0.2, -0.14))
	_deck.add_child(load("res://addons/embrace/scenes/player.tscn").instantiate())
	for node in [_headset, _deck, _model]:
		root.add_child(node)
	_pose(0.0)


func _add_box(body, size, position):
	var shape = CollisionShape3D.new()
	shape.shape = BoxShape3D.new()
	shape.shape.size = size
	shape.position = position
	body.add_child(shape)


## Returns the number of shapes that it has moved.
func _talk(time):
	var count = 0
	for look in _model.find_children("*", "MeshInstance3D"):
		for shape in look.get_blend_shape_count():
			var title = str(look.mesh.get_blend_shape_name(shape))
			if MOUTH_SHAPES.any(func(start): return title.begins_with(start)):
				count += 1
				look.set_blend_shape_value(shape, maxf(0.0, sin(time * 14.0 + shape)))
	return count


func _pose(time):
	var stance = Transform3D(Basis(), Vector3.BACK * (1.0 - 0.78 * smoothstep(1.0, 2.2, time)))
	var closing = smoothstep(2.2, 3.0, time) - smoothstep(8.0, 8.6, time)
	var closure = lerpf(HugMotion.OPEN * smoothstep(1.0, 1.9, time), HugMotion.CLOSED, closing)
	_headset.move_head(stance * HugMotion.head(smoothstep(0, HugMotion.CLOSED, closure)))
	for side in 2:
		_headset.move_hand(side, stance * HugMotion.hand(side, closure))
