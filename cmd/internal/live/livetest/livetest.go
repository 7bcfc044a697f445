// Package livetest gives tests a runner that starts no process.
package livetest

import (
	"context"

	"github.com/flowvet/flowvet/cmd/internal/live"
)

// Runner makes a runner of a function from request to reply.
func Runner(name string, respond func(request []byte) []byte, o live.Options) *live.Runner {
	r := live.NewRunner(name, o)
	r.Exchange = func(_ context.Context, _ *live.Plan, request []byte) ([]byte, error) { return respond(request), nil }
	return r
}
