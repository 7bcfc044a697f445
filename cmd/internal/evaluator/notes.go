package evaluator

import (
	"fmt"
	"sync"
)

// notebook holds what an adapter has to tell the user, until the scheduler passes it to its Observer.
type notebook struct {
	mutex sync.Mutex
	notes []string
}

func (n *notebook) note(format string, args ...any) {
	n.mutex.Lock()
	defer n.mutex.Unlock()
	n.notes = append(n.notes, fmt.Sprintf(format, args...))
}

func (n *notebook) takeNotes() []string {
	n.mutex.Lock()
	defer n.mutex.Unlock()
	notes := n.notes
	n.notes = nil
	return notes
}

func (s Scheduler) passOnNotes() {
	if adapter, ok := s.Evaluator.(interface{ takeNotes() []string }); ok {
		for _, note := range adapter.takeNotes() {
			s.Observer.Warn(note)
		}
	}
}
