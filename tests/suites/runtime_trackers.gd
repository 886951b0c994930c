extends TestCase
## Poses as OpenXR runtimes deliver them: stale, partial, late and from two devices at once.

const HERE = Vector3(0.3, 1.2, -0.4)
const UNBOUND = "/interaction_profiles/none"

var _visitor
var _bare_hand


func _exit_tree():
	if _bare_hand:
		XRServer.remove_tracker(_bare_hand)


func _enter():
	Scenery.ground(self)
	_visitor = Visitor.new(self, Vector3.ZERO).enter()
	_visitor.put(1, HERE)
	await during(0.5)


## A flat right hand with its fingers along -Z and its palm down.
func _show_bare_hand(wrist):
	_bare_hand = XRHandTracker.new()
	_bare_hand.name = "/user/hand_tracker/right"
	_bare_hand.has_tracking_data = true
	_bare_hand.hand_tracking_source = XRHandTracker.HAND_TRACKING_SOURCE_UNOBSTRUCTED
	XRServer.add_tracker(_bare_hand)
	_bare_hand.set_hand_joint_transform(XRHandTracker.HAND_JOINT_WRIST, Transform3D(Basis(), wrist))
	for finger in 5:
		for joint in 4:
			var offset = Vector3(-0.04 + 0.02 * finger, 0, -0.09 - 0.03 * joint)
			var place = Transform3D(Basis(), wrist + offset)
			_bare_hand.set_hand_joint_transform(2 + 5 * finger + joint, place)


func test_a_controller_that_is_put_down_gives_way_to_the_bare_hand_and_its_inputs_end():
	await _enter()
	_visitor.origin.add_child(EmbraceWalker.new())
	var crate = await _visitor.hold(0.5)
	_visitor.headset.controller(1).set_input("grip", 1.0)
	_visitor.headset.controller(0).set_input("primary", Vector2.DOWN * 0.5)
	await during(0.3)
	check_equal(_visitor.body.get_held("RightHand"), crate, "what it holds")
	for side in 2:
		_visitor.headset.controller(side).profile = UNBOUND
	_show_bare_hand(Vector3(0.45, 1.45, -0.1))
	await during(0.5)
	var place = _visitor.origin.position
	await during(1.0)
	check_under(_visitor.origin.position.distance_to(place), 0.001, "its walk on a stale stick")
	check_equal(_visitor.body.get_held("RightHand"), null, "what a stale grip holds")
	var palm = _visitor.origin.to_local(_visitor.at("RightHand"))
	check_under(palm.distance_to(Vector3(0.45, 1.45, -0.1)), 0.12, "the palm's gap to the wrist")


func test_a_pose_with_no_position_leaves_the_palm_and_the_torso_where_they_are():
	await _enter()
	var chest = _visitor.at("Chest")
	_visitor.headset.move_hand(1, Transform3D())
	_visitor.headset.move_head(Transform3D())
	await during(0.4)
	check_under(_visitor.at("RightHand").distance_to(HERE), 0.05, "the palm's move")
	check_under(_visitor.at("Chest").distance_to(chest), 0.05, "the torso's move")


func test_a_controller_that_is_found_again_strikes_nothing_on_its_way():
	await _enter()
	var crate = Scenery.floating(self, 1.0, Vector3.ONE * 0.1, HERE + Vector3.LEFT * 0.25)
	var turn = func(share):
		_visitor.headset.move_hand(1, Transform3D(Basis(Vector3.UP, share), HERE))
	await during(0.5, turn)
	_visitor.put(1, HERE + Vector3(-0.5, 0, 0))
	await during(0.3)
	check_under(crate.linear_velocity.length(), 0.05, "the speed of a crate in between")
	check_under(_visitor.error(1), 0.01, "the palm's error")


func test_a_carried_prop_keeps_its_speed_at_any_frame_rate():
	# A slower display moves the hand alike in each frame, and dropped frames do not.
	for case in [[[2]], [[3]], [[1, 2]], [[1, 1, 1, 2]], [[1, 1, 1, 2], 1.25], [[1, 2], 1.5]]:
		var frames = case[0]
		clear()
		await _enter()
		var crate = await _visitor.hold(0.2, false, Vector3(0.2, 1.2, -0.1), Vector3.ONE * 0.06)
		var start = _visitor.grip(1)
		var speeds = []
		var tick = 0
		while tick < 60:
			for length in frames:
				tick += case[1] if case.size() > 1 else length
				_visitor.headset.move_hand(1, start.translated(Vector3.FORWARD * tick / 90.0 * 0.8))
				for repeat in length:
					await ticks()
					speeds.append(-crate.linear_velocity.z / 0.8)
		speeds = speeds.slice(35)
		note("frames of %s ticks: %.2f to %.2f of its speed" % [frames, speeds.min(), speeds.max()])
		check_between(speeds.min(), 0.85, 1.0, "the least share with frames of %s" % [frames])
		check_between(speeds.max(), 0.99, 1.15, "the greatest share with frames of %s" % [frames])


func test_a_node_on_the_hand_tracker_gives_the_same_palm_as_the_default():
	await _enter()
	_visitor.headset.controller(1).profile = UNBOUND
	_show_bare_hand(HERE)
	await during(0.5)
	var expected = _visitor.body.get_part_transform("RightHand")
	var node = XRNode3D.new()
	node.tracker = _bare_hand.name
	_visitor.origin.add_child(node)
	var palm = Transform3D(Basis(Vector3.LEFT, Vector3.FORWARD, Vector3.DOWN), HERE)
	_bare_hand.set_pose("default", palm, Vector3(), Vector3(), XRPose.XR_TRACKING_CONFIDENCE_HIGH)
	_visitor.body.right_hand = node
	await during(0.5)
	var found = _visitor.body.get_part_transform("RightHand").basis.get_rotation_quaternion()
	check_under(found.angle_to(expected.basis.get_rotation_quaternion()), 0.02, "the palm's turn")


func test_with_physics_interpolation_the_drawn_body_keeps_its_place_under_the_camera():
	get_tree().physics_interpolation = true
	Engine.physics_ticks_per_second = 60
	await _enter()
	var avatar = Mannequin.new()
	avatar.breathes = false
	_visitor.origin.add_child(avatar)
	_visitor.body.skeleton = avatar
	var drive = func(): _visitor.origin.position.x += 0.1
	get_tree().physics_frame.connect(drive)
	await during(1.0)
	var leads = []
	var measure = func():
		var head = avatar.get_bone_global_pose(avatar.find_bone("Head")).origin
		var eyes = _visitor.camera.get_global_transform_interpolated().origin
		leads.append((avatar.get_global_transform_interpolated() * head - eyes).x)
	avatar.skeleton_updated.connect(measure)
	await during(0.3)
	get_tree().physics_frame.disconnect(drive)
	avatar.skeleton_updated.disconnect(measure)
	get_tree().physics_interpolation = false
	Engine.physics_ticks_per_second = 90
	check_under(leads.max() - leads.min(), 0.005, "how much the head's lead varies")
	check_between(mean(leads), -0.02, 0.02, "the head's lead")
