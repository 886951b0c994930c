class_name Scenery
## Floors, walls and crates.


## Gives `body` a box of `size` to collide as and to be seen as, and adds it to `parent`.
static func box(parent, body, size, place):
	var shape = CollisionShape3D.new()
	shape.shape = BoxShape3D.new()
	shape.shape.size = size
	body.add_child(shape)
	var mesh = MeshInstance3D.new()
	mesh.mesh = BoxMesh.new()
	mesh.mesh.size = size
	mesh.mesh.material = StandardMaterial3D.new()
	mesh.mesh.material.albedo_color = Color(0.5, 0.5, 0.45)
	body.add_child(mesh)
	body.transform = place if place is Transform3D else Transform3D(Basis(), place)
	parent.add_child(body)
	return body


static func block(parent, size, place):
	return box(parent, StaticBody3D.new(), size, place)


static func ground(parent, height = 0.0):
	return block(parent, Vector3(30, 1, 30), Vector3(0, height - 0.5, 0))


static func crate(parent, mass, size, place, friction = 1.0):
	var body = RigidBody3D.new()
	body.mass = mass
	body.physics_material_override = PhysicsMaterial.new()
	body.physics_material_override.friction = friction
	return box(parent, body, size, place)


## A crate with no gravity and no damping.
static func floating(parent, mass, size, place):
	var body = crate(parent, mass, size, place)
	body.gravity_scale = 0.0
	body.linear_damp_mode = RigidBody3D.DAMP_MODE_REPLACE
	body.angular_damp_mode = RigidBody3D.DAMP_MODE_REPLACE
	return body


static func platform(parent, size, place):
	return box(parent, AnimatableBody3D.new(), size, place)
