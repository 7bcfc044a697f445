package cli

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"
)

const (
	leastHeap    = 42 << 20  // no garbage is collected in a smaller heap
	leastPercent = 75        // a little under the usual 100, as what grows in a long run is findings, which stay
	softLimit    = 416 << 20 // near it the collector runs more often, so that a run stays within 512 MiB
)

// tuneCollector suits the garbage collector to a run that keeps little of what it allocates.
// By default it would run every few megabytes, which is dozens of times for one catalog.
var tuneCollector = sync.OnceFunc(func() {
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	debug.SetMemoryLimit(softLimit)
	paceCollector(0)
})

// paceCollector sets when the next collection starts, and does so again after it.
func paceCollector(liveBytes uint64) {
	debug.SetGCPercent(growthPercent(liveBytes))
	runtime.AddCleanup(new([64]byte), func(struct{}) { paceCollector(liveHeap()) }, struct{}{})
}

// growthPercent is the GOGC with which a heap grows to at least [leastHeap].
func growthPercent(liveBytes uint64) int {
	const runtimeMinimum = 4 << 20 // Go's own least heap, which it also multiplies by GOGC
	percentOfLive := min(100*leastHeap/max(liveBytes, 1), 100+100*leastHeap/runtimeMinimum)
	return max(int(percentOfLive)-100, leastPercent)
}

func liveHeap() uint64 {
	sample := [1]metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(sample[:])
	return sample[0].Value.Uint64()
}
