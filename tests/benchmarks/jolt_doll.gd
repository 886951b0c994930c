extends Node3D
## The yardstick: 16 rigid bodies that hang from a fixed pelvis by 15 sprung joints, which sway.

const LIMIT = 1.2
const HERTZ = 5.0
const LENGTH = 0.25

## Where each limb starts on the part that it hangs from, which way it goes, and its parts.
const LIMBS = [
	[0, Vector3(0, 0.12, 0), Vector3.UP, 3],
	[2, Vector3(0.15, 0.05, 0), Vector3.RIGHT, 3],
	[2, Vector3(-0.15, 0.05, 0), Vector3.LEFT, 3],
	[0, Vector3(0.12, -0.12, 0), Vector3.DOWN, 3],
	[0, Vector3(-0.12, -0.12, 0), Vector3.DOWN, 3],
]

var _bodies = []
var _joints = []
var _time = 0.0


func _ready():
	_add_body(Vector3(0, 1.2, 0), Vector3.UP).freeze = true
	for limb in LIMBS:
		var parent = _bodies[limb[0]]
		var start = parent.position + limb[1]
		for index in limb[3]:
			var body = _add_body(start + limb[2] * LENGTH * (index + 0.5), limb[2])
			_add_joint(parent, body, start + limb[2] * LENGTH * index)
			parent = body


func _physics_process(delta):
	_time += delta
	for index in _joints.size():
		var angle = 0.4 * sin(PI * _time + index)
		_joints[index].set_param_x(Generic6DOFJoint3D.PARAM_ANGULAR_SPRING_EQUILIBRIUM_POINT, angle)


func _add_body(place, along):
	var body = RigidBody3D.new()
	var shape = CollisionShape3D.new()
	shape.shape = CapsuleShape3D.new()
	shape.shape.radius = 0.05
	shape.shape.height = LENGTH
	shape.rotation.z = PI / 2 * along.x
	body.add_child(shape)
	body.mass = 4.0
	body.can_sleep = false
	body.position = place
	add_child(body)
	_bodies.append(body)
	return body


func _add_joint(parent, child, place):
	var joint = Generic6DOFJoint3D.new()
	var inertia = child.mass * LENGTH * LENGTH / 3.0
	var rate = TAU * HERTZ
	joint.position = place
	for axis in ["x", "y", "z"]:
		joint.set("angular_limit_%s/lower_angle" % axis, -LIMIT)
		joint.set("angular_limit_%s/upper_angle" % axis, LIMIT)
		joint.set("angular_spring_%s/enabled" % axis, true)
		joint.set("angular_spring_%s/stiffness" % axis, inertia * rate * rate)
		joint.set("angular_spring_%s/damping" % axis, 2.0 * inertia * rate)
	add_child(joint)
	joint.node_a = parent.get_path()
	joint.node_b = child.get_path()
	_joints.append(joint)
