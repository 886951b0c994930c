extends TestCase

const FOLDERS = "embrace/content/folders"


func test_a_node_in_the_wrong_place_says_where_it_belongs():
	var homes = {
		"PhysicsBody": "XROrigin3D",
		"ActiveRagdoll": "Skeleton3D",
		"TouchInteraction": "ActiveRagdoll",
		"HugDetector": "ActiveRagdoll",
		"EmbraceFace": "ActiveRagdoll",
		"EmbraceSync": "ActiveRagdoll or the PhysicsBody",
	}
	for type in homes:
		var node = ClassDB.instantiate(type)
		node.name = "Stray"
		add_child(node)
		await during(1.0)
		check_one_message([type, "Stray", "under the " + homes[type]])
		node.free()


func test_a_skeleton_with_no_bones_gives_one_message():
	var model = Node3D.new()
	model.add_child(Skeleton3D.new())
	var actor = Actor.new(model).enter(self)
	await during(1.0)
	check_equal(actor.ragdoll.get_part_bone("Hips"), -1, "the hips' bone")
	check_equal(actor.detector.get_pressure(), 0.0, "the pressure")
	check(not actor.touch.start("hug", null), "a touch is refused")
	check_one_message(["ActiveRagdoll", "no bones"])


func test_a_body_with_no_camera_says_so():
	var origin = XROrigin3D.new()
	origin.add_child(PhysicsBody.new())
	add_child(origin)
	await during(2.0)
	check_one_message(["PhysicsBody", "XRCamera3D"])


func test_a_part_that_does_not_exist_lists_those_that_do():
	Visitor.new(self).enter().body.get_part_transform("Tail")
	check_one_message(["Tail", "LeftHand"])


func test_a_broken_touch_file_is_named_and_the_rest_carries_on():
	var folder = "user://broken_content"
	DirAccess.make_dir_recursive_absolute(folder)
	var file = FileAccess.open(folder.path_join("wave.touch.json"), FileAccess.WRITE)
	file.store_string('{\n  "zone": "back_side",\n  "reach": soon\n}')
	file.close()
	ProjectSettings.set_setting(FOLDERS, PackedStringArray([folder]))
	Scenery.ground(self)
	var actor = Actor.mannequin(self)
	await Visitor.new(self).enter().hug(actor)
	await during(1.0)
	check("hug" in actor.touch.get_touches(), "the other touches load")
	check("wave" not in actor.touch.get_touches(), "the broken one does not")
	check(actor.detector.is_hugging(), "the hug works")
	check_one_message(["wave.touch.json", "line 3"])
	ProjectSettings.set_setting(FOLDERS, PackedStringArray())
	DirAccess.remove_absolute(folder.path_join("wave.touch.json"))
	DirAccess.remove_absolute(folder)
