package rules

import (
	"path/filepath"
	"strings"
	"sync"

	"github.com/flowvet/flowvet/rules/catalog"
)

// These keep a run within 512 MiB, however many files it has, as long as each is under 1 MiB.
const (
	maxWorkers   = 12
	parseBudget  = 96 << 20 // for the parsed files of all workers together
	batchGrowth  = 48 << 20 // what the process may allocate while one batch is being parsed
	bytesPerByte = 96       // of a parsed file, at worst; so one of 1 MiB takes the whole budget
)

// parseCost estimates the most memory that a file takes once it is parsed.
func parseCost(place catalog.Place, text string) int {
	if place.Kind == catalog.Script && filepath.Ext(place.Path) != ".mjs" {
		return min(len(text), parseBudget) // it is only searched
	}
	// Each spread can copy every key in the file.
	const bytesPerSpreadByte = 16
	perByte := int64(bytesPerByte + bytesPerSpreadByte*strings.Count(text, "..."))
	return int(min(perByte*int64(len(text)), parseBudget))
}

// budget shares [parseBudget] among a run's workers. Its zero value is ready.
type budget struct {
	queue sync.Mutex // held by the worker whose turn it is, so that a large file is not starved
	mutex sync.Mutex
	freed sync.Cond
	used  int
}

// acquire waits until there is room. Only a worker that holds nothing may call it.
func (b *budget) acquire(cost int) {
	b.queue.Lock()
	defer b.queue.Unlock()
	b.mutex.Lock()
	defer b.mutex.Unlock()
	b.freed.L = &b.mutex
	for b.used+cost > parseBudget {
		b.freed.Wait()
	}
	b.used += cost
}

func (b *budget) tryAcquire(cost int) bool {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if b.used+cost > parseBudget {
		return false
	}
	b.used += cost
	return true
}

func (b *budget) release(cost int) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	b.used -= cost
	b.freed.Signal()
}
