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
	return block(parent, Vector3(60, 1, 60), Vector3(0, height - 0.5, 0))
