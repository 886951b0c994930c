extends "../editor_case.gd"
## Mapping a face, and editing reactions.

const REACTIONS = CONTENT + "/project.reactions.json"


## A mesh with one shape that has a known name, and one that has not.
func add_mask():
	var mask = MeshInstance3D.new()
	var arrays = BoxMesh.new().get_mesh_arrays()
	var shape = []
	shape.resize(Mesh.ARRAY_MAX)
	for kind in [Mesh.ARRAY_VERTEX, Mesh.ARRAY_NORMAL, Mesh.ARRAY_TANGENT]:
		shape[kind] = arrays[kind]
	var mesh = ArrayMesh.new()
	mesh.add_blend_shape("Blink")
	mesh.add_blend_shape("Key 2")
	mesh.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, arrays, [shape, shape])
	mask.mesh = mesh
	mask.scale = Vector3.ONE * 0.01
	find("Skeleton3D").add_child(mask, true)
	mask.owner = scene()
	return mask


func test_a_shape_is_mapped_and_tried_and_the_try_is_not_saved():
	await open_character()
	var mask = add_mask()
	await turn_to("Face")
	check("Blink" in control("blink_shapes").text, "a known name is found")
	await tick("startled_shapes", "Key 2")
	check("Key 2" in find("EmbraceFace").startled_shapes, "the shape is mapped")
	var saved = await save()
	await slide("Try startled", 0.7)
	check_between(mask.get_blend_shape_value(1), 0.6, 0.8, "the shape's weight")
	check_equal(await save(), saved, "the scene, saved while the shape shows")
	check_between(mask.get_blend_shape_value(1), 0.6, 0.8, "the weight after saving")
	await undo()
	check_equal(find("EmbraceFace").startled_shapes.size(), 0, "the mapping after an undo")
	check_equal(mask.get_blend_shape_value(1), 0.0, "and the weight")
	await slide("Try blink", 0.9)
	check_over(mask.get_blend_shape_value(0), 0.8, "the lids' weight")
	await turn_to("Parts")
	check_equal(mask.get_blend_shape_value(0), 0.0, "that weight on another page")


func test_a_reaction_is_edited_for_one_zone_and_temperament():
	await open_character()
	await turn_to("Reactions")
	await choose("ReactionZone", "hair")
	await choose("Temperament", "Reserved")
	var pat = row_of("ReactionTable", "Pat")
	check_equal([pat.get_text(9), pat.is_checked(5)], ["too_familiar", true], "the shipped rule")
	await click_cell("ReactionTable", "Pat", 5)
	await click_cell("ReactionTable", "Pat", 1)
	await click("Save")
	var rules = JSON.parse_string(FileAccess.get_file_as_string(REACTIONS))
	check_equal(rules.keys(), ["reserved_hair_pat"], "the saved rules")
	check_equal(rules.reserved_hair_pat["do"], ["look", "lean_in"], "what it now does")
	check_equal(row_of("ReactionTable", "Stroke").get_text(9), "too_familiar", "a stroke's rule")
	await choose("Temperament", "Warm")
	check_equal(pat.get_text(9), "caress", "the rule for another temperament")
	await choose("Temperament", "Reserved")
	await click_cell("ReactionTable", "Pat", 9, 0)
	check_equal(pat.get_text(9), "too_familiar", "the rule after a reset")
	await undo()
	check(pat.is_checked(1), "undo brings the edit back")
	await clear_content()
