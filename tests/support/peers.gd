class_name Peers
## Runs a scenario of `network/` in separate Godot processes.

## In milliseconds.
const TIME_LIMIT = 600000


## Gives each process's result. The first is the host's.
static func run(scenario, count, options = {}):
	var folder = DirAccess.create_temp("embrace_peers")
	var ids = []
	for role in count:
		var own = {scenario = scenario, role = role, count = count}
		own.folder = folder.get_current_dir()
		ids.append(
			start("res://network/peer.gd", [JSON.stringify(own.merged(options)).uri_encode()])
		)
	var deadline = Time.get_ticks_msec() + TIME_LIMIT
	while ids.any(OS.is_process_running) and Time.get_ticks_msec() < deadline:
		OS.delay_msec(20)
	ids.filter(OS.is_process_running).map(OS.kill)
	var read = func(role):
		var text = FileAccess.get_file_as_string("%s/%d.json" % [folder.get_current_dir(), role])
		return JSON.parse_string(text) if text else {log = ["it has not finished"]}
	return range(count).map(read)


## Gives the process's id.
static func start(script, arguments):
	var command = ["--headless", "--no-header", "--xr-mode", "off", "--fixed-fps", "90"]
	command += ["--path", ProjectSettings.globalize_path("res://"), "--script", script, "--"]
	return OS.create_process(OS.get_executable_path(), command + arguments)
