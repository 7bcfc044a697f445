package cli

// ballast suits the garbage collector to a short run whose trees die young. With a live heap of a
// few megabytes it would collect dozens of times for one catalog. The ballast counts as live but is
// never touched, so it takes no memory, and unlike a higher GOGC it does not multiply a large heap.
var ballast []byte

func tuneCollector() {
	if ballast == nil {
		ballast = make([]byte, 16<<20)
	}
}
