class_name Photographer
extends Node3D
## Takes pictures of this node's position from several sides, without drawing the frames between.

## Where the cameras stand, relative to this node.
var viewpoints: Array[Vector3] = [Vector3(2.5, 0.35, 0.5), Vector3(-1.3, 0.6, 2.1)]
var picture_size: Vector2i = Vector2i(640, 720)
var field_of_view: float = 45.0

var _viewport: SubViewport = SubViewport.new()
var _camera: Camera3D = Camera3D.new()


func _init() -> void:
	_viewport.msaa_3d = Viewport.MSAA_4X
	_viewport.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	_viewport.add_child(_camera)
	add_child(_viewport)


func _enter_tree() -> void:
	RenderingServer.render_loop_enabled = false


## One picture for each viewpoint.
func shoot() -> Array[Image]:
	var pictures: Array[Image] = []
	_camera.fov = field_of_view
	_camera.cull_mask = 0xfffff
	for viewpoint: Vector3 in viewpoints:
		_camera.look_at_from_position(global_transform * viewpoint, global_position)
		pictures.append(_expose())
	return pictures


## What a headset's camera sees.
func shoot_through(eyes: Camera3D) -> Image:
	_camera.fov = 100.0
	_camera.cull_mask = eyes.cull_mask
	_camera.global_transform = eyes.global_transform
	return _expose()


func _expose() -> Image:
	_viewport.size = picture_size
	_camera.force_update_transform()
	RenderingServer.force_draw(false)
	return _viewport.get_texture().get_image()
