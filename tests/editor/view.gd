extends "controls.gd"
## The editor's 3D view: its scene, its camera, and what it shows.


func scene():
	return EditorInterface.get_edited_scene_root()


func find(type):
	var found = scene().find_children("*", type, true, false)
	return found[0] if found else null


## Where a bone is drawn, with the modifiers applied.
func drawn(bone, skeleton = find("Skeleton3D")):
	var places = []
	var note_place = func():
		var pose = skeleton.get_bone_global_pose(skeleton.find_bone(bone))
		places.append(skeleton.global_transform * pose)
	skeleton.skeleton_updated.connect(note_place)
	await until(func(): return not places.is_empty(), 2.0)
	skeleton.skeleton_updated.disconnect(note_place)
	if places.is_empty():
		note_place.call()
	return places[-1]


func camera():
	return EditorInterface.get_editor_viewport_3d().get_camera_3d()


func look_from(place, target = Vector3(0, 1, 0)):
	camera().look_at_from_position(place, target)
	await frames(6)


## Where a point of the scene is in the window.
func seen(point):
	var viewport = EditorInterface.get_editor_viewport_3d()
	return (
		viewport.get_parent().global_position + viewport.get_camera_3d().unproject_position(point)
	)


## The share of the 3D view's pixels that differ from an earlier `picture`.
func difference(before):
	var after = await picture()
	var count = 0
	for y in range(0, after.get_height(), 2):
		for x in range(0, after.get_width(), 2):
			count += int(after.get_pixel(x, y) != before.get_pixel(x, y))
	return 4.0 * count / (after.get_width() * after.get_height())


func picture():
	await frames()
	RenderingServer.force_draw()
	return EditorInterface.get_editor_viewport_3d().get_texture().get_image()
