extends HugCase
## Builds each recipe's scene as its page says, round the script that the page shows.

const PAGES = ["companion", "desk", "hits", "saving", "sound", "two-players"]


func _script(recipe):
	var page = FileAccess.get_file_as_string("res://manual/recipe-%s.md" % recipe)
	var script = GDScript.new()
	script.source_code = page.get_slice("```gdscript\n", 1).get_slice("```", 0)
	check_equal(script.reload(), OK, "the result of compiling " + recipe)
	return script


func _attach(recipe, properties):
	var node = _script(recipe).new()
	for property in properties:
		node.set(property, properties[property])
	add_child(node)
	return node


func _navigable_room():
	var region = NavigationRegion3D.new()
	add_child(region)
	Scenery.block(region, Vector3(14, 1, 14), Vector3(0, -0.5, 0))
	Scenery.block(region, Vector3(2.0, 0.75, 0.8), Vector3(0, 0.375, 2.0))
	region.navigation_mesh = NavigationMesh.new()
	region.navigation_mesh.geometry_parsed_geometry_type = (
		NavigationMesh.PARSED_GEOMETRY_STATIC_COLLIDERS
	)
	region.bake_navigation_mesh(false)


func _companion(model):
	var companion = _script("companion").new()
	var capsule = CollisionShape3D.new()
	capsule.shape = CapsuleShape3D.new()
	capsule.shape.radius = 0.2
	capsule.position.y = capsule.shape.height / 2.0
	var tree = AnimationTree.new()
	tree.tree_root = AnimationNodeBlendSpace1D.new()
	for clip in ["Idle_Loop", "Walk_Loop"]:
		var point = AnimationNodeAnimation.new()
		point.animation = clip
		model.get_node("AnimationPlayer").get_animation(clip).loop_mode = Animation.LOOP_LINEAR
		tree.tree_root.add_blend_point(point, tree.tree_root.get_blend_point_count())
	model.name = "Model"
	tree.anim_player = NodePath("../Model/AnimationPlayer")
	tree.root_node = NodePath("../Model")
	var agent = NavigationAgent3D.new()
	agent.path_desired_distance = 0.5
	agent.target_desired_distance = 0.5
	for node in [capsule, agent, tree]:
		companion.add_child(node, true)
	actor = Actor.new(model)
	for node in [actor.touch, actor.detector]:
		node.name = node.get_class()
	actor.enter(companion)
	return companion


func test_every_whole_script_of_the_manual_is_built_here():
	var has_script = func(page):
		return "```gdscript\nextends " in FileAccess.get_file_as_string("res://manual/" + page)
	check_equal(
		Array(DirAccess.get_files_at("res://manual")).filter(has_script),
		PAGES.map(func(recipe): return "recipe-%s.md" % recipe),
		"the pages with a whole script"
	)


func test_the_companion_walks_round_a_table_hugs_and_touches():
	var model = Actor.load_model(self, Actor.MAIN_RIG)
	if not model:
		return
	_navigable_room()
	visitor = Visitor.new(self, Vector3(0, 0, 4.5))
	visitor.enter()
	var companion = _companion(model)
	companion.player = visitor.body
	add_child(companion)
	var ends = record(actor.touch.finished)
	var stumbles = record(actor.ragdoll.staggered)
	for _second in 14:
		await during(1.0)
		if not ends:
			snap(actor.at("Hips"), 1.2, visitor.camera)
	check_equal(ends, [[&"move_to", &"completed"]], "the end of its walk")
	check_equal(stumbles, [], "its stumbles")
	check_under(actor.at("Chest").distance_to(visitor.at("Chest")), 1.0, "how near it has come")
	var ahead = (actor.at("Hips") - visitor.stance.origin).slide(Vector3.UP)
	visitor.stance.basis = Basis.looking_at(ahead)
	await embrace()
	check_over(hands_on_back(), 1, "its hands on the player's back")
	var touches = record(visitor.body.touched)
	await visitor.move(visitor.stance.origin - ahead.normalized() * 0.5, HugMotion.HANGING, 1.5)
	await during(8.0)
	check(touches.any(func(touch): return touch[0] == &"shoulder"), "it touches the shoulder")
	check_equal([ends[-1], stumbles], [[&"touch_shoulder", &"completed"], []], "how that ends")


func test_the_keyboard_walks_up_and_hugs():
	Scenery.ground(self)
	actor = Actor.mannequin(self)
	var player = load("res://addons/embrace/scenes/player.tscn").instantiate()
	player.position.z = 1.1
	player.add_child(_script("desk").new())
	add_child(player)
	await during(0.5)
	Input.action_press(&"ui_up")
	await during(1.0)
	Input.action_release(&"ui_up")
	Input.action_press(&"ui_select")
	await during(3.0)
	snap(Vector3(0, 1.2, 0.1), 0.7)
	check(actor.detector.is_hugging(), "it is hugged")
	Input.action_release(&"ui_select")
	await during(2.0)
	check(not actor.detector.is_hugging(), "it is let go")


func test_shots_kill_and_the_dead_can_be_revived():
	await meet()
	var health = _attach("hits", {ragdoll = actor.ragdoll})
	var deaths = record(health.died)
	for left in [65.0, 30.0, -5.0]:
		check_over(actor.at("Head").y, 1.2, "the height of its head while it lives")
		health.shoot(actor.at("Chest") + Vector3.RIGHT * 3.0, Vector3.LEFT)
		check_equal(health.health, left, "its health")
		await during(2.0)
	check_equal(deaths.size(), 1, "its deaths")
	check_under(actor.at("Head").y, 0.6, "the height of its head")
	health.revive()
	await during(9.0)
	check_over(actor.at("Head").y, 1.2, "the height of its head after that")


func test_a_thrown_crate_hurts_and_a_hug_does_not():
	await meet()
	var health = _attach("hits", {ragdoll = actor.ragdoll})
	await embrace()
	check_equal(health.health, 100.0, "its health after a hug")
	var crate = Scenery.floating(self, 1.0, Vector3.ONE * 0.2, Vector3(0, 1.2, -1.5))
	crate.linear_velocity = Vector3.BACK * 6.0
	await during(1.0)
	check_under(health.health, 90.0, "its health after the crate")


func test_steps_a_hug_and_a_fall_are_heard():
	await meet()
	var properties = {ragdoll = actor.ragdoll, detector = actor.detector}
	for sound in ["footstep", "thud", "rustle"]:
		properties[sound] = AudioStreamWAV.new()
		properties[sound].data = PackedByteArray([0, 0, 0, 0])
		properties[sound].resource_name = sound
	var heard = []
	_attach("sound", properties).child_entered_tree.connect(
		func(speaker): heard.append(speaker.stream.resource_name)
	)
	await embrace()
	check("rustle" in heard, "the hug is heard")
	await visitor.move(Vector3(0, 0, 3), HugMotion.HANGING, 2.0)
	heard.clear()
	actor.touch.move_to(visitor.body)
	await during(4.0)
	check_between(heard.count("footstep"), 3, 12, "the steps that are heard")
	actor.ragdoll.mode = ActiveRagdoll.MODE_LIMP
	await during(3.0)
	check("thud" in heard, "the fall is heard")
	# The audio thread lets go of a sound some real time after it has ended.
	clear()
	OS.delay_msec(200)
	await ticks(2)


func test_a_fallen_character_is_loaded_where_it_lay():
	await meet()
	var level = _attach("saving", {})
	actor.ragdoll.add_to_group(&"saved_characters")
	actor.ragdoll.mode = ActiveRagdoll.MODE_LIMP
	await during(3.0)
	var head = actor.at("Head")
	level.save_game()
	actor.ragdoll.get_up()
	await during(8.0)
	check_over(actor.at("Head").distance_to(head), 1.0, "how far its head has risen")
	level.load_game()
	await during(0.5)
	check_under(actor.at("Head").distance_to(head), 0.05, "how far its head is from where it lay")
	DirAccess.remove_absolute(level.FILE)


func test_two_players_see_each_other_face_to_face():
	var games = []
	for index in 2:
		var world = SubViewport.new()
		world.own_world_3d = true
		add_child(world)
		get_tree().set_multiplayer(SceneMultiplayer.new(), world.get_path())
		Scenery.ground(world)
		var game = _script("two-players").new()
		game.body = PhysicsBody.new()
		game.body.head = Node3D.new()
		game.body.head.position.y = 1.63
		var origin = XROrigin3D.new()
		origin.add_child(game.body.head)
		origin.add_child(game.body)
		game.add_child(origin)
		world.add_child(game)
		games.append(game)
	games[0].host()
	games[1].join()
	await during(4.0, func(_share): OS.delay_msec(5))
	for game in games:
		var copies = game.find_children("Peer*", "PhysicsBody", false, false)
		if check_equal(copies.size(), 1, "the copies"):
			var head = game.body.get_head_transform()
			var other = head.affine_inverse() * copies[0].get_head_transform().origin
			check_under(
				other.distance_to(Vector3(0, 0, -1.5)), 0.3, "how far the other is from ahead"
			)
	games[0].multiplayer.multiplayer_peer.close()
	await during(1.0, func(_share): OS.delay_msec(2))
	check(
		games[1].multiplayer.multiplayer_peer is OfflineMultiplayerPeer, "the guest may join anew"
	)
	for game in games:
		get_tree().set_multiplayer(null, game.get_parent().get_path())
	clear()
