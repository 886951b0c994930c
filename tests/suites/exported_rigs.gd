extends HugCase
## Rigs as Blender exports them, and the mass of a rig of any size.

## For each way, the bones of the main rig that get another parent.
const HIERARCHIES = {
	"feet under the root": {"foot.L": "root", "foot.R": "root"},
	"hands and feet under controls": {"foot.L": "IK", "foot.R": "IK", "hand.L": "IK", "hand.R": "IK"},
	"limbs with no parent":
	{"thigh.L": "", "thigh.R": "", "upper_arm.L": "", "upper_arm.R": "", "shoulder.L": "", "shoulder.R": ""},
	"a head with no parent": {"neck": ""},
	"the spine beside the hips": {"spine.001": "root"},
	"hips under the one trunk bone":
	{"spine.001": "root", "hips": "spine.001", "neck": "spine.001", "upper_arm.L": "spine.001", "upper_arm.R": "spine.001"},
	"everything on the hips": {"neck": "hips", "shoulder.L": "hips", "shoulder.R": "hips"},
}
const BONES = {
	"Head": "head",
	"LeftUpperArm": "upper_arm.L",
	"RightHand": "hand.R",
	"RightLowerLeg": "shin.R",
	"LeftFoot": "foot.L",
}

var _drawn = []
var _bones = {}


func _rehung(_test, parents, is_nameless = false, profile = null):
	var model = Actor.load_model(self, Actor.MAIN_RIG)
	if not model:
		return null
	var made = Actor.new(model)
	var skeleton = made.skeleton
	for bone in skeleton.get_bone_count():
		_bones[skeleton.get_bone_name(bone).trim_prefix("DEF-")] = bone
	_bones.IK = skeleton.add_bone("IK")
	for child in parents:
		var parent = _bones.get(parents[child], -1)
		var rest = skeleton.get_bone_global_rest(_bones[child])
		if parent >= 0:
			rest = skeleton.get_bone_global_rest(parent).affine_inverse() * rest
		skeleton.set_bone_parent(_bones[child], parent)
		skeleton.set_bone_rest(_bones[child], rest)
	skeleton.reset_bone_poses()
	if is_nameless:
		_strip_names(skeleton)
	made.ragdoll.profile = profile
	skeleton.skeleton_updated.connect(_remember.bind(skeleton))
	return made.enter(self)


func _strip_names(skeleton):
	for bone in skeleton.get_bone_count():
		skeleton.set_bone_name(bone, "Bone.%03d" % bone)


func _remember(skeleton):
	_drawn = range(skeleton.get_bone_count()).map(
		func(bone): return skeleton.global_transform * skeleton.get_bone_global_pose(bone).origin
	)


func _check_bones(way):
	for part in BONES:
		check_equal(actor.ragdoll.get_part_bone(part), _bones[BONES[part]], part + " with " + way)


func test_each_is_hugged_and_falls_in_one_piece():
	for way in HIERARCHIES:
		if not await meet(_rehung.bind(HIERARCHIES[way])):
			return
		_check_bones(way)
		await embrace()
		shoot()
		check_equal(hands_on_back(), 2, "its hands on the player's back with " + way)
		await visitor.move(Vector3.BACK * 2.0, HugMotion.OPEN, 1.0)
		actor.ragdoll.mode = ActiveRagdoll.MODE_LIMP
		await during(2.5)
		for part in BONES:
			var gap = _drawn[_bones[BONES[part]]].distance_to(actor.at(part))
			check_under(gap, 0.03, "how far %s is drawn from its part with %s" % [part, way])
		check_under(_drawn[_bones["shoulder.L"]].y, 0.7, "the height of a collarbone with " + way)


func test_each_is_mapped_with_no_names_to_go_by():
	for way in HIERARCHIES:
		if not await meet(_rehung.bind(HIERARCHIES[way], true)):
			return
		_check_bones(way)


func test_bones_that_a_profile_names_win():
	var chosen = {"Hips": "hips", "Spine": "spine.002", "Chest": "spine.003", "LeftFoot": "toe.L"}
	var profile = RagdollProfile.new()
	for part in chosen:
		profile.get_part(part).bone = "DEF-" + chosen[part]
	for way in HIERARCHIES:
		if not await meet(_rehung.bind(HIERARCHIES[way], false, profile)):
			return
		for part in chosen:
			check_equal(actor.ragdoll.get_part_bone(part), _bones[chosen[part]], part + " with " + way)


func test_the_mass_follows_the_size_until_it_is_set():
	await meet()
	var ragdoll = actor.ragdoll
	check_between(ragdoll.total_mass, 69.0, 71.0, "an adult's mass")
	visitor.origin.free()
	for case in [[0.34, 4.0, 10.0], [1.7, 150.0, 300.0]]:
		actor.model.scale = Vector3.ONE * case[0]
		await during(2.0)
		check_between(ragdoll.total_mass, case[1], case[2], "the mass at a scale of %s" % case[0])
		ragdoll.can_sleep = false
		await during(1.0)
		var lift = ragdoll.get_assist_force().y
		lift += ragdoll.get_contact_force("LeftFoot").y + ragdoll.get_contact_force("RightFoot").y
		check_between(lift / 9.8 / ragdoll.total_mass, 0.9, 1.1, "the share of that which is borne")
	ragdoll.total_mass = 70.0
	actor.model.scale = Vector3.ONE * 0.5
	await during(0.5)
	check_equal([ragdoll.total_mass, ragdoll.auto_mass], [70.0, false], "a mass that was set")
	ragdoll.auto_mass = true
	check_under(ragdoll.total_mass, 20.0, "the mass once it follows again")
