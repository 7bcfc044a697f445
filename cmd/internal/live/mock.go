package live

import (
	"context"
	"errors"
)

// dummyKey is the value of every key under a mock.
const dummyKey = "dummy-key"

// errOwnConnection leaves a schema out of a run on a mock.
var errOwnConnection = errors.New("its code or a library opens its own connections, which --mock cannot redirect")

// DummyKeys gives the keys that the schemas get under a mock.
func DummyKeys(schemas []*Schema) map[string]string {
	keys := map[string]string{}
	for _, s := range schemas {
		for _, name := range s.Keys {
			keys[name] = dummyKey
		}
	}
	return keys
}

// keysFor gives the values that a runner may get for a schema.
func (r *Runner) keysFor(s *Schema) map[string]string {
	if r.options.Mock != "" {
		return DummyKeys([]*Schema{s})
	}
	return r.options.Keys
}

// confirmMock asks with no calls first, since a runner that does not know the key would send them to the real hosts.
func (r *Runner) confirmMock(ctx context.Context, s *Schema) error {
	if r.options.Mock == "" || r.knowsMock {
		return nil
	}
	reply, err := r.ask(ctx, s, r.emptyRequest(s))
	if err == nil && reply.Mock != r.options.Mock {
		return errors.New(`it does not support --mock, as its reply does not repeat "mock", so it was given no call`)
	}
	return err
}
