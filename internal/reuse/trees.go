package reuse

import (
	"runtime/metrics"
	"sync"

	"github.com/flowvet/flowvet/rules/source"
)

// treeBudget is the memory that shared trees may take. Past it, the oldest are dropped.
const treeBudget = 64 << 20

// trees holds parsed modules by their text, so an edited file never gets an old tree.
var trees struct {
	sync.Mutex
	users  int
	byText map[string]*source.File
	queue  []sizedTree // oldest first
	size   uint64
}

type sizedTree struct {
	text string
	size uint64
}

// ShareTrees makes [Module] parse each text once, until stop is called. It is for a command that looks at
// the same files in many steps, each with a resolver of its own.
func ShareTrees() (stop func()) {
	trees.Lock()
	defer trees.Unlock()
	if trees.users == 0 {
		trees.byText = map[string]*source.File{}
	}
	trees.users++
	return func() {
		trees.Lock()
		defer trees.Unlock()
		trees.users--
		if trees.users == 0 {
			trees.byText, trees.queue, trees.size = nil, nil, 0
		}
	}
}

// SharesTrees reports whether [ShareTrees] is in effect.
func SharesTrees() bool {
	trees.Lock()
	defer trees.Unlock()
	return trees.users > 0
}

// Module parses a module. Others may have the same tree, so never change or recycle it, unless it is broken.
func Module(text string) *source.File {
	trees.Lock()
	file := trees.byText[text]
	trees.Unlock()
	if file != nil {
		return file
	}
	before := Allocated()
	file = source.Parse(source.Module, text)
	size := Allocated() - before + uint64(len(text))

	trees.Lock()
	defer trees.Unlock()
	if trees.users == 0 || file.Broken() {
		return file
	}
	trees.byText[text] = file
	trees.queue = append(trees.queue, sizedTree{text, size})
	trees.size += size
	for trees.size > treeBudget {
		oldest := trees.queue[0]
		delete(trees.byText, oldest.text)
		trees.queue, trees.size = trees.queue[1:], trees.size-oldest.size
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
