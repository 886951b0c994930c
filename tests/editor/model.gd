extends RefCounted
## Saves the mannequin as a glTF file with two clips, for the editor to import.

const PATH = "res://work/model.glb"


## `change` may edit the skeleton first. With a `style`, the model is one of the demo's figures.
static func save(parent, change = func(_skeleton): pass, style = null):
	var root = Node3D.new()
	var skeleton = Figure.new() if style else Mannequin.new()
	root.name = "Model"
	skeleton.name = "Skeleton3D"
	skeleton.set("style", style)
	skeleton.set("breathes", false)
	skeleton.set("color", Color(0.3, 0.27, 0.27))
	root.add_child(skeleton)
	parent.add_child(root)
	change.call(skeleton)
	skeleton.get_node("Body").skin = skeleton.create_skin_from_rest_transforms()
	root.add_child(_animator(Figure.ARM_DROOP if style else 0.0))
	for node in root.get_children() + skeleton.get_children():
		node.owner = root
	var document = GLTFDocument.new()
	var state = GLTFState.new()
	document.append_from_scene(root, state)
	DirAccess.make_dir_recursive_absolute(PATH.get_base_dir())
	document.write_to_filesystem(state, PATH)
	root.free()


## `Stand` has the arms down. `Twist` also turns the head, and bends an elbow sideways, farther
## than a person can.
static func _animator(droop):
	var library = AnimationLibrary.new()
	for name in ["Stand", "Twist"]:
		var clip = Animation.new()
		var turns = {
			"LeftUpperArm": [Vector3(0, 0, droop - 1.35), Vector3(0, -0.05, droop - 1.35)],
			"RightUpperArm": [Vector3(0, 0, 1.35 - droop), Vector3(0, 0.05, 1.35 - droop)],
			"LeftLowerArm": [Vector3(0, -0.2, 0), Vector3(0, -0.2, 0)],
			"RightLowerArm": [Vector3(0, 0.2, 0), Vector3(0, 0.2, 0)],
			"Head": [Vector3.ZERO, Vector3(0, 1.9 if name == "Twist" else 0.05, 0)],
		}
		if name == "Twist":
			turns.LeftLowerArm[1] = Vector3(0, -0.9, 0.8)
		clip.length = 2.0
		for bone in turns:
			var track = clip.add_track(Animation.TYPE_ROTATION_3D)
			clip.track_set_path(track, "Skeleton3D:" + bone)
			for time in 3:
				clip.track_insert_key(track, time, Quaternion.from_euler(turns[bone][time % 2]))
		library.add_animation(name, clip)
	var animator = AnimationPlayer.new()
	animator.name = "AnimationPlayer"
	animator.add_animation_library("", library)
	return animator
