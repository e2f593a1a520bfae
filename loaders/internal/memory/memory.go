// Package memory refuses work that would pass a cap on the process's memory. Go cannot recover from running out, so
// each step of loading says beforehand what it will take.
package memory

import (
	"fmt"
	"math"
	"runtime/debug"
)

// small is what any process is taken to have left, so that most levels need no look at the caps.
const small = 32 << 20

// left is replaced in tests.
var left = systemLeft

// Check fails if the process is capped, and cannot take that many more bytes.
func Check(bytes int64, what string) error {
	if bytes <= small {
		return nil
	}
	if free, _ := left(); bytes <= free {
		return nil
	}
	debug.FreeOSMemory()
	if free, limit := left(); bytes > free {
		return fmt.Errorf("%s would take about %d MB, and the memory limit of %d MB leaves %d MB; raise the limit, or export a part of the level",
			what, bytes/1e6, limit/1e6, max(0, free)/1e6)
	}
	return nil
}

const uncapped = math.MaxInt64
