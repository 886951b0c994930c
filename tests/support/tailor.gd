class_name Tailor
## Capes and sheets, and how far they stretch.


## Puts the demo's cape on a skeleton that stands at the origin and faces +Z. `lift` takes its
## collar from the neck's bone to clear of the shoulders. The defaults are the main rig's.
static func cape(
	skeleton, chest = "DEF-spine.003", neck = "DEF-neck", lift = Vector3(0, 0.04, -0.04)
):
	var cloak = DemoCape.new()
	cloak.bone = chest
	var place = skeleton.global_transform
	var collar = place * skeleton.get_bone_global_rest(skeleton.find_bone(neck)).origin
	cloak.collar = place.affine_inverse() * Transform3D(Basis(), collar + lift)
	skeleton.add_child(cloak)
	return cloak


## An upright square that faces +Z, with its middle at `place`.
static func sheet(parent, place, side = 20, size = 1.0):
	var plane = PlaneMesh.new()
	plane.orientation = PlaneMesh.FACE_Z
	plane.size = Vector2.ONE * size
	plane.subdivide_width = side - 2
	plane.subdivide_depth = side - 2
	plane.material = StandardMaterial3D.new()
	plane.material.albedo_color = Color(0.2, 0.35, 0.7)
	plane.material.cull_mode = BaseMaterial3D.CULL_DISABLED
	return show(parent, plane, place)


static func show(parent, mesh, place = Vector3.ZERO):
	var instance = MeshInstance3D.new()
	instance.mesh = mesh
	instance.transform = place if place is Transform3D else Transform3D(Basis(), place)
	parent.add_child(instance)
	return instance


static func sew(instance, properties = {}):
	var cloth = EmbraceCloth.new()
	for property in properties:
		cloth.set(property, properties[property])
	instance.add_child(cloth)
	return cloth


static func mesh_of(vertices, indices = null, primitive = Mesh.PRIMITIVE_TRIANGLES):
	var arrays = []
	arrays.resize(Mesh.ARRAY_MAX)
	arrays[Mesh.ARRAY_VERTEX] = PackedVector3Array(vertices)
	if indices:
		arrays[Mesh.ARRAY_INDEX] = PackedInt32Array(indices)
	var mesh = ArrayMesh.new()
	mesh.add_surface_from_arrays(primitive, arrays)
	return mesh


## For each of `points`, the number of the nearest of `others`.
static func match_up(points, others):
	var nearest = func(point):
		var distances = Array(others).map(point.distance_to)
		return distances.find(distances.min())
	return Array(points).map(nearest)


## How much longer than at `rest` a cape is: its longest column from collar to hem, its widest row,
## and its worst single edge. Both lists are in the order of the cape's mesh.
static func stretches(points, rest):
	var worst = Vector3.ONE
	var side = DemoCape.SIDE
	for line in side:
		for way in 2:
			var stride = 1 if way else side
			var first = line * (side if way else 1)
			var lengths = Vector2.ZERO
			for at in range(first, first + stride * (side - 1), stride):
				var edge = Vector2(
					points[at].distance_to(points[at + stride]),
					rest[at].distance_to(rest[at + stride])
				)
				lengths += edge
				worst.z = maxf(worst.z, edge.x / edge.y)
			worst[way] = maxf(worst[way], lengths.x / lengths.y)
	return worst - Vector3.ONE


static func bounds(points):
	var box = AABB(points[0], Vector3.ZERO)
	for point in points:
		box = box.expand(point)
	return box


## Gives an instance a copy of its mesh with one blend shape, which moves a vertex by `offset`.
static func add_blend_shape(look, offset):
	var mesh = ArrayMesh.new()
	mesh.add_blend_shape("shape")
	mesh.blend_shape_mode = Mesh.BLEND_SHAPE_MODE_NORMALIZED
	for surface in look.mesh.get_surface_count():
		var arrays = look.mesh.surface_get_arrays(surface)
		for unused in [
			Mesh.ARRAY_TANGENT, Mesh.ARRAY_NORMAL, Mesh.ARRAY_CUSTOM0, Mesh.ARRAY_CUSTOM1
		]:
			arrays[unused] = null
		var shape = []
		shape.resize(Mesh.ARRAY_MAX)
		var moved = Array(arrays[Mesh.ARRAY_VERTEX]).map(func(at): return at + offset.call(at))
		shape[Mesh.ARRAY_VERTEX] = PackedVector3Array(moved)
		mesh.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, arrays, [shape])
	look.mesh = mesh


## Such an offset, for an adult who faces +Z.
static func belly(at):
	return Vector3.BACK * maxf(0.0, 0.1 - 0.7 * at.distance_to(Vector3(0, 1.12, 0.1)))
