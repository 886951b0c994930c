extends CompanionCase
## An evening with an imported character that the game animates and navigates.

const CLIPS = {idle = "Idle_Loop", walk = "Walk_Loop", sit = "Sitting_Idle_Loop"}
const WALK_SPEED = 1.0
const SEAT = Vector3(3.0, 0, -2.0)

var _tree
var _agent
var _destination
var _mishaps


func _animate():
	var blend_tree = AnimationNodeBlendTree.new()
	var transition = AnimationNodeTransition.new()
	transition.xfade_time = 0.35
	blend_tree.add_node("state", transition)
	var animator = actor.model.get_node("AnimationPlayer")
	for state in CLIPS:
		var clip = AnimationNodeAnimation.new()
		clip.animation = CLIPS[state]
		animator.get_animation(CLIPS[state]).loop_mode = Animation.LOOP_LINEAR
		blend_tree.add_node(state, clip)
		transition.add_input(state)
		blend_tree.connect_node("state", transition.get_input_count() - 1, state)
	blend_tree.connect_node("output", 0, "state")
	_tree = AnimationTree.new()
	_tree.tree_root = blend_tree
	_tree.anim_player = NodePath("../AnimationPlayer")
	actor.model.add_child(_tree)
	_play("idle")


func _play(state):
	if _tree.get("parameters/state/current_state") != state:
		_tree.set("parameters/state/transition_request", state)


func _furnish():
	Scenery.ground(self)
	Scenery.block(self, Vector3(1.8, 0.44, 0.4), SEAT + Vector3(0.4, 0.22, -0.38))
	Scenery.block(self, Vector3(0.5, 0.75, 0.5), Vector3(-0.9, 0.375, 0.0))
	var region = NavigationRegion3D.new()
	region.navigation_mesh = NavigationMesh.new()
	var corners = [Vector3(-0.4, 0, -6), Vector3(6, 0, -6), Vector3(6, 0, 6), Vector3(-0.4, 0, 6)]
	region.navigation_mesh.vertices = PackedVector3Array(corners)
	region.navigation_mesh.add_polygon(PackedInt32Array([0, 1, 2, 3]))
	add_child(region)


func _go_to(_touch, destination):
	_destination = destination
	_agent.target_position = destination.origin


## The game's own controller.
func _physics_process(delta):
	if _destination == null:
		return
	var model = actor.model
	var way = (_agent.get_next_path_position() - model.position).slide(Vector3.UP)
	var is_there = model.position.distance_to(_destination.origin) < 0.06
	var facing = _destination.basis if is_there or not way else Basis.looking_at(-way)
	model.quaternion = model.quaternion.slerp(facing.get_rotation_quaternion(), 5.0 * delta)
	model.position += way.normalized() * WALK_SPEED * delta * float(not is_there)
	_play("idle" if is_there else "walk")
	if is_there and model.basis.z.angle_to(facing.z) < 0.05:
		_destination = null


func _shoot():
	snap(
		actor.at("Chest").lerp(visitor.at("Chest"), 0.5) + Vector3.DOWN * 0.2, 0.85, visitor.camera
	)


func _finish(order, step = func(_time): pass):
	var ends = record(actor.touch.finished)
	await until(func(): return ends, 20.0, step)
	check_equal(ends, [[order, &"completed"]], "the end of " + order)


func _turn_to(point, seconds):
	var from = visitor.stance.basis
	var to = Basis.looking_at((point - visitor.stance.origin).slide(Vector3.UP))
	var turn = func(share):
		visitor.stance.basis = from.slerp(to, smoothstep(0, 1, share))
		visitor.pose()
	await during(seconds, turn)


func _meet_and_shake_hands():
	actor.touch.move_to(visitor.body)
	await during(2.0)
	_shoot()
	await _finish(&"move_to")
	await _turn_to(actor.at("Hips"), 0.5)
	await move_hand_to(offered_grip("handshake", Vector3(0.05, 1.12, -0.36)), 0.5)
	await during(1.8)
	_shoot()
	await _finish(&"handshake")


func _share_a_mug(mug):
	await move_hand_to(visitor.stance * HugMotion.hand(1, HugMotion.HANGING), 0.5)
	check(actor.touch.pick_up("mug"), "she goes for the mug")
	await _finish(&"pick_up")
	check(await receive(mug), "the player has the mug")
	_shoot()
	await move_hand_to(offered_grip("handshake", Vector3(0.05, 1.15, -0.36)), 0.6)
	check(await hand_back(mug), "she has it again")
	_shoot()
	await move_hand_to(visitor.stance * HugMotion.hand(1, HugMotion.HANGING), 0.5)


func _walk_to_the_sofa():
	check(actor.touch.take_hand(visitor.body), "she goes for the player's hand")
	await _finish(&"hold_hand")
	var goal = SEAT + Vector3(0.9, 0, 0.85)
	await visitor.move(visitor.stance.origin + Vector3.RIGHT * 0.8, HugMotion.HANGING, 1.8)
	await _turn_to(goal, 1.0)
	await visitor.move(visitor.stance.origin.lerp(goal, 0.5), HugMotion.HANGING, 2.5)
	_shoot()
	await visitor.move(goal, HugMotion.HANGING, 2.5)
	await during(1.5)
	check_equal(actor.touch.get_hand_partner(), visitor.body, "whose hand she has at the sofa")
	var hips = actor.at("Hips")
	actor.touch.release_hand()
	await during(2.0)
	check_under(actor.at("Hips").distance_to(hips), 0.7, "how far she strays once she has let go")


func _sit_and_hug():
	_go_to(&"", Transform3D(Basis(), SEAT))
	await until(func(): return _destination == null, 10.0)
	await during(0.6)
	_play("sit")
	await during(2.0)
	await _turn_to(actor.at("Chest"), 0.8)
	var sit = func(share):
		visitor.lowering = 0.42 * smoothstep(0, 1, share)
		visitor.pose()
	await during(1.0, sit)
	await embrace(0.3)
	await during(1.0)
	_shoot()
	check_over(hands_on_back(), 1, "her hands on the back")
	await visitor.move(visitor.stance.origin + visitor.stance.basis.z * 0.5, HugMotion.HANGING, 1.5)


func test_she_walks_over_greets_shares_a_mug_walks_along_is_hugged_and_is_saved():
	var model = Actor.load_model(self, Actor.MAIN_RIG)
	if not model:
		return
	_furnish()
	model.position = Vector3(1.0, 0, -3.5)
	actor = Actor.new(model).enter(self)
	_animate()
	_agent = NavigationAgent3D.new()
	_agent.path_desired_distance = 0.05
	_agent.target_desired_distance = 0.02
	model.add_child(_agent)
	actor.touch.external_approach = true
	actor.touch.answer_offers = true
	actor.touch.approach_requested.connect(_go_to)
	visitor = Visitor.new(self, Vector3(0, 0, 0.8)).enter()
	var mug = add_mug(Vector3(-0.75, 0.8, 0.0))
	mug.add_to_group("handheld")
	_mishaps = record(actor.ragdoll.fell)
	await during(1.0)
	await _meet_and_shake_hands()
	await _share_a_mug(mug)
	await _walk_to_the_sofa()
	await _sit_and_hug()
	check_equal([_mishaps, actor.touch.get_held()], [[], mug], "her falls, and what she holds")

	await during(1.5)
	var saved = var_to_bytes(actor.ragdoll.get_saved_state())
	var places = [actor.model.position, mug.global_position]
	actor.touch.drop()
	actor.model.position += Vector3.BACK * 3.0
	await during(0.3)
	actor.ragdoll.restore_state(bytes_to_var(saved))
	await during(1.0)
	_shoot()
	check_under(actor.model.position.distance_to(places[0]), 0.02, "her way from where she was")
	check_between(actor.at("Hips").y, 0.44, 0.65, "her hips' height on the sofa")
	check_equal(actor.touch.get_held(), mug, "what she holds once loaded")
	check_under(mug.global_position.distance_to(places[1]), 0.3, "the mug's way from there")
