extends HugCase
## Rigs as Blender exports them, and the mass of a rig of any size.

## For each way, the bones of the main rig that get another parent.
const HIERARCHIES = {
	"feet under the root": {"foot.L": "root", "foot.R": "root"},
	"hands and feet under controls":
	{"foot.L": "IK", "foot.R": "IK", "hand.L": "IK", "hand.R": "IK"},
	"limbs with no parent":
	{
		"thigh.L": "",
		"thigh.R": "",
		"upper_arm.L": "",
		"upper_arm.R": "",
		"shoulder.L": "",
		"shoulder.R": ""
	},
	"a head with no parent": {"neck": ""},
	"the spine beside the hips": {"spine.001": "root"},
	"hips under the one trunk bone":
	{
		"spine.001": "root",
		"hips": "spine.001",
		"neck": "spine.001",
		"upper_arm.L": "spine.001",
		"upper_arm.R": "spine.001"
	},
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
		_rehang(skeleton, _bones[child], _bones.get(parents[child], -1))
	if is_nameless:
		_strip_names(skeleton)
	made.ragdoll.profile = profile
	skeleton.skeleton_updated.connect(_remember.bind(skeleton))
	return made.enter(self)


func _rehang(skeleton, bone, parent):
	var rest = skeleton.get_bone_global_rest(bone)
	if parent >= 0:
		rest = skeleton.get_bone_global_rest(parent).affine_inverse() * rest
	skeleton.set_bone_parent(bone, parent)
	skeleton.set_bone_rest(bone, rest)
	skeleton.reset_bone_poses()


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


func _mapping(file, loose_parts, is_nameless):
	clear()
	actor = Actor.from_file(self, "rigs/%s.glb" % file)
	var bones = Array(loose_parts).map(actor.ragdoll.get_part_bone)
	if is_nameless:
		_strip_names(actor.skeleton)
	for bone in bones.filter(func(bone): return bone >= 0):
		_rehang(actor.skeleton, bone, -1)
	return Actor.PARENTS.keys().map(actor.ragdoll.get_part_bone)


func test_other_rigs_keep_their_limbs_when_those_lose_their_parents():
	if data(Actor.MAIN_RIG).is_empty():
		return
	var tops = ["LeftUpperArm", "RightUpperArm", "LeftUpperLeg", "RightUpperLeg"]
	for file in [
		"mesh2motion_female", "mannequiny", "readyplayerme", "kaykit_knight", "kenney_soldier"
	]:
		for is_nameless in [false, true]:
			var whole = _mapping(file, [], is_nameless)
			for loose in [["LeftFoot", "RightFoot"], ["LeftHand", "RightHand"], tops]:
				var what = "%s with loose %s, nameless: %s" % [file, loose, is_nameless]
				check_equal(_mapping(file, loose, is_nameless).slice(2), whole.slice(2), what)


func test_a_rigify_export_has_its_head_at_the_end_of_its_spine():
	if not await meet(_rehung.bind(HIERARCHIES["limbs with no parent"])):
		return
	var names = {"hips": "spine", "neck": "spine.004", "head": "spine.006"}
	for bone in names:
		actor.skeleton.set_bone_name(_bones[bone], "DEF-" + names[bone])
	await during(0.5)
	_check_bones("Rigify's names")
	check_equal(actor.ragdoll.get_part_bone("Hips"), _bones.hips, "the hips")


func test_one_follows_a_clip_that_keys_every_bone():
	if not await meet(_rehung.bind(HIERARCHIES["limbs with no parent"])):
		return
	visitor.origin.free()
	var dancer = Actor.new(Actor.load_model(self, Actor.MAIN_RIG, "Dance_Loop"))
	add_child(dancer.model)
	var misses = []
	var copy = func(_share):
		for bone in dancer.skeleton.get_bone_count():
			actor.skeleton.set_bone_global_pose(bone, dancer.skeleton.get_bone_global_pose(bone))
		for bone in BONES.values().map(func(title): return _bones[title]):
			misses.append(
				_drawn[bone].distance_to(dancer.skeleton.get_bone_global_pose(bone).origin)
			)
	await during(2.0, copy)
	misses.clear()
	await during(3.0, copy)
	[dancer.ragdoll, dancer.touch, dancer.detector, dancer.face].map(func(node): node.free())
	check_under(mean(misses), 0.05, "the mean distance of a drawn bone from the clip's")


func test_bones_that_a_profile_names_win():
	var chosen = {"Hips": "hips", "Spine": "spine.002", "Chest": "spine.003", "LeftFoot": "toe.L"}
	var profile = RagdollProfile.new()
	for part in chosen:
		profile.get_part(part).bone = "DEF-" + chosen[part]
	for way in HIERARCHIES:
		if not await meet(_rehung.bind(HIERARCHIES[way], false, profile)):
			return
		for part in chosen:
			check_equal(
				actor.ragdoll.get_part_bone(part), _bones[chosen[part]], part + " with " + way
			)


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
