class_name VirtualHeadset
extends Node
## Trackers in XRServer that a script moves. The XR nodes follow them as they would real ones.

const TRACKERS: Array[StringName] = [&"left_hand", &"right_hand"]

var _head: XRPositionalTracker = XRPositionalTracker.new()
var _hands: Array[XRControllerTracker] = [XRControllerTracker.new(), XRControllerTracker.new()]


func _init() -> void:
	_head.type = XRServer.TRACKER_HEAD
	_head.name = &"head"
	for side: int in _hands.size():
		_hands[side].name = TRACKERS[side]
	_hands[0].hand = XRPositionalTracker.TRACKER_HAND_LEFT
	_hands[1].hand = XRPositionalTracker.TRACKER_HAND_RIGHT


func _enter_tree() -> void:
	for tracker: XRTracker in [_head, _hands[0], _hands[1]]:
		XRServer.add_tracker(tracker)


func _exit_tree() -> void:
	for tracker: XRTracker in [_head, _hands[0], _hands[1]]:
		XRServer.remove_tracker(tracker)


## Poses are relative to the XROrigin3D.
func move_head(pose: Transform3D) -> void:
	_publish(_head, &"default", pose)


## `side` is 0 for the left hand and 1 for the right.
func move_hand(side: int, grip: Transform3D) -> void:
	_publish(_hands[side], &"grip", grip)


## Presses a controller's grip button, from 0 to 1.
func squeeze(side: int, amount: float) -> void:
	controller(side).set_input(&"grip", amount)


func controller(side: int) -> XRControllerTracker:
	return _hands[side]


func _publish(tracker: XRPositionalTracker, pose_name: StringName, pose: Transform3D) -> void:
	var still: Vector3 = Vector3.ZERO
	tracker.set_pose(pose_name, pose, still, still, XRPose.XR_TRACKING_CONFIDENCE_HIGH)
