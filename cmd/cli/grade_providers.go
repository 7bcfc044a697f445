package cli

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/flowvet/flowvet/internal/evaluator"
	"github.com/flowvet/flowvet/internal/grading"
	"github.com/flowvet/flowvet/internal/grading/console"
	"github.com/flowvet/flowvet/internal/grading/island"
	"github.com/flowvet/flowvet/internal/grading/provider"
	"github.com/flowvet/flowvet/internal/grading/workbench"
	"github.com/flowvet/flowvet/internal/suggest"
	"github.com/flowvet/flowvet/rules/catalog"
)

const providersFolder = "providers"

// inCatalog resolves a path. One that is not in the working folder, or that comes with --catalog, may be the catalog's.
func (a *app) inCatalog(places *placeFlags, arg string) string {
	path := a.absolute(arg)
	if _, err := os.Stat(path); err == nil && places.catalog == "" || !filepath.IsLocal(arg) {
		return path
	}
	if w, err := a.workspace(places, ""); err == nil && w.Catalog != "" {
		if _, err := os.Stat(filepath.Join(w.Catalog, arg)); err == nil {
			return filepath.Join(w.Catalog, arg)
		}
	}
	return path
}

// namesProviders tells a provider's file or folder from a selection. A selection's id wins over a folder of that name.
func (a *app) namesProviders(places *placeFlags, arg string) bool {
	r, path := catalog.NewResolver(nil), a.inCatalog(places, arg)
	if w, err := a.workspace(places, ""); err == nil && (island.HasSelection(r, w.Island, arg) || island.HasSelection(r, w.Catalog, arg)) {
		return false
	}
	place := r.Locate(filepath.Join(path, "file"))
	if _, err := os.Stat(path); err != nil && !strings.ContainsAny(arg, `/\`) {
		return arg == providersFolder || filepath.Ext(arg) == ".mjs"
	}
	return place.Selection == "" && (filepath.Base(path) == providersFolder || place.Namespace != "" || filepath.Ext(path) == ".mjs")
}

// providerArgs reads arguments that are a providers/ folder, a namespace's folder, or a schema's file.
func (a *app) providerArgs(places *placeFlags, args []string) (w workbench.Workspace, targets []provider.Target, err error) {
	r, root := catalog.NewResolver(nil), ""
	for _, arg := range args {
		path := a.inCatalog(places, arg)
		place := r.Locate(filepath.Join(path, "file"))
		_, missing := os.Stat(path)
		switch {
		case missing != nil && place.Namespace == filepath.Base(path):
			return w, nil, fmt.Errorf("there is no namespace at %s%s", path, suggest.Hint(place.Namespace, r.Namespaces(place.Root)))
		case missing != nil:
			return w, nil, fmt.Errorf("cannot grade: %w", missing)
		case place.Namespace != "":
			targets = append(targets, provider.Target{Namespace: place.Namespace})
			if path != place.OwnerDir() {
				targets[len(targets)-1].Within = path
			}
		case filepath.Base(path) == providersFolder:
			place.Root = filepath.Dir(path)
			for _, name := range r.Namespaces(place.Root) {
				targets = append(targets, provider.Target{Namespace: name})
			}
		default:
			return w, nil, fmt.Errorf("cannot grade %s: expected a schema in a catalog's providers/<namespace> folder, which gives it its place in the island", path)
		}
		if root != "" && root != place.Root {
			return w, nil, fmt.Errorf("cannot grade %s and %s in one run, as they are two catalogs", root, place.Root)
		}
		root = place.Root
	}
	if len(targets) == 0 {
		return w, nil, fmt.Errorf("there is no namespace in %s", filepath.Join(root, providersFolder))
	}
	if island.Holds(r, root) == (island.Contents{Island: true}) {
		w, err = a.workspace(&placeFlags{island: cmp.Or(places.island, root), catalog: places.catalog}, "")
	} else {
		w, err = a.workspace(&placeFlags{island: places.island, catalog: root}, root)
	}
	return w, targets, err
}

func (a *app) gradeTargets(ctx context.Context, g *gradeFlags, judge evaluator.Evaluator, args []string, result *gradeResult) error {
	if g.members || g.keepLock {
		return fmt.Errorf("--members and --keep-lock are for a selection, and %s is a provider's", args[0])
	}
	w, targets, err := a.providerArgs(g.places, args)
	if err != nil {
		return err
	}
	defer a.noteNewIsland(w.Island)()
	_, err = a.gradeProviders(ctx, g, provider.Options{Workspace: w, Targets: targets, Evaluator: judge}, result)
	return err
}

// gradeProviders runs the provider Areas, prints how they went, and adds their findings and failures to result.
func (a *app) gradeProviders(ctx context.Context, g *gradeFlags, o provider.Options, result *gradeResult) (*provider.Outcome, error) {
	o.Persona, o.Model, o.Jobs, o.Version, o.Force, o.DryRun = g.persona, g.model, g.jobs, versionString(), g.force, g.dryRun
	var err error
	if o.Keys, err = g.runner.keys(); err == nil && g.calls() && !g.dryRun {
		o.Runner, err = a.openRunner(g.runner)
	}
	if err != nil {
		return nil, err
	}
	screen := &console.Providers{Grade: a.gradeScreen(g), Terminal: isTerminal(a.stderr) && os.Getenv("TERM") != "dumb", Calls: g.calls(), SelectionFollows: g.members}
	screen.Live, o.Observer = a.stderr, screen
	screen.Files = g.emit != "" || g.consume != ""
	outcome, err := provider.Grade(ctx, o)
	screen.ClearStatus()
	if err != nil {
		return nil, err
	}
	screen.Conclude(outcome, a.shown(o.Workspace.Island))
	result.tasks = append(result.tasks, outcome.Tasks()...)
	result.stopped = result.stopped || outcome.Stopped()
	result.add(outcome.Findings(a.checks, g.output.format.value == "sarif"))
	return outcome, nil
}

// gradeMembers makes a selection's members stable, and reports whether the selection's turn has come.
func (a *app) gradeMembers(ctx context.Context, g *gradeFlags, judge evaluator.Evaluator, w workbench.Workspace, id, folder string, result *gradeResult) (bool, error) {
	o := provider.Options{Workspace: w, Evaluator: judge}
	s, err := w.Draft(id, folder, g.dryRun)
	if err != nil {
		return false, err
	}
	for _, m := range s.Members {
		o.Members = append(o.Members, m.ID)
	}
	outcome, err := a.gradeProviders(ctx, g, o, result)
	if err != nil {
		return false, err
	}
	g.persona, g.model = outcome.Persona, outcome.Model
	closed := slices.ContainsFunc(outcome.Schemas, func(s *provider.Schema) bool { return s.Status != grading.Stable })
	tasks := outcome.Tasks()
	switch {
	case closed && len(tasks.In(evaluator.Emitted)) > 0:
		return false, nil
	case closed && len(tasks.In(evaluator.Due)) > 0:
		a.gradeScreen(g).Foresee(s)
		return false, nil
	}
	fmt.Fprintln(a.gradeScreen(g).Out)
	return true, nil
}
