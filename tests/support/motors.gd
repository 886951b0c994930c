class_name Motors
extends XRInterfaceExtension
## An XR interface that keeps the last vibration of each controller.

var amplitudes = {}


## It is the primary interface until `test` ends.
func _init(test):
	XRServer.add_interface(self)
	XRServer.primary_interface = self
	test.tree_exiting.connect(_remove)


func _remove():
	XRServer.primary_interface = null
	XRServer.remove_interface(self)


func _get_name():
	return &"Motors"


func _trigger_haptic_pulse(_action, tracker, _frequency, amplitude, _duration, _delay):
	amplitudes[tracker] = amplitude
