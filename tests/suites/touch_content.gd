extends TouchCase


func test_mods_load_last_and_can_be_reloaded():
	write_content({"patHead.ulinteract": {zone = "hair", label = "Project"}})
	await alone()
	check_equal(actor.touch.get_touch_info("pat_head").label, "Project", "the label")
	DirAccess.make_dir_recursive_absolute("user://mods/mine")
	var path = "user://mods/mine/pat_head.touch.json"
	var text = '\uFEFF{ // Mine.\r\n "Zone": "hair", "LABEL": "Mod",\r\n}'
	FileAccess.open(path, FileAccess.WRITE).store_buffer(text.to_utf16_buffer())
	TouchInteraction.reload_content()
	check_equal(actor.touch.get_touch_info("PatHead").label, "Mod", "the label with a mod")
	check_equal(actor.touch.get_touches().size(), 20, "the touches")
	DirAccess.remove_absolute(path)


func test_a_file_with_a_further_ending_gets_a_warning():
	write_content({"wave.touch.json.txt": {zone = "hair"}})
	await alone()
	check_one_message(["wave.touch.json.txt", "not read", 'wave.touch.json"'])


func test_the_schemas_have_every_key_of_the_shipped_touches():
	var read = func(path):
		return JSON.parse_string(FileAccess.get_file_as_string("res://addons/embrace/" + path))
	var keys = read.call("schemas/touch.schema.json").properties
	for file in DirAccess.get_files_at("res://addons/embrace/content/touches"):
		var touch = read.call("content/touches/" + file)
		for key in touch:
			check(
				key in keys and touch[key] in keys[key].get("enum", [touch[key]]),
				"%s of %s" % [key, file]
			)


func test_limits_are_derived_from_clips_within_anatomy_and_load():
	if not await alone(Actor.main):
		return
	var animator = actor.model.get_node("AnimationPlayer")
	var derived = JSON.parse_string(actor.ragdoll.derive_limits(animator))
	check_between(derived.joints.LeftLowerLeg.swing_a[1], 120, 145, "the knee's most")
	animator.stop()
	var library = animator.get_animation_library("").duplicate()
	for clip in library.get_animation_list().filter(func(title): return title != &"Idle_Loop"):
		library.remove_animation(clip)
	var idler = AnimationPlayer.new()
	idler.add_animation_library("", library)
	add_child(idler)
	derived = JSON.parse_string(actor.ragdoll.derive_limits(idler))
	check_between(derived.joints.LeftLowerLeg.swing_a[1], 15, 60, "the knee's most in an idle")
	write_content({"idle.limits.json": derived})
	await alone(Actor.main)
	actor.ragdoll.mode = ActiveRagdoll.MODE_LIMP
	await during(2.0)
	var thigh = actor.at("LeftLowerLeg") - actor.at("LeftUpperLeg")
	var knee = rad_to_deg(thigh.angle_to(actor.at("LeftFoot") - actor.at("LeftLowerLeg")))
	var range = derived.joints.LeftLowerLeg.swing_a
	check_between(knee, range[0] - 6, range[1] + 6, "the limp knee")
