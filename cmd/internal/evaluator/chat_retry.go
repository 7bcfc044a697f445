package evaluator

import (
	"context"
	"fmt"
	"math/rand/v2"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"
)

// maxTries bounds how often one request is sent to a server that is busy or failing.
const maxTries = 4

// pacer spaces out the calls to one server.
type pacer struct {
	longest time.Duration // the longest wait
	now     func() time.Time
	sleep   func(context.Context, time.Duration) error

	mutex     sync.Mutex
	notBefore time.Time
}

func newPacer(longest time.Duration) *pacer {
	return &pacer{longest: longest, now: time.Now, sleep: sleep}
}

func sleep(ctx context.Context, wait time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(wait):
		return nil
	}
}

// pauseAll makes every job wait, since a rate limit is on the key and not on one request.
func (p *pacer) pauseAll(wait time.Duration) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if until := p.now().Add(wait); until.After(p.notBefore) {
		p.notBefore = until
	}
}

// await returns once the server may be called.
func (p *pacer) await(ctx context.Context) error {
	for {
		p.mutex.Lock()
		wait := p.notBefore.Sub(p.now())
		p.mutex.Unlock()
		switch {
		case wait <= 0:
			return nil
		case wait > p.longest:
			return fail(ServiceDown, "%s", tooLongToWait(wait))
		}
		if err := p.sleep(ctx, wait); err != nil {
			return err
		}
	}
}

// backOff waits up to 1, 2 and then 4 seconds. The random part keeps parallel jobs from returning together.
func (p *pacer) backOff(ctx context.Context, try int) error {
	wait := time.Second << (try - 1)
	return p.sleep(ctx, min(wait-rand.N(wait/4), p.longest))
}

func tooLongToWait(wait time.Duration) string {
	return fmt.Sprintf("the server asks for a wait of %s, which is longer than --timeout", wait.Round(time.Second))
}

const year = 365 * 24 * time.Hour

// waitInError finds Gemini's retryDelay, and a sentence such as "Please try again in 1m3.5s" or "retry after 20 seconds".
var waitInError = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)(?:retryDelay[\\":\s]+|(?:retry|try again) (?:in|after) )((?:[\d.]+ ?(?:ms|h|m|s))+)(?:ec|in|our|\b)`)
})

// askedWait is how long the server asks to be left alone, in a header or else in its error.
func (r *chatResponse) askedWait(now time.Time) (wait time.Duration, asked bool) {
	if wait, asked = retryAfter(r.header, now); asked {
		return wait, true
	}
	// The longest counts, as Gemini's retryDelay drops the fraction that its message has.
	for _, match := range waitInError().FindAllSubmatch(r.errorText(), -1) {
		if delay, err := time.ParseDuration(strings.ToLower(strings.ReplaceAll(string(match[1]), " ", ""))); err == nil {
			wait, asked = max(wait, min(delay, year), time.Second), true
		}
	}
	return wait, asked
}

// retryAfter reads the Retry-After header, which is a number of seconds or a date.
func retryAfter(header http.Header, now time.Time) (wait time.Duration, found bool) {
	value := strings.TrimSpace(header.Get("Retry-After"))
	if seconds, err := strconv.ParseFloat(value, 64); err == nil && seconds >= 0 {
		return time.Duration(min(seconds, year.Seconds()) * float64(time.Second)), true
	}
	until, err := http.ParseTime(value)
	if err != nil {
		return 0, false
	}
	// The date is by the server's clock, which may differ from ours.
	if sent, err := http.ParseTime(header.Get("Date")); err == nil {
		now = sent
	}
	return min(max(until.Sub(now), 0), year), true
}
