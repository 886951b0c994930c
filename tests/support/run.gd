extends RefCounted
## Runs every `test_*` method of every script in a folder.
##
## A test fails on a failed check, on making no check, on any error or warning in the log that it
## did not expect, and on leaving nodes behind.

const Log = preload("log.gd")

var _tree = Engine.get_main_loop()
var _options = {}
var _log = Log.new()
var _counts = {"ok  ": 0, "FAIL": 0, "skip": 0}


## Returns the exit code.
func run(folder):
	for argument in OS.get_cmdline_user_args():
		_options[argument.get_slice("=", 0)] = argument.substr(argument.find("=") + 1)
	OS.add_logger(_log)
	for file in DirAccess.get_files_at(folder):
		if file.ends_with(".gd") and _is_chosen(file.get_basename()):
			await _run_suite(folder, file)
	OS.remove_logger(_log)
	print("%d passed, %d failed, %d skipped" % _counts.values())
	return 1 if _counts["FAIL"] else 0


## `--only=` and `--except=` each list suites, with commas.
func _is_chosen(suite):
	var is_left_out = suite in _options.get("--except", "").split(",")
	return suite in _options.get("--only", suite).split(",") and not is_left_out


func _run_suite(folder, file):
	var suite = load(folder.path_join(file))
	# In the editor, only a tool script says that it can be instantiated.
	var is_loaded = suite and (suite.can_instantiate() or Engine.is_editor_hint())
	if not is_loaded or suite.get_script_method_list().is_empty():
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
	_tree.root.add_child(test)
	await test.call(method)
	var failures = test.finish()
	var notes = test.notes
	var skipped = test.skipped
	test.queue_free()
	await _tree.process_frame
	await _tree.process_frame

	failures.append_array(_log.take().map(func(line): return "unexpected in the log: " + line))
	var has_orphans = Performance.get_monitor(Performance.OBJECT_ORPHAN_NODE_COUNT) > orphans
	if has_orphans and not Engine.is_editor_hint():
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
