@tool
class_name DemoMug
extends RigidBody3D
## A mug of tea, which stands on its origin.

const RADIUS: float = 0.04
const HEIGHT: float = 0.105
const GLAZE: Color = Color("5c82ab")
const TEA: Color = Color("a8642f")


func _init() -> void:
	var mesh: PolyMesh = PolyMesh.new()
	var rim: Array[Vector2] = [
		Vector2(RADIUS, HEIGHT), Vector2(RADIUS - 0.005, HEIGHT), Vector2(RADIUS - 0.005, 0.085)
	]
	var outside: Array[Vector2] = [
		Vector2.ZERO, Vector2(0.034, 0.0), Vector2(RADIUS, 0.012), rim[0]
	]
	Solids.lathe(mesh, Vector3.ZERO, outside, GLAZE, 20)
	Solids.lathe(mesh, Vector3.ZERO, rim, SceneryModel.CREAM, 20)
	Solids.lathe(mesh, Vector3.ZERO, [rim[-1], Vector2(0.0, 0.085)], TEA, 20)
	var handle: Transform3D = Transform3D(
		Basis(Vector3.BACK, PI / 2.0), Vector3(0.0, 0.052, -0.052)
	)
	Solids.torus(mesh, handle.scaled_local(Vector3(1.3, 1.0, 0.8)), 0.022, 0.005, GLAZE, 14)
	var instance: MeshInstance3D = MeshInstance3D.new()
	instance.mesh = mesh.commit()
	var cylinder: CylinderShape3D = CylinderShape3D.new()
	cylinder.radius = RADIUS
	cylinder.height = HEIGHT
	var shape: CollisionShape3D = CollisionShape3D.new()
	shape.shape = cylinder
	shape.position.y = HEIGHT / 2.0
	add_child(instance)
	add_child(shape)


func get_middle() -> Vector3:
	return global_transform * (Vector3.UP * HEIGHT / 2.0)
