extends Logger
## Collects the errors and warnings that reach Godot's log.

var _lines = []
var _lock = Mutex.new()


func _log_error(_function, file, line, code, rationale, _notify, _type, _backtraces):
	_lock.lock()
	_lines.append("%s (%s:%d)" % [rationale if rationale else code, file.get_file(), line])
	_lock.unlock()


## Everything since the last call.
func take():
	_lock.lock()
	var lines = _lines
	_lines = []
	_lock.unlock()
	return lines
