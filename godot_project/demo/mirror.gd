extends MeshInstance3D
## A flat mirror on a QuadMesh. Both eyes see the same picture in it.

const PIXELS_A_METRE: float = 420.0

## Farther from it than this, in metres, it keeps its last picture.
const RANGE: float = 8.0

## The render layer of the glass, which cannot be drawn into its own picture.
const LAYER: int = 19

var _view: SubViewport = SubViewport.new()
var _camera: Camera3D = Camera3D.new()

@onready var _size: Vector2 = (mesh as QuadMesh).size


func _ready() -> void:
	_view.size = Vector2i(_size * PIXELS_A_METRE)
	_camera.physics_interpolation_mode = Node.PHYSICS_INTERPOLATION_MODE_OFF
	layers = 1 << (LAYER - 1)
	_camera.set_cull_mask_value(LAYER, false)
	_view.add_child(_camera)
	add_child(_view)
	var glass: StandardMaterial3D = StandardMaterial3D.new()
	glass.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
	glass.albedo_texture = _view.get_texture()
	glass.albedo_color = Color(0.92, 0.96, 0.97)
	# The camera looks from behind the glass, so left and right are swapped back here.
	glass.uv1_scale = Vector3(-1.0, 1.0, 1.0)
	material_override = glass


func _process(_delta: float) -> void:
	var viewer: Camera3D = get_viewport().get_camera_3d()
	var eyes: Vector3 = to_local(viewer.global_position) if viewer else Vector3.ZERO
	if eyes.z < 0.02 or eyes.length() > RANGE:
		return
	_view.render_target_update_mode = SubViewport.UPDATE_ONCE
	var behind: Vector3 = Vector3(eyes.x, eyes.y, -eyes.z)
	_camera.global_transform = global_transform * Transform3D(Basis(Vector3.UP, PI), behind)
	# Its near plane is the glass, so what is behind that is left out.
	var past: float = 1.0 + 0.005 / eyes.z
	_camera.set_frustum(_size.y * past, Vector2(eyes.x, -eyes.y) * past, eyes.z * past, 200.0)
