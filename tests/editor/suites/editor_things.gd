extends "../editor_case.gd"
## The tools and gizmos of cloth, ropes and breakable things.

const PLACE = Vector3(3, 1, 0)
## A rope looks for a change this often.
const PREVIEW_FRAMES = 6


func _open_with(node, child = null):
	var build = func(root):
		node.position = PLACE
		root.add_child(node, true)
	await open_scene(build)
	if child:
		scene().get_child(1).add_child(child, true)
		child.owner = scene()
	await look_from(PLACE + Vector3(0.3, 0.2, 1.4), PLACE)


func _shoot():
	if strip_path:
		RenderingServer.force_draw()
		get_window().get_texture().get_image().save_png(strip_path)


func test_a_cloths_pins_are_painted_undone_and_saved():
	var sheet = Tailor.sheet(self, PLACE, 11)
	remove_child(sheet)
	await _open_with(sheet, EmbraceCloth.new())
	await select(find("EmbraceCloth"))
	var unpainted = await picture()
	await click("Paint")
	await drag(seen(PLACE + Vector3(-0.45, 0.1, 0)), seen(PLACE + Vector3(-0.45, -0.2, 0)))
	var paint = find("EmbraceCloth").vertex_freedom
	var vertices = scene().get_child(1).mesh.get_mesh_arrays()[Mesh.ARRAY_VERTEX]
	var pins = range(paint.size()).filter(func(at): return paint[at] == 0 and vertices[at].y < 0.49)
	check_between(pins.size(), 4, 12, "the pins below the top edge")
	check(pins.all(func(at): return vertices[at].x < -0.35), "they are under the stroke")
	check_over(await difference(unpainted), 0.0001, "the share of the view that changes")
	_shoot()
	await undo()
	check(find("EmbraceCloth").vertex_freedom.is_empty(), "one undo takes the stroke back")
	await redo()
	await save()
	await reopen()
	check_equal(find("EmbraceCloth").vertex_freedom, paint, "the saved paint")
	await select(find("EmbraceCloth"))
	await click("Clear paint")
	check(find("EmbraceCloth").vertex_freedom.is_empty(), "the paint is cleared")


func test_a_rope_is_drawn_to_its_end_and_saves_only_itself():
	await _open_with(Marker3D.new())
	var empty = await picture()
	var rope = EmbraceRope.new()
	rope.position = PLACE + Vector3(-0.6, 0.4, 0)
	scene().add_child(rope, true)
	rope.owner = scene()
	await frames(PREVIEW_FRAMES)
	check_over(await difference(empty), 0.001, "the share of the view that it covers")
	var hanging = await picture()
	rope.set("end_node", find("Marker3D"))
	await frames(PREVIEW_FRAMES)
	check_over(await difference(hanging), 0.001, "the share that changes as it is tied")
	await select(rope)
	_shoot()
	check("Mesh" not in await save(), "its tube is not saved")


func test_a_rope_under_a_skeleton_is_tied_to_its_ragdoll():
	await open_scene()
	await make_huggable()
	await look_from(Vector3(1, 1, 1.5))
	var empty = await picture()
	var rope = EmbraceRope.new()
	rope.position = Vector3(0, 1.3, 0.7)
	rope.set("end_node", find("ActiveRagdoll"))
	find("Skeleton3D").add_child(rope)
	await frames(PREVIEW_FRAMES)
	check_over(await difference(empty), 0.0005, "the share of the view that it covers")


func test_chunks_are_drawn_baked_undone_and_saved():
	var vase = MeshInstance3D.new()
	vase.mesh = DemoVase.turn()
	vase.scale *= 2.0
	await _open_with(EmbraceBreakable.new(), vase)
	await select(find("EmbraceBreakable"))
	var first = await picture()
	find("EmbraceBreakable").set("fracture_seed", 3)
	check_over(await difference(first), 0.001, "the share of the view that a seed changes")
	await click("Bake chunks")
	_shoot()
	check(find("EmbraceBreakable").fracture != null, "it is baked")
	await undo()
	check(find("EmbraceBreakable").fracture == null, "an undo takes the bake back")
	await redo()
	check("EmbraceFracture" in await save(), "the bake is saved")
