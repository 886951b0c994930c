extends TestCase
## Any rig, with no set-up.

const HUMANOIDS = [
	Actor.MAIN_RIG,
	"rigs/mesh2motion_female.glb",
	"rigs/mannequiny.glb",
	"rigs/kaykit_knight.glb",
	"rigs/kenney_soldier.glb"
]
const FOX = "rigs/khronos_fox.glb"


func _scramble(skeleton):
	for mesh in skeleton.find_children("*", "MeshInstance3D", true, false):
		if mesh.skin:
			mesh.skin = mesh.skin.duplicate()
			for bind in mesh.skin.get_bind_count():
				if mesh.skin.get_bind_name(bind):
					mesh.skin.set_bind_bone(bind, skeleton.find_bone(mesh.skin.get_bind_name(bind)))
					mesh.skin.set_bind_name(bind, "")
	for attachment in skeleton.find_children("*", "BoneAttachment3D", true, false):
		attachment.free()
	for bone in skeleton.get_bone_count():
		skeleton.set_bone_name(bone, "b%d" % hash(bone))


func _bones(actor):
	return Array(actor.ragdoll.get_parts()).map(
		func(part): return [part, actor.ragdoll.get_part_bone(part)]
	)


func _check_stands(actor, title, size = 1.8):
	actor.ragdoll.auto_idle = false
	await during(3.0)
	snap(Vector3.UP * size / 2, size / 1.8)
	check_equal(actor.ragdoll.get_state(), &"standing", title + "'s state")
	for part in actor.ragdoll.get_parts():
		check_under(
			actor.at(part).distance_to(actor.animated(part).origin), 0.05 * size, title + " " + part
		)


func test_every_rig_stands_and_is_mapped_alike_with_scrambled_names():
	for file in HUMANOIDS:
		var maps = []
		for scrambled in [false, true]:
			var model = Actor.load_model(self, file)
			if not model:
				return
			Scenery.ground(self)
			var actor = Actor.new(model)
			if scrambled:
				_scramble(actor.skeleton)
			maps.append(_bones(actor.enter(self)))
			await _check_stands(actor, file)
			clear()
		# The knight has both a wrist and a hand bone, and either will do.
		var differences = maps[0].filter(
			func(entry):
				return entry not in maps[1] and not ("knight" in file and "Hand" in entry[0])
		)
		check_equal(
			differences, [], "what the shape of %s maps otherwise, in %s," % [file, maps[1]]
		)
		check_equal(maps[0].size(), 7 if "kenney" in file else 16, file + "'s parts")


func test_a_quadruped_gets_a_ragdoll_of_its_chains():
	var model = Actor.load_model(self, FOX)
	if not model:
		return
	Scenery.ground(self)
	model.scale = Vector3.ONE * 0.012
	var actor = Actor.new(model).enter(self)
	check("b_Tail" in str(actor.ragdoll.get_parts()), "its parts are named after its bones")
	await _check_stands(actor, "the fox")
	check_one_message(["does not stand upright", "no balance"])
	var hips = actor.at("b_Hip_01")
	actor.ragdoll.mode = ActiveRagdoll.MODE_LIMP
	await during(3.0)
	snap(Vector3.UP * 0.3)
	check_under(actor.at("b_Hip_01").y, hips.y - 0.1, "its hips' height when limp")


func test_a_quadruped_with_scrambled_names_stands_too():
	var model = Actor.load_model(self, FOX)
	if not model:
		return
	Scenery.ground(self)
	model.scale = Vector3.ONE * 0.012
	var actor = Actor.new(model)
	_scramble(actor.skeleton)
	await _check_stands(actor.enter(self), "the fox")
	check("Hips" not in actor.ragdoll.get_parts(), "it is not taken for a person")
	logged.take()


func _made_of(bones):
	var model = Node3D.new()
	var skeleton = Skeleton3D.new()
	model.add_child(skeleton)
	for bone in bones:
		skeleton.add_bone(bone[0])
	for bone in bones:
		var index = skeleton.find_bone(bone[0])
		skeleton.set_bone_parent(index, skeleton.find_bone(bone[1]))
		skeleton.set_bone_rest(index, bone[2])
	skeleton.reset_bone_poses()
	return Actor.new(model)


func _mannequin_bones():
	var source = Mannequin.new()
	add_child(source)
	var bones = range(source.get_bone_count()).map(
		func(bone):
			return [
				source.get_bone_name(bone),
				source.get_bone_name(source.get_bone_parent(bone)) if bone else "",
				source.get_bone_rest(bone)
			]
	)
	source.free()
	return bones


func test_a_rig_that_lacks_parts_names_them_and_a_profile_assigns_them():
	Scenery.ground(self)
	var armless = _mannequin_bones().filter(
		func(bone):
			return not RegEx.create_from_string("^Left(?!.*(Leg|Foot|Toes))").search(bone[0])
	)
	_made_of(armless).enter(self)
	await during(0.5)
	check_one_message(["LeftUpperArm", "LeftHand", "bone_map"])
	clear()

	var actor = Actor.mannequin(self)
	actor.ragdoll.profile = RagdollProfile.new()
	actor.ragdoll.profile.bone_map = BoneMap.new()
	actor.ragdoll.profile.bone_map.profile = SkeletonProfileHumanoid.new()
	actor.ragdoll.profile.bone_map.set_skeleton_bone_name("Head", "Neck")
	check_equal(
		actor.ragdoll.get_part_bone("Head"), actor.skeleton.find_bone("Neck"), "the head's bone"
	)


func test_extra_roots_twist_bones_and_a_shuffled_order_need_no_mesh():
	var bones = _mannequin_bones()
	bones[0][1] = "Motion"
	bones.append_array([["Root", "", Transform3D()], ["Motion", "Root", Transform3D()]])
	for hand in bones.filter(func(bone): return bone[0].ends_with("Hand")):
		hand[2].origin /= 2
		bones.append([hand[1] + "Twist", hand[1], hand[2]])
		hand[1] += "Twist"
	bones.reverse()
	Scenery.ground(self)
	var actor = _made_of(bones).enter(self)
	await _check_stands(actor, "the shuffled rig")
	check_equal(
		actor.ragdoll.get_part_bone("LeftHand"),
		actor.skeleton.find_bone("LeftHand"),
		"the hand's bone"
	)


func test_a_rig_in_centimetres_moves_as_one_in_metres():
	var paths = []
	for unit in [1.0, 0.01]:
		Scenery.ground(self)
		var actor = _made_of(
			_mannequin_bones().map(
				func(bone): return [bone[0], bone[1], Transform3D(Basis(), bone[2].origin / unit)]
			)
		)
		actor.model.scale = Vector3.ONE * unit
		actor.enter(self)
		await during(0.5)
		actor.ragdoll.apply_impulse("LeftHand", Vector3(0, 0, 3))
		await during(0.1)
		paths.append([actor.at("LeftHand"), actor.at("Head")])
		clear()
	check_over(paths[0][0].z, 0.03, "the hand's swing")
	for part in 2:
		check_under(paths[0][part].distance_to(paths[1][part]), 0.003, "the difference")


func test_scaled_characters_keep_their_size_and_a_non_uniform_scale_warns():
	for factor in [0.25, 1.0, 3.0]:
		Scenery.ground(self)
		var actor = Actor.mannequin(self)
		actor.model.scale = Vector3.ONE * factor
		await _check_stands(actor, "scale %s" % factor, 1.75 * factor)
		check_between(actor.at("Head").y / factor, 1.5, 1.58, "the head's height")
		clear()
	Actor.mannequin(self).model.scale = Vector3(1, 1.3, 1)
	await during(0.3)
	check_one_message(["not uniform"])


func test_a_generated_profile_can_be_edited_saved_and_shared():
	Scenery.ground(self)
	var first = Actor.mannequin(self)
	await during(0.3)
	var profile = first.ragdoll.profile
	check_equal(profile.parts.size(), 16, "the generated parts")
	profile.get_part("Head").max_torque = 0.01
	profile.get_part("Head").overrides_range = true
	profile.get_part("Head").range_min_degrees = Vector3(-1, 20, -1)
	profile.get_part("Head").range_max_degrees = Vector3(1, 30, 1)
	ResourceSaver.save(profile, "user://profile.tres")
	var second = Actor.mannequin(self)
	second.model.position.x = 2.0
	second.ragdoll.profile = ResourceLoader.load(
		"user://profile.tres", "", ResourceLoader.CACHE_MODE_IGNORE
	)
	DirAccess.remove_absolute("user://profile.tres")
	await during(0.5)
	for actor in [first, second]:
		actor.ragdoll.apply_impulse("Head", Vector3(0, 0, 1))
	await during(2.0)
	for actor in [first, second]:
		var nod = actor.ragdoll.get_part_transform("Head").basis.y.angle_to(
			actor.ragdoll.get_part_transform("Chest").basis.y
		)
		check_between(rad_to_deg(nod), 28.0, 32.0, "the nod")


func test_the_hull_follows_a_blend_shape():
	Scenery.ground(self)
	var actor = Actor.mannequin(self)
	var body = actor.skeleton.get_node("Body")
	var arrays = body.mesh.surface_get_arrays(0)
	var stout = []
	stout.resize(Mesh.ARRAY_MAX)
	stout[Mesh.ARRAY_VERTEX] = PackedVector3Array(
		Array(arrays[Mesh.ARRAY_VERTEX]).map(
			func(at): return at * Vector3(1, 1, 1.5 if at.y > 1 else 1.0)
		)
	)
	for kind in [Mesh.ARRAY_NORMAL, Mesh.ARRAY_TANGENT]:
		stout[kind] = arrays[kind]
	var mesh = ArrayMesh.new()
	mesh.blend_shape_mode = Mesh.BLEND_SHAPE_MODE_NORMALIZED
	mesh.add_blend_shape("Stout")
	mesh.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, arrays, [stout])
	body.mesh = mesh
	for weight in [0.0, 1.0]:
		body.set_blend_shape_value(0, weight)
		await during(0.5)
		var chest = actor.ragdoll.get_part_transform("Chest")
		var ray = PhysicsRayQueryParameters3D.create(
			chest * Vector3(0, 0.07, 1), chest * Vector3(0, 0.07, 0)
		)
		var depth = (
			(chest.affine_inverse() * get_world_3d().direct_space_state.intersect_ray(ray).position)
			. z
		)
		check_under(
			absf(depth - 0.115 * (1 + weight / 2)), 0.01, "the hull's distance from the skin"
		)
