extends TestCase
## What Embrace draws in place of a mesh looks as that mesh does, now and later.

const SETTINGS = {
	"transparency": 0.25,
	"lod_bias": 2.0,
	"extra_cull_margin": 1.5,
	"visibility_range_end": 40.0,
	"gi_mode": GeometryInstance3D.GI_MODE_DYNAMIC,
	"sorting_offset": 0.5,
	"layers": 5,
}

var _visitor
var _skeleton
## Godot logs an error for a material that is freed together with its last instance.
var _materials = []


func _wear():
	var model = Actor.load_model(self, "rigs/readyplayerme.glb")
	if model:
		_visitor = Visitor.new(self).enter()
		add_child(model)
		_skeleton = model.find_children("*", "Skeleton3D")[0]
		_visitor.body.skeleton = _skeleton
		await ticks(3)
	return model != null


func _redress(look):
	for setting in SETTINGS:
		look.set(setting, SETTINGS[setting])
	look.material_overlay = StandardMaterial3D.new()
	look.set_surface_override_material(0, StandardMaterial3D.new())
	_materials += [look.material_overlay, look.get_active_material(0)]


func _check_alike(copy, look):
	for setting in SETTINGS:
		check_equal(copy.get(setting), SETTINGS[setting], setting)
	check_equal(copy.material_overlay, look.material_overlay, "the overlay")
	var slots = range(copy.mesh.get_surface_count()).map(copy.get_active_material)
	check(look.get_active_material(0) in slots, "it has the material")


func test_the_copies_of_an_avatar_follow_its_meshes():
	if not await _wear():
		return
	var looks = _skeleton.get_children().filter(func(look): return look.get_child_count(true) > 0)
	check_over(looks.size(), 3, "the number of meshes with copies")
	for look in looks:
		_redress(look)
		for shape in look.get_blend_shape_count():
			look.set_blend_shape_value(shape, 0.5)
	await ticks(2)
	snap(Vector3(0, 1.2, 1), 1.0, _visitor.camera)
	for look in looks:
		check_equal(look.layers & _visitor.camera.cull_mask, 0, "the layers that the player sees")
		for copy in look.get_children(true):
			_check_alike(copy, look)
			check_equal(copy.mesh.get_surface_count(), look.mesh.get_surface_count(), "the slots")
			for shape in look.get_blend_shape_count():
				check_equal(copy.get_blend_shape_value(shape), 0.5, "a blend shape")
	_visitor.body.skeleton = null
	await ticks(2)
	check_equal(looks[0].layers, SETTINGS.layers, "the layers of a mesh that is no avatar any more")


func test_what_an_avatar_puts_on_its_head_is_hidden_until_it_comes_off():
	if not await _wear():
		return
	var socket = BoneAttachment3D.new()
	_skeleton.add_child(socket)
	socket.bone_name = "Head"
	var hat = MeshInstance3D.new()
	socket.add_child(hat)
	var second_head = _skeleton.find_child("*Head*").duplicate()
	_skeleton.add_child(second_head)
	await ticks(2)
	for look in [hat, second_head]:
		check_equal(look.layers & _visitor.camera.cull_mask, 0, "the layers that the player sees")
	socket.bone_name = "LeftHand"
	await ticks(2)
	check_equal(hat.layers, 1, "the hat's layers in a hand")


func test_debris_follows_the_mesh_that_it_came_from():
	var thing = Scenery.box(self, EmbraceBreakable.new(), Vector3.ONE * 0.3, Vector3.UP)
	var look = thing.get_child(1)
	await ticks(2)
	thing.shatter()
	_redress(look)
	await ticks(5)
	var views = thing.find_children("*", "MeshInstance3D", true, false)
	var is_outer = func(view): return view != look and view.mesh.get_surface_count() > 1
	check_over(views.filter(is_outer).size(), 5, "the number of chunks")
	for view in views.filter(is_outer):
		_check_alike(view, look)
