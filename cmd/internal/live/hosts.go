package live

import (
	"context"
	"time"
)

// host is one of the hosts that schemas name.
type host struct {
	busy     chan struct{} // full while a plan is calling it
	lastCall time.Time     // when that ended; only the plan that holds the host may touch it
}

// reservation is the hosts that one plan holds.
type reservation []*host

// reserve waits for each host in turn. They are sorted, so two plans never wait for each other.
func (r *Runner) reserve(ctx context.Context, names []string) (reservation, error) {
	var held reservation
	for _, name := range names {
		stored, _ := r.hosts.LoadOrStore(name, &host{busy: make(chan struct{}, 1)})
		next := stored.(*host)
		select {
		case next.busy <- struct{}{}:
			held = append(held, next)
		case <-ctx.Done():
			held.release()
			return nil, ctx.Err()
		}
	}
	return held, nil
}

func (held reservation) release() {
	for _, h := range held {
		<-h.busy
	}
}

// rest waits until none of the hosts has been called for that long.
func (held reservation) rest(ctx context.Context, delay time.Duration) error {
	for _, h := range held {
		select {
		case <-time.After(time.Until(h.lastCall.Add(delay))):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return nil
}

func (held reservation) noteCall() {
	for _, h := range held {
		h.lastCall = time.Now()
	}
}
