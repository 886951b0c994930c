extends SceneTree
## Runs every `test_*` method of every script in `suites/`. Start it with `cargo xtask test`.
##
## A test fails on a failed check, on making no check, on any error or warning in the log that it
## did not expect, and on leaving nodes behind.

const Log = preload("res://support/log.gd")

var _options = {}
var _log = Log.new()
var _counts = {"ok  ": 0, "FAIL": 0, "skip": 0}


func _initialize():
	for argument in OS.get_cmdline_user_args():
		_options[argument.get_slice("=", 0)] = argument.substr(argument.find("=") + 1)
	OS.add_logger(_log)
	_run()


func _run():
	await process_frame
	for file in DirAccess.get_files_at("res://suites"):
		if file.ends_with(".gd"):
			await _run_suite(file)
	OS.remove_logger(_log)
	print("%d passed, %d failed, %d skipped" % _counts.values())
	quit(1 if _counts["FAIL"] else 0)


func _run_suite(file):
	var suite = load("res://suites/" + file)
	if not suite or not suite.can_instantiate():
		_report("FAIL", file, _log.take())
		return
	var everywhere = suite.get_script_constant_map().get("ENGINE_DEPENDENT", false)
	if "--engine-dependent" in _options and not everywhere:
		return
	for method in suite.get_script_method_list():
		var title = "%s.%s" % [file.get_basename(), method.name.trim_prefix("test_")]
		var filter = _options.get("--filter", "")
		if method.name.begins_with("test_") and (filter.is_empty() or filter in title):
			await _run_test(suite, method.name, title)


func _run_test(suite, method, title):
	var orphans = Performance.get_monitor(Performance.OBJECT_ORPHAN_NODE_COUNT)
	var test = suite.new()
	test.logged = _log
	if "--capture" in _options:
		test.strip_path = _options["--capture"].path_join(title + ".png")
	root.add_child(test)
	await test.call(method)
	var failures = test.finish()
	var notes = test.notes
	var skipped = test.skipped
	test.queue_free()
	await process_frame
	await process_frame

	failures.append_array(_log.take().map(func(line): return "unexpected in the log: " + line))
	if Performance.get_monitor(Performance.OBJECT_ORPHAN_NODE_COUNT) > orphans:
		failures.append("it leaves nodes outside the tree")
	if failures:
		_report("FAIL", title, failures.slice(0, 12) + notes)
	else:
		_report("skip" if skipped else "ok  ", title, notes)


func _report(verdict, title, details):
	_counts[verdict] += 1
	print(verdict, " ", title)
	for line in details:
		print("     ", line)
