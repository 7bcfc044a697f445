package evaluator

import (
	"errors"
	"fmt"
)

// Cause is the kind of a Failure.
type Cause string

// The causes of a Failure.
const (
	Crashed     Cause = "crashed"
	TimedOut    Cause = "timed out"
	Flooded     Cause = "wrote too much output"
	Unread      Cause = "never read its input"
	Silent      Cause = "gave no reply"
	Truncated   Cause = "gave a truncated reply"
	Invalid     Cause = "gave an invalid reply"
	Blocked     Cause = "reported a blocker"
	Refused     Cause = "refused to answer"
	OutOfDate   Cause = "answered a request that is out of date"
	ServiceDown Cause = "reported an error"
)

// Failure says why an evaluator gave no usable answer. Its Detail may quote the evaluator, so it must be
// made safe before it is printed.
type Failure struct {
	Cause  Cause
	Detail string
}

func (f *Failure) Error() string {
	return fmt.Sprintf("the evaluator %s: %s", f.Cause, DefuseMarker(f.Detail))
}

func fail(cause Cause, format string, args ...any) *Failure {
	return &Failure{Cause: cause, Detail: fmt.Sprintf(format, args...)}
}

// IsFailure reports whether err is the evaluator's fault, and not flowvet's or the user's.
func IsFailure(err error) bool {
	_, ok := errors.AsType[*Failure](err)
	return ok
}

// ErrTooLargeToStore is the failure of a valid reply that an island cannot hold.
var ErrTooLargeToStore error = fail(Flooded, "its reply would make an entry that is too large to read again")
