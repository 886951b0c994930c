extends SceneTree
## Runs the tests in `suites/`. Start it with `cargo xtask test`.

const Run = preload("res://support/run.gd")


func _initialize():
	await process_frame
	quit(await Run.new().run("res://suites"))
