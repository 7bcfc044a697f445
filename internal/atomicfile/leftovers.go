package atomicfile

import (
	"crypto/rand"
	"os"
	"path/filepath"
	"regexp"
	"sync"
)

var stagedName = regexp.MustCompile(`^\.flowvet-[A-Z2-7]{12}\.tmp$`)

func newStagedName() string { return ".flowvet-" + rand.Text()[:12] + ".tmp" }

// cleaned holds a *sync.Once for each folder that this process has written to or cleaned.
var cleaned sync.Map

// RemoveLeftovers removes the files that a killed writer has staged in dir. The first write to a folder does so
// too. It cannot tell them from those of a writer that is still at work, which then stages its file again.
func RemoveLeftovers(dir string) {
	once, _ := cleaned.LoadOrStore(filepath.Clean(dir), new(sync.Once))
	once.(*sync.Once).Do(func() {
		files, _ := os.ReadDir(dir) // no reader takes a leftover for content, so one may stay
		for _, file := range files {
			if file.Type().IsRegular() && stagedName.MatchString(file.Name()) {
				_ = os.Remove(filepath.Join(dir, file.Name()))
			}
		}
	})
}
