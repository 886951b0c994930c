extends SceneTree
## One process of a scenario in this folder. `Peers.run` starts it.

const Log = preload("res://support/log.gd")


func _initialize():
	await process_frame
	var options = JSON.parse_string(OS.get_cmdline_user_args()[0].uri_decode())
	var logged = Log.new()
	OS.add_logger(logged)
	var case = load("res://network/%s.gd" % options.scenario.get_slice(".", 0)).new()
	case.name = "Case"
	case.options = options
	root.add_child(case)
	var result = await case.call(options.scenario.get_slice(".", 1))
	await case.part()
	var file = FileAccess.open("%s/%d.json" % [options.folder, options.role], FileAccess.WRITE)
	file.store_string(JSON.stringify(result.merged({log = logged.take()})))
	file.close()
	OS.remove_logger(logged)
	case.free()
	quit()
