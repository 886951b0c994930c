extends SceneTree
## Quits with every kind of node at work, and with signals that are still due.


func _initialize():
	await process_frame
	for title in ["cloth", "rope", "breakables"]:
		root.add_child(load("res://demo/%s.tscn" % title).instantiate())
	var test = TestCase.new()
	root.add_child(test)
	var actors = [Actor.mannequin(test), Actor.mannequin(test)]
	actors[1].model.transform = Transform3D(Basis(Vector3.UP, PI), Vector3.BACK * 0.8)
	await test.ticks(10)
	actors[0].touch.finished.connect(_ignore)
	actors[0].touch.start("handshake", actors[1].ragdoll)
	for thing in root.find_children("*", "EmbraceBreakable", true, false):
		thing.shatter()
	await test.ticks(10)
	print("quitting")
	quit()


func _ignore(_touch, _outcome):
	pass
