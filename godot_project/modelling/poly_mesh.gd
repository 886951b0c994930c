@tool
class_name PolyMesh
extends RefCounted
## A mesh of polygons that share their points, so that it shades smoothly and can be subdivided.
##
## Faces run anticlockwise as seen from outside. Each has a colour, and each point has a tint that
## multiplies that.

const BONES_A_VERTEX: int = 4

var points: PackedVector3Array = []
var tints: PackedColorArray = []
## For each point, the weights by bone index. They are empty on a mesh with no skin.
var weights: Array[Dictionary] = []
var faces: Array[PackedInt32Array] = []
var colors: PackedColorArray = []
## One for each point. While this is empty, they are worked out from the faces.
var normals: PackedVector3Array = []


## A matt material that shows the colours of the vertices.
static func create_material() -> StandardMaterial3D:
	var material: StandardMaterial3D = StandardMaterial3D.new()
	material.vertex_color_use_as_albedo = true
	material.vertex_color_is_srgb = true
	material.diffuse_mode = BaseMaterial3D.DIFFUSE_LAMBERT_WRAP
	material.roughness = 0.6
	material.specular_mode = BaseMaterial3D.SPECULAR_DISABLED
	return material


func add_point(at: Vector3, bones: Dictionary = {}, tint: Color = Color.WHITE) -> int:
	points.append(at)
	tints.append(tint)
	weights.append(bones)
	return points.size() - 1


func add_face(corners: PackedInt32Array, color: Color) -> void:
	faces.append(corners)
	colors.append(color)


## Joins two rows of as many points with quads.
func bridge(
	from: PackedInt32Array, to: PackedInt32Array, color: Color, closed: bool = true
) -> void:
	for here: int in from.size() - int(not closed):
		var next: int = (here + 1) % from.size()
		add_face([from[here], from[next], to[next], to[here]], color)


func append(other: PolyMesh, place: Transform3D = Transform3D.IDENTITY) -> void:
	var first: int = points.size()
	points.append_array(place * other.points)
	tints.append_array(other.tints)
	weights.append_array(other.weights)
	colors.append_array(other.colors)
	for face: PackedInt32Array in other.faces:
		var moved: PackedInt32Array = face.duplicate()
		for corner: int in moved.size():
			moved[corner] += first
		if place.basis.determinant() < 0.0:
			moved.reverse()
		faces.append(moved)


## Has one bone alone move every point.
func bind_to(bone: int) -> void:
	weights.fill({bone: 1.0})


## One step of Catmull-Clark subdivision. The mesh has to be closed.
func subdivided() -> PolyMesh:
	var finer: PolyMesh = PolyMesh.new()
	var pulls: PackedVector3Array = []
	var valences: PackedInt32Array = []
	pulls.resize(points.size())
	valences.resize(points.size())
	for point: int in points.size():
		finer.add_point(points[point], weights[point], tints[point])
	var edges: Dictionary[Vector2i, int] = {}
	for index: int in faces.size():
		var face: PackedInt32Array = faces[index]
		var middle: int = finer._add_mean(self, face)
		var halves: PackedInt32Array = []
		for corner: int in face.size():
			var from: int = face[corner]
			var to: int = face[(corner + 1) % face.size()]
			var edge: Vector2i = Vector2i(mini(from, to), maxi(from, to))
			if edge not in edges:
				edges[edge] = finer._add_mean(self, [from, to])
				finer.points[-1] /= 2.0
			finer.points[edges[edge]] += finer.points[middle] / 4.0
			halves.append(edges[edge])
			pulls[from] += finer.points[middle] + points[to]
			valences[from] += 1
		for corner: int in face.size():
			finer.add_face(
				[face[corner], halves[corner], middle, halves[corner - 1]], colors[index]
			)
	for point: int in points.size():
		var count: float = valences[point]
		if count > 0.0:
			finer.points[point] = (pulls[point] / count + points[point] * (count - 2.0)) / count
	return finer


## What `ArrayMesh.add_surface_from_arrays` takes. A point becomes one vertex for each colour.
func to_arrays() -> Array:
	var smooth: PackedVector3Array = normals if normals else _find_normals()
	var surface: SurfaceTool = SurfaceTool.new()
	var vertices: Dictionary[Vector2i, int] = {}
	surface.begin(Mesh.PRIMITIVE_TRIANGLES)
	for index: int in faces.size():
		var corners: PackedInt32Array = []
		for point: int in faces[index]:
			var key: Vector2i = Vector2i(point, colors[index].to_rgba32())
			if key not in vertices:
				vertices[key] = vertices.size()
				surface.set_color(colors[index] * tints[point])
				surface.set_normal(smooth[point].normalized())
				_set_skin(surface, weights[point])
				surface.add_vertex(points[point])
			corners.append(vertices[key])
		for corner: int in range(2, corners.size()):
			surface.add_index(corners[0])
			surface.add_index(corners[corner])
			surface.add_index(corners[corner - 1])
	return surface.commit_to_arrays()


## Adds itself as a surface to a mesh, unless it is empty, and returns that mesh.
func commit(material: Material = create_material(), mesh: ArrayMesh = ArrayMesh.new()) -> ArrayMesh:
	if faces:
		mesh.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, to_arrays())
		mesh.surface_set_material(mesh.get_surface_count() - 1, material)
	return mesh


func _add_mean(source: PolyMesh, some: PackedInt32Array) -> int:
	var at: Vector3 = Vector3.ZERO
	var tint: Color = Color(0.0, 0.0, 0.0, 0.0)
	var bones: Dictionary = {}
	for point: int in some:
		at += source.points[point]
		tint += source.tints[point]
		for bone: int in source.weights[point]:
			bones[bone] = bones.get(bone, 0.0) + source.weights[point][bone] / some.size()
	return add_point(at / some.size(), bones, tint / some.size())


func _find_normals() -> PackedVector3Array:
	var sums: PackedVector3Array = []
	sums.resize(points.size())
	for face: PackedInt32Array in faces:
		var area: Vector3 = Vector3.ZERO
		for corner: int in range(2, face.size()):
			var first: Vector3 = points[face[0]]
			area += (points[face[corner - 1]] - first).cross(points[face[corner]] - first)
		for point: int in face:
			sums[point] += area
	return sums


static func _set_skin(surface: SurfaceTool, bones: Dictionary) -> void:
	if bones.is_empty():
		return
	var heaviest: Array = bones.keys()
	heaviest.sort_custom(func(a: int, b: int) -> bool: return bones[a] > bones[b])
	var indices: PackedInt32Array = heaviest
	var shares: PackedFloat32Array = heaviest.map(func(bone: int) -> float: return bones[bone])
	indices.resize(BONES_A_VERTEX)
	shares.resize(BONES_A_VERTEX)
	surface.set_bones(indices)
	surface.set_weights(shares)
