extends HugCase

const REAL_FACE = "rigs/readyplayerme.glb"

## The bones' transforms in the world, as they were last drawn.
var _drawn = {}


## The player stands `distance` from its eyes.
func _meet_face(make = Actor.from_file.bind(REAL_FACE), bearing = deg_to_rad(30.0), distance = 1.2):
	if not await meet(make, bearing):
		return false
	var keep = func():
		for bone in actor.skeleton.get_bone_count():
			var pose = actor.skeleton.get_bone_global_pose(bone)
			_drawn[bone] = actor.skeleton.global_transform * pose
	actor.skeleton.skeleton_updated.connect(keep)
	await visitor.move(visitor.stance.basis.z * distance, HugMotion.HANGING, 1.0)
	return true


## Degrees between a point and the way that a bone's face points, which at rest is +Z.
func _miss(title, point):
	var bone = actor.skeleton.find_bone(title)
	var rest = actor.skeleton.get_bone_global_rest(bone)
	var ahead = _drawn[bone].basis * rest.basis.inverse() * Vector3.BACK
	return rad_to_deg(ahead.angle_to(point - _drawn[bone].origin))


func _looks_with(shape):
	var looks = actor.model.find_children("*", "MeshInstance3D", true, false)
	return looks.filter(
		func(look): return look.mesh is ArrayMesh and look.find_blend_shape_by_name(shape) >= 0
	)


func _shape(title):
	var look = _looks_with(title)[0]
	return look.get_blend_shape_value(look.find_blend_shape_by_name(title))


## Gives the character a mesh that has only these shapes.
func _add_shapes(titles):
	var look = MeshInstance3D.new()
	var mesh = ArrayMesh.new()
	titles.map(mesh.add_blend_shape)
	look.mesh = mesh.duplicate()
	for shape in titles.size():
		look.set_blend_shape_value(shape, 0.0)
	actor.skeleton.add_child(look)
	return look


func _with_shapes(titles):
	return func(test):
		actor = Actor.new(Actor.load_model(test, Actor.MAIN_RIG, "Idle_Loop")) if data("") else null
		if actor:
			_add_shapes(titles)
			actor.enter(test)
		return actor


func _marker(place):
	var marker = Node3D.new()
	marker.position = place
	add_child(marker)
	return marker


func _shoot_face():
	viewpoints = [Vector3(0.6, 0, 2.4)]
	snap(actor.at("Head") + Vector3.UP * 0.07, 0.17)


## How often `values` rise through a half.
func _peaks(values):
	return (
		range(1, values.size())
		. filter(func(at): return values[at - 1] < 0.5 and values[at] >= 0.5)
		. size()
	)


func test_it_meets_the_eyes_of_a_near_player_looks_away_and_blinks():
	if not await _meet_face():
		return
	var misses = []
	var lids = []
	var watch = func(_share):
		var eyes = visitor.camera.global_position
		misses.append(maxf(_miss("LeftEye", eyes), _miss("RightEye", eyes)))
		lids.append(_shape("eyeBlinkLeft"))
	for part in 6:
		await during(20.0, watch)
		_shoot_face()
	var contact = 100.0 * misses.filter(func(miss): return miss < 5.0).size() / misses.size()
	check_between(contact, 50.0, 90.0, "the percentage of eye contact")
	check_between(_peaks(lids) / 2.0, 10, 25, "the blinks in a minute")
	check_under(lids.max(), 1.01, "how far the lids close")
	note("eye contact %.0f%% of the time, %.1f blinks a minute" % [contact, _peaks(lids) / 2.0])


func test_the_eyes_lead_and_the_head_follows_a_look_target():
	if not await _meet_face():
		return
	var target = _marker(Vector3(-1.0, 1.3, 2.0))
	actor.face.look_target = target
	await during(2.0)
	target.position = Vector3(0.3, 1.7, 2.0)
	await during(0.12)
	check_under(_miss("LeftEye", target.position), 5.0, "the eye's miss after 0.12 s")
	check_over(_miss("Head", target.position), 15.0, "the head's miss then")
	await during(1.5)
	check_under(_miss("LeftEye", target.position), 2.0, "the eye's miss at last")
	check_under(_miss("Head", target.position), 8.0, "the head's miss at last")
	target.free()
	await during(1.0)
	check_equal(actor.face.look_target, null, "a target that was freed")


func test_a_rig_without_eyes_looks_with_its_head():
	if not await _meet_face(Actor.main):
		return
	var misses = []
	await during(
		20.0, func(_share): misses.append(_miss("DEF-head", visitor.camera.global_position))
	)
	misses.sort()
	check_under(misses[misses.size() / 2], 8.0, "the head's median miss")


func test_a_look_at_modifier_aims_true_under_long_hair():
	if not await _meet_face():
		return
	var modifier = LookAtModifier3D.new()
	actor.skeleton.add_child(modifier)
	actor.skeleton.move_child(modifier, 0)
	modifier.bone_name = "Head"
	for place in [
		Vector3(1.5, 1.6, 1.2), Vector3(-1.5, 1.6, 1.2), Vector3(0.5, 2.6, 2), Vector3(0, 0.6, 2)
	]:
		modifier.target_node = _marker(place).get_path()
		await during(1.5)
		var head = _drawn[modifier.bone]
		var miss = rad_to_deg(head.basis.z.angle_to(place - head.origin))
		check_under(miss, 3.0, "the head's miss of %s" % place)
		check_under(_miss("LeftEye", place), 3.0, "the eye's miss of %s" % place)
		note("%.1f° off" % miss)


func test_it_adds_to_lip_sync_and_gives_the_shapes_back():
	if not await _meet_face():
		return
	var look = _looks_with("mouthSmileLeft")[0]
	look.set("blend_shapes/mouthSmileLeft", 0.2)
	var jaws = []
	var talk = func(share):
		jaws.append(look.get("blend_shapes/jawOpen"))
		look.set("blend_shapes/jawOpen", 0.25 if share < 0.5 else 0.5)
		actor.face.express("pleased")
	await during(2.0, talk)
	check(jaws.all(func(jaw): return jaw in [0.0, 0.25, 0.5]), "the jaw is the game's alone")
	check_between(_shape("mouthSmileLeft"), 0.6, 1.0, "the smile, on top of the game's")
	_shoot_face()
	await during(5.0)
	check_between(_shape("mouthSmileLeft"), 0.199, 0.201, "the smile once it has faded")
	for expression in ["startled", "displeased"]:
		await during(1.5, func(_share): actor.face.express(expression))
		_shoot_face()
	check_over(_shape("browDownLeft"), 0.5, "the frown")
	actor.face.free()
	check_equal(_shape("browDownLeft"), 0.0, "the frown without a face")


func test_it_finds_the_shapes_of_vrm_and_of_vroid():
	for titles in [
		["blink", "lookLeft", "happy", "aa"],
		["Blink", "LookLeft", "Joy", "A"],
		["Fcl_EYE_Close", "LookLeft", "Fcl_ALL_Fun", "Fcl_MTH_A"],
	]:
		if not await _meet_face(_with_shapes(titles)):
			return
		actor.face.turn_head = false
		var most = [0.0, 0.0, 0.0, 0.0]
		var watch = func(_share):
			actor.face.express("pleased")
			for shape in 4:
				most[shape] = maxf(most[shape], _shape(titles[shape]))
		await during(8.0, watch)
		check_equal(
			most.map(func(value): return value > 0.5), [true, true, true, false], str(titles)
		)


func test_a_user_maps_other_shapes_and_is_told_of_a_wrong_name():
	if not await _meet_face(_with_shapes(["Zwinkern", "Strahlen"])):
		return
	actor.face.blink_shapes = ["Zwinkern"]
	actor.face.pleased_shapes = ["Strahlen"]
	var lids = []
	await during(8.0, func(_share): lids.append(_shape("Zwinkern")))
	check_over(_peaks(lids), 1, "the blinks")
	await during(1.0, func(_share): actor.face.express("pleased"))
	check_over(_shape("Strahlen"), 0.9, "the mapped smile")
	actor.face.pleased_shapes = ["Stralen"]
	await during(1.0)
	check_one_message(["EmbraceFace", "Stralen", "Did you mean", "Strahlen"])
	actor.face.express("plesed")
	check_one_message(["plesed", "pleased"])


func test_an_animation_tree_gets_the_expressions():
	if not await _meet_face(Actor.mannequin):
		return
	var tree = AnimationTree.new()
	tree.tree_root = AnimationNodeBlendTree.new()
	tree.tree_root.add_node("pleased", AnimationNodeAdd2.new())
	tree.active = false
	add_child(tree)
	actor.face.animation_tree = tree
	await embrace()
	check_over(actor.face.pleased, 0.6, "its pleasure in a hug")
	check_between(actor.face.eyes_closed, 0.4, 1.0, "its lids")
	check_over(tree.get("parameters/pleased/add_amount"), 0.6, "the tree's parameter")


func test_it_blinks_in_its_sleep():
	if not await _meet_face(Actor.from_file.bind(REAL_FACE), 0.0, 6.0):
		return
	await during(4.0)
	var lids = []
	var wakings = []
	var watch = func(_share):
		lids.append(_shape("eyeBlinkLeft"))
		wakings.append(not actor.ragdoll.is_sleeping())
	await during(15.0, watch)
	check_equal(wakings.count(true), 0, "the ticks in which it is awake")
	check_over(_peaks(lids), 2, "the blinks")
