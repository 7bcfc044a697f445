package cli

import (
	"os"
	"runtime"
	"runtime/debug"
	"sync"
)

const (
	firstCollection = 42 << 20 // what a check may allocate before garbage is collected at all
	laterPercent    = 75
	softLimit       = 416 << 20 // near it the collector runs more often, so that a run stays within 512 MiB
)

// tuneCollector suits the garbage collector to a short run. By default it would start at 4 MiB and
// run a dozen times for one catalog. After its first run it runs a little more often than usual, as what
// grows from then on is findings, which stay.
var tuneCollector = sync.OnceFunc(func() {
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	debug.SetMemoryLimit(softLimit)
	const startsAt = 4 << 20 // at the usual 100 percent
	debug.SetGCPercent(100 * firstCollection / startsAt)
	runtime.AddCleanup(new([64]byte), func(percent int) { debug.SetGCPercent(percent) }, laterPercent)
})
