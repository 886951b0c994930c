extends SceneTree
## An hour of random play. Prints the fastest part and the memory after each ten minutes.

const Soak = preload("res://support/soak.gd")


func _initialize():
	await process_frame
	var soak = Soak.new()
	soak.random.seed = 2
	root.add_child(soak)
	print("| Minutes | Fastest part so far, m/s | Where | Resident memory, MB |\n|---|---|---|---|")
	for minutes in range(10, 61, 10):
		await soak.play(minutes * 60.0)
		print("| %d | %.1f | %s | %s |" % [minutes, soak.fastest, soak.fastest_in, _memory()])
	quit(0 if soak.fastest <= Soak.SPEED_LIMIT else 1)


## Godot's own count leaves out the library's memory, so this asks Linux.
func _memory():
	var status = FileAccess.open("/proc/self/status", FileAccess.READ)
	while status and not status.eof_reached():
		var line = status.get_line()
		if line.begins_with("VmRSS"):
			return "%.1f" % (line.to_int() / 1024.0)
	return "unknown"
