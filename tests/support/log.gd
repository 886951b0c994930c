extends Logger
## Collects the errors and warnings that reach Godot's log.

## Jolt says this when frames come faster than its workers are given a core. It waits, and goes on.
const BUSY_MACHINE = "Jolt Physics job system exceeded the maximum number of jobs"

var _lines = []
var _lock = Mutex.new()


func _log_error(_function, file, line, code, rationale, _notify, _type, _backtraces):
	if BUSY_MACHINE in code or BUSY_MACHINE in rationale:
		return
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
