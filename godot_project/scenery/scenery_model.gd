@tool
class_name SceneryModel
extends RefCounted
## The mesh and the colliders of one piece of scenery, while it is being built.

const OAK: Color = Color("c79a66")
const WALNUT: Color = Color("8a5f40")
const CREAM: Color = Color("f6eedd")
const CLAY: Color = Color("c9754f")
const LAMPLIGHT: Color = Color("ffe9b8")
const ACCENTS: Array[Color] = [
	Color("d9735a"),
	Color("e8b04f"),
	Color("6f9f86"),
	Color("5c82ab"),
	Color("efe3cb"),
	Color("a683b5")
]

var color: Color
var width: float
var mesh: PolyMesh = PolyMesh.new()
## What shines by itself.
var glow: PolyMesh = PolyMesh.new()
var colliders: Array[AABB] = []
var casts_shadow: bool = true

## It is seeded, so that a room looks the same on each visit.
var random: RandomNumberGenerator = RandomNumberGenerator.new()


func _init() -> void:
	random.seed = 1


func add_collider(centre: Vector3, size: Vector3) -> void:
	colliders.append(AABB(centre - size / 2.0, size))


func add_solid_box(centre: Vector3, size: Vector3, paint: Color, radius: float = 0.012) -> void:
	Solids.rounded_box(mesh, centre, size, radius, paint)
	add_collider(centre, size)


func any_accent() -> Color:
	return ACCENTS[random.randi() % ACCENTS.size()]


## Replaces an instance's mesh and a body's shapes.
func apply_to(instance: MeshInstance3D, body: StaticBody3D) -> void:
	var unlit: StandardMaterial3D = PolyMesh.create_material()
	unlit.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
	instance.mesh = glow.commit(unlit, mesh.commit())
	instance.cast_shadow = int(casts_shadow) as GeometryInstance3D.ShadowCastingSetting
	for old: int in body.get_shape_owners():
		body.remove_shape_owner(old)
	for box: AABB in colliders:
		var shape: BoxShape3D = BoxShape3D.new()
		var shape_owner: int = body.create_shape_owner(body)
		shape.size = box.size
		body.shape_owner_set_transform(shape_owner, Transform3D(Basis.IDENTITY, box.get_center()))
		body.shape_owner_add_shape(shape_owner, shape)
