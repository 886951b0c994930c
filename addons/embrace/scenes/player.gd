extends XROrigin3D
## A ready player. It shows the game in the headset, if OpenXR has one.


func _ready() -> void:
	var openxr: XRInterface = XRServer.find_interface("OpenXR")
	if openxr and openxr.is_initialized():
		DisplayServer.window_set_vsync_mode(DisplayServer.VSYNC_DISABLED)
		get_viewport().use_xr = true
	elif not ProjectSettings.get_setting("xr/openxr/enabled"):
		print(
			"Embrace: for a headset, turn on XR > OpenXR and XR > Shaders in the project settings."
		)
