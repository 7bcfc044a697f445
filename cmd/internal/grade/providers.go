package grade

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/flowvet/flowvet/cmd/internal/evaluator"
	"github.com/flowvet/flowvet/cmd/internal/grade/review"
	"github.com/flowvet/flowvet/cmd/internal/live"
	"github.com/flowvet/flowvet/internal/grading"
	"github.com/flowvet/flowvet/internal/island"
	"github.com/flowvet/flowvet/internal/lint"
	"github.com/flowvet/flowvet/internal/paths"
	"github.com/flowvet/flowvet/rules"
)

// gradeProviders is the stage of the targets, or else of the members of a selection. Each schema has three
// steps, each waiting for the one before: its eligibility review, its live tests, and its grading. One more
// step grades the rest of a namespace.
func (o *Options) gradeProviders(ctx context.Context, membersOf *island.Selection) (*Outcome, error) {
	r, err := o.newRun(providersRound, &Outcome{MembersOf: membersOf})
	if err != nil {
		return nil, err
	}
	if err := r.restoreTargets(); err != nil {
		return nil, err
	}
	r.view, r.persona = o.Workspace.View(), *cmp.Or(r.chosen, &grading.ProviderPersona)
	if err := r.planProviders(); err != nil {
		return nil, err
	}
	if err := r.schedule(ctx, r.reindexProviders); err != nil {
		return r.outcome, err
	}
	r.Observer.Finished(r.outcome)
	return r.outcome, nil
}

// planProviders snapshots and checks the schemas, and lists the steps.
func (r *run) planProviders() error {
	groups, err := r.choose()
	if err != nil {
		return err
	}
	var readable []*Schema
	for _, s := range r.outcome.Schemas {
		if s.Err != nil {
			return s.Err
		}
		if r.read(s) {
			readable = append(readable, s)
		}
	}
	const batchSize = 64 // few enough that their trees stay shared from the first step to the last
	for batch := range slices.Chunk(readable, batchSize) {
		if err := r.gather(batch); err != nil {
			return err
		}
	}
	for _, group := range groups {
		for _, s := range group.schemas {
			if err := r.planSchema(s); err != nil {
				return err
			}
		}
		if group.Namespace != nil {
			r.planNamespace(group)
		}
	}
	return r.checkRunner()
}

// checkRunner finds a missing runtime before any request is paid for.
func (r *run) checkRunner() error {
	if r.Runner == nil {
		return nil
	}
	var untested []*live.Schema
	for _, s := range r.outcome.Schemas {
		if s.grading != nil && !s.Stop.Stopped() && !r.testsAreCurrent(s) {
			untested = append(untested, s.tests)
		}
	}
	return r.Runner.Ready(untested)
}

// choose finds the schemas. A selection's members form one group, which has no namespace to grade.
func (r *run) choose() ([]*Namespace, error) {
	if r.Targets == nil {
		for _, m := range r.outcome.MembersOf.Members {
			r.outcome.Schemas = append(r.outcome.Schemas, &Schema{MemberState: r.view.MemberOf(r.outcome.MembersOf, m.ID)})
		}
		return []*Namespace{{schemas: r.outcome.Schemas}}, nil
	}
	byName, chosen := map[string]*Namespace{}, map[string]bool{}
	for _, target := range r.Targets {
		n := byName[target.Namespace]
		if n == nil {
			n = &Namespace{Namespace: r.view.Namespace(target.Namespace)}
			byName[n.Name] = n
			r.warnOfDuplicateIDs(n.Name)
		}
		found := false
		for _, m := range n.Schemas {
			if target.Within != "" && !paths.Within(target.Within, m.Path) {
				continue
			}
			found = true
			if len(n.schemas) == 0 {
				r.outcome.Namespaces = append(r.outcome.Namespaces, n)
			}
			if !chosen[m.ID] {
				chosen[m.ID] = true
				s := &Schema{MemberState: m}
				n.schemas, r.outcome.Schemas = append(n.schemas, s), append(r.outcome.Schemas, s)
			}
		}
		if !found && target.Within != "" {
			return nil, fmt.Errorf("there is no schema to grade at %s", target.Within)
		}
	}
	if len(chosen) == 0 {
		return nil, fmt.Errorf("there is no schema to grade in %s", r.Workspace.Places())
	}
	return r.outcome.Namespaces, nil
}

// warnOfDuplicateIDs names the files that have another's id, since the island has one folder for each id.
func (r *run) warnOfDuplicateIDs(namespace string) {
	if !r.view.Resolver.HasProviders(r.view.Catalog) {
		return
	}
	for _, m := range r.view.Resolver.Members(r.view.Catalog, namespace) {
		if first, ok := r.view.Resolver.Member(r.view.Catalog, m.ID); ok && first.Path != m.Path {
			r.Observer.Warn(fmt.Sprintf("%s is left out, as %s has the same id; rename one of them", m.Path, first.Path))
		}
	}
}

// defaultVersion stands in an entry on a schema whose own version an entry cannot hold.
const defaultVersion = "flowmcp/4.0.0"

var formatVersion = regexp.MustCompile(`^4\.\d+\.\d+$`)

// read reports whether there is a text to grade, and a need to.
func (r *run) read(s *Schema) bool {
	if r.Targets == nil && s.Status == grading.Stable && !s.gradedByFlowvet() && !r.forces(stepName(grading.ToolsAggregateSchema, s.ID)) {
		if r.view.EditedSinceGraded(s.MemberState) {
			s.Notes = []string{"its file has changed since another tool graded it, and --force grades it anew"}
		} else if r.Retest {
			s.Notes = []string{"it is not retested, as another tool graded it; --force grades it anew"}
		}
		return false // another tool has made the member stable
	}
	if s.Path == "" {
		s.Stop = Stop{Unusable, cmp.Or(s.Detail, "its schema is in neither the catalog nor the island")}
		return false
	}
	var err error
	if s.text, err = r.view.Resolver.Read(s.Path); err != nil {
		s.Stop = Stop{Unusable, "its file cannot be read: " + paths.Cause(err).Error()}
		return false
	}
	if name := r.keyIn(s.text); name != "" {
		s.Stop = Stop{Unusable, "its file contains the value of " + name + ", which would be sent to the evaluator; remove it"}
		return false
	}
	if !grading.IsDigestOf(s.Digest, s.text) {
		s.Digest = grading.FileDigest(s.text)
	}
	s.eligibility = &Step{Kind: Eligibility, Task: evaluator.Task{Name: stepName(evaluator.EligibilityArea, s.ID)}}
	s.testing = &Step{Kind: LiveTests, Task: evaluator.Task{Name: stepName("live-tests", s.ID)}}
	s.grading = &Step{Kind: Grading, Task: evaluator.Task{Name: stepName(grading.ToolsAggregateSchema, s.ID)}}
	return true
}

// keyIn names a key whose value is in the text. A short one may be a public word, such as DEMO_KEY.
func (r *run) keyIn(text string) string {
	const shortestSecret = 12
	for _, name := range slices.Sorted(maps.Keys(r.Keys)) {
		if value := r.Keys[name]; len(value) >= shortestSecret && strings.Contains(text, value) {
			return name
		}
	}
	return ""
}

func stepName(area grading.Area, subject string) string {
	return string(area) + "/" + evaluator.DefuseMarker(subject)
}

// gather reads the tests and writes the eligibility requests, and takes the snapshots.
func (r *run) gather(schemas []*Schema) error {
	texts := map[string]string{}
	var files []string
	var sources []island.Source
	for _, s := range schemas {
		file := &rules.File{Resolver: r.view.Resolver}
		file.Place, file.File = file.Resolver.OpenText(file.Resolver.Locate(s.Path), s.text, nil)
		var err error
		if s.review, err = review.Prepare(r.Workspace.Checks, file, r.Model); err != nil {
			return err
		}
		s.facts, texts[s.Path] = readFacts(file.File), s.text
		s.version = defaultVersion
		if version := file.Exports.Get("main").Get("version").Text(); formatVersion.MatchString(version) {
			s.version = "flowmcp/" + version
		}
		files, sources = append(files, s.Path), append(sources, island.SchemaSource(s.Unit().Namespace, s.Unit().Schema, file.File))
	}
	tested, err := live.Gather(lint.Options{Checks: r.Workspace.Checks, Paths: files, Overlay: texts})
	if err != nil {
		return err
	}
	byRealPath := map[string]*live.Schema{} // a lint run resolves links
	for _, tests := range tested {
		byRealPath[paths.Real(tests.Path)] = tests
	}
	for _, s := range schemas {
		s.tests = byRealPath[paths.Real(s.Path)]
	}
	if r.DryRun {
		return nil
	}
	return r.Workspace.Snapshot(sources)
}

// reindexProviders rebuilds each index once, and takes the final statuses from that.
func (r *run) reindexProviders() error {
	var names []string
	for _, s := range r.outcome.Schemas {
		names = append(names, s.Unit().Namespace)
	}
	slices.Sort(names)
	rebuilt, err := r.Workspace.IndexNamespaces(slices.Compact(names))
	members := map[string]island.MemberState{}
	for _, n := range rebuilt {
		for _, m := range n.Schemas {
			members[m.ID] = m
		}
	}
	for _, s := range r.outcome.Schemas {
		if m, found := members[s.ID]; found && s.grading != nil {
			s.Node = m.Node
			if m.Digest != s.Digest {
				s.Stop = Stop{Edited, "its file changed during the run, so grade it again"}
			}
		}
	}
	for _, n := range r.outcome.Namespaces {
		if today := rebuilt[n.Name]; today != nil {
			if !slices.EqualFunc(n.Parts(), today.Parts(), func(a, b *island.NamespacePart) bool { return a.Digest == b.Digest }) {
				r.outcome.Changed = append(r.outcome.Changed, n.Name)
			}
			n.Namespace = today
		}
	}
	return err
}
