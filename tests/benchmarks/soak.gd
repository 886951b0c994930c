extends "timing.gd"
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
		print("| %d | %.1f | %s | %.1f |" % [minutes, soak.fastest, soak.fastest_in, memory()])
	quit(0 if soak.fastest <= Soak.SPEED_LIMIT else 1)
