package live

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"
)

// DefaultTimeout is the time that one call may take, with its retries.
const DefaultTimeout = 30 * time.Second

// Options are what every runner needs.
type Options struct {
	Dir     string            // the working folder, absolute
	Keys    map[string]string // the values of the keys that the user named
	Timeout time.Duration     // for one call; zero means DefaultTimeout
	Delay   time.Duration     // between two calls to one host
	Mock    string            // if set, the address that takes every request, with dummy keys
}

// Runner makes the calls of plans. It is safe for concurrent use.
type Runner struct {
	// Caveat says why calls may fail on this machine, if a reason is known beforehand.
	Caveat string
	// Exchange hands over one request, and returns the output.
	Exchange func(ctx context.Context, plan *Plan, request []byte) ([]byte, error)

	knowsMock bool
	options   Options
	name      string
	ready     func(*Schema) error // may be nil
	secrets   *redactor
	hosts     sync.Map // a *host for each name
}

// Failure is the error of a runner that gave no valid reply for one schema. It holds no key.
type Failure struct{ Detail string }

func (f *Failure) Error() string { return "the runner failed: " + f.Detail }

// NewRunner makes a runner that still lacks its Exchange. [NewNode] and [NewCommand] give complete ones.
func NewRunner(name string, o Options) *Runner {
	o.Timeout = cmp.Or(o.Timeout, DefaultTimeout)
	secrets := newRedactor(o.Keys)
	return &Runner{options: o, name: secrets.redact(name), secrets: secrets}
}

// MissingKeys lists the keys that the schema declares and that are not among those given.
func (s *Schema) MissingKeys(given map[string]string) []string {
	return slices.DeleteFunc(slices.Clone(s.Keys), func(name string) bool { return given[name] != "" })
}

// KeyFlags gives the flags that pass some keys, as in "--key A --key B".
func KeyFlags(names []string) string { return "--key " + strings.Join(names, " --key ") }

// Ready fails if something that the runner needs for these schemas is not installed, and says how to
// install it. It runs nothing.
func (r *Runner) Ready(schemas []*Schema) error {
	if r.ready == nil {
		return nil
	}
	for _, s := range schemas {
		if err := r.ready(s); err != nil {
			return err
		}
	}
	return nil
}

// Run makes the plan's calls, once no other plan is calling one of its hosts. The error is a *[Failure],
// the context's error, or says why the schema was not run.
func (r *Runner) Run(ctx context.Context, plan *Plan) (*Evidence, error) {
	s := plan.Schema
	if s.Barred != "" {
		return nil, errors.New("the file is not run: " + s.Barred)
	}
	if missing := s.MissingKeys(r.keysFor(s)); len(missing) > 0 {
		return nil, errors.New("the file is not run without " + KeyFlags(missing))
	}
	hosts, err := r.reserve(ctx, s.hosts)
	if err != nil {
		return nil, err
	}
	defer hosts.release()
	// What was checked for writes must be what runs.
	if text, err := os.ReadFile(s.Path); err != nil {
		return nil, err
	} else if string(text) != s.Text {
		return nil, errors.New("the file is not run: it has changed since it was checked")
	}
	evidence, err := r.call(ctx, plan, hosts)
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case errors.Is(err, errOwnConnection):
		return nil, err
	case err != nil:
		const detailKept = 1500
		return nil, &Failure{Detail: oneLine(r.secrets.excerpt(err.Error(), detailKept))}
	}
	return evidence, nil
}

func (r *Runner) call(ctx context.Context, plan *Plan, hosts reservation) (*Evidence, error) {
	s := plan.Schema
	if err := r.confirmMock(ctx, s); err != nil {
		return nil, err
	}
	lists := s.declared.digests() // first, so that an edit during the calls counts as a later one
	var docs *Docs
	results := map[testID]result{}
	for _, request := range r.requests(plan) {
		if err := hosts.rest(ctx, r.options.Delay); err != nil {
			return nil, err
		}
		reply, err := r.ask(ctx, s, request)
		hosts.noteCall()
		if err != nil {
			return nil, err
		}
		if reply.Unmocked && r.options.Mock != "" {
			return nil, errOwnConnection
		}
		docs = reply.Docs
		maps.Copy(results, reply.byTest)
	}
	evidence := &Evidence{Runner: r.name, Lists: lists, Tools: judgeTools(plan, results, r.secrets)}
	evidence.transcripts = transcribe(plan.Calls, results, r.secrets)
	if s.Docs != "" && r.options.Mock == "" {
		docs = cmp.Or(docs, &Docs{})
		evidence.Docs = &Docs{HTTP: docs.HTTP, Text: r.secrets.excerpt(docs.Text, docsKept)}
	}
	return evidence, nil
}

// requests gives one request for the whole plan. Under a delay there is one for each call and a last one for
// the docs link, so that flowvet does the waiting, whatever the runner.
func (r *Runner) requests(plan *Plan) []Request {
	s := plan.Schema
	empty := r.emptyRequest(s)
	last := empty
	if r.options.Mock == "" {
		last.Docs = s.Docs
	}
	if r.options.Delay == 0 {
		last.Calls = append(last.Calls, plan.Calls...)
		return []Request{last}
	}
	var requests []Request
	for _, call := range plan.Calls {
		single := empty
		single.Calls = []Call{call}
		requests = append(requests, single)
	}
	if last.Docs != "" {
		requests = append(requests, last)
	}
	return requests
}

func (r *Runner) emptyRequest(s *Schema) Request {
	return Request{Protocol: Protocol, File: r.fileName(s.Path), Keys: append([]string{}, s.Keys...), Calls: []Call{}, Mock: r.options.Mock}
}

// ask starts the runner once.
func (r *Runner) ask(ctx context.Context, s *Schema, request Request) (*reply, error) {
	text, err := json.Marshal(request)
	if err != nil {
		return nil, fmt.Errorf("cannot write the request: %w", err)
	}
	output, err := r.Exchange(ctx, &Plan{Schema: s, Calls: request.Calls}, append(text, '\n'))
	if err != nil {
		return nil, err
	}
	return parseReply(output, request.Calls)
}

// fileName is relative where it can be, so that it also holds in a container that mounts the working folder.
func (r *Runner) fileName(path string) string {
	if relative, err := filepath.Rel(r.options.Dir, path); err == nil && filepath.IsLocal(relative) {
		path = relative
	}
	return filepath.ToSlash(path)
}
