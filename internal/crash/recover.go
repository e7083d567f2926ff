package crash

import (
	"fmt"
	"log/slog"
	"runtime/debug"
)

// Recover, when deferred, turns a panic into an error, so that one faulty piece of work does not end the program.
func Recover(work string, err *error) {
	if cause := recover(); cause != nil {
		slog.Error("panic", "in", work, "cause", cause, "stack", string(debug.Stack()))
		*err = fmt.Errorf("%s failed inside Wick (%v); the log has the details", work, cause)
	}
}
