package cli

import (
	"os"
	"runtime"
	"runtime/debug"
	"sync"
)

// firstCollection is how much a check may allocate before garbage is collected at all.
const firstCollection = 36 << 20

// tuneCollector suits the garbage collector to a short run. By default it would start at 4 MiB and
// run a dozen times for one catalog. After its first run it has its usual pace again, so a large
// heap is not multiplied.
var tuneCollector = sync.OnceFunc(func() {
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	const startsAt = 4 << 20 // at the usual 100 percent
	usual := debug.SetGCPercent(-1)
	useHugePages(firstCollection)
	debug.SetGCPercent(100 * firstCollection / startsAt)
	runtime.AddCleanup(new([64]byte), func(percent int) { debug.SetGCPercent(percent) }, usual)
})
