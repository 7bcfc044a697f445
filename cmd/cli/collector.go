package cli

import (
	"os"
	"runtime/debug"
)

// tuneCollector suits the garbage collector to a short run whose trees die young: with a live heap
// of a few megabytes, the default would collect dozens of times for one catalog.
func tuneCollector() {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(400)
	}
}
