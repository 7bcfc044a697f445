package reuse

import (
	"runtime/metrics"
	"sync"
	"sync/atomic"

	"github.com/flowvet/flowvet/rules/source"
)

// treeBudget is the memory that shared trees may take. Past it, the oldest are dropped.
const treeBudget = 24 << 20

// treeCache holds parsed modules by their text, so an edited file never gets an old tree.
type treeCache struct {
	sync.Mutex
	byText map[string]*source.File
	queue  []sizedText // oldest first
	size   uint64
}

type sizedText struct {
	text string
	size uint64
}

var shared atomic.Pointer[treeCache]

// ShareTrees makes [Module] parse each text once, until stop is called. It is for a command that looks at
// the same files in many steps, each with a resolver of its own.
func ShareTrees() (stop func()) {
	shared.Store(&treeCache{byText: map[string]*source.File{}})
	return func() { shared.Store(nil) }
}

// SharesTrees reports whether [ShareTrees] is in effect.
func SharesTrees() bool { return shared.Load() != nil }

// Module parses a module. Others may have the same tree, so never change or recycle it, unless it is broken.
func Module(text string) *source.File {
	c := shared.Load()
	if c == nil {
		return source.Parse(source.Module, text)
	}
	c.Lock()
	defer c.Unlock()
	if file := c.byText[text]; file != nil {
		return file
	}
	before := Allocated()
	file := source.Parse(source.Module, text)
	if !file.Broken() {
		size := Allocated() - before + uint64(len(text))
		c.byText[text], c.queue, c.size = file, append(c.queue, sizedText{text, size}), c.size+size
	}
	for c.size > treeBudget {
		delete(c.byText, c.queue[0].text)
		c.queue, c.size = c.queue[1:], c.size-c.queue[0].size
	}
	return file
}

// Allocated is the number of bytes that the process has allocated so far. It shows what no estimate
// can: a few lines of constants may stand for megabytes.
func Allocated() uint64 {
	sample := [1]metrics.Sample{{Name: "/gc/heap/allocs:bytes"}}
	metrics.Read(sample[:])
	return sample[0].Value.Uint64()
}
