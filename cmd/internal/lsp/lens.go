package lsp

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/flowvet/flowvet/cmd/internal/grade/workbench"
	"github.com/flowvet/flowvet/internal/lint/config"
	"github.com/flowvet/flowvet/internal/lint/report"
	"github.com/flowvet/flowvet/rules/catalog"
)

type codeLens struct {
	Range   textRange   `json:"range"`
	Command lensCommand `json:"command"`
}

// lensCommand names no command, so that editors show it as text.
type lensCommand struct {
	Title   string `json:"title"`
	Tooltip string `json:"tooltip,omitempty"` // from LSP 3.18
	Command string `json:"command"`
}

// selectionStatus is kept between requests, as editors ask for lenses after every edit.
type selectionStatus struct {
	lenses []codeLens // nil once outdated
	reads  []string
}

// codeLenses shows above a definition what the status command says of it, which goes by the saved files.
func (s *server) codeLenses(p documentParams) []codeLens {
	doc := s.document(p.TextDocument.URI)
	if doc == nil {
		return nil
	}
	if doc.status.lenses != nil {
		return doc.status.lenses
	}
	resolver := catalog.NewResolver(nil).Tracking()
	place := resolver.Locate(doc.path)
	if place.Kind != catalog.Definition || place.History {
		return nil
	}
	texts, err := s.readStatus(resolver, place)
	if err != nil {
		texts = []lensText{{title: "No status: " + err.Error()}}
	}
	for _, text := range texts {
		doc.status.lenses = append(doc.status.lenses, lensOf(text))
	}
	doc.status.reads = append(resolver.Reads(), doc.path)
	return doc.status.lenses
}

func (s *server) readStatus(resolver *catalog.Resolver, definition catalog.Place) ([]lensText, error) {
	// The config can move the island, so it must be among the reads.
	if _, err := config.Find(resolver, filepath.Dir(definition.Path), s.checker.known); err != nil {
		return nil, err
	}
	w, err := s.workbenchOf(definition)
	if err != nil {
		return nil, err
	}
	view := w.ViewOf(resolver)
	saved, err := view.Draft(definition.Root, definition.Selection)
	if err != nil {
		return nil, err
	}
	status, err := w.StatusIn(view, definition.Selection, s.terminalFor(w, definition))
	if err != nil {
		return nil, err
	}
	// The status may be that of the island's snapshot, but the lens stands above the members of the saved file.
	status.Summary, status.Members = saved.Rollup.Summary, nil
	for _, m := range saved.Members {
		status.Members = append(status.Members, workbench.MemberStatus{SchemaID: m.ID, Node: m.Node, Source: m.Path})
	}
	return lensTexts(status), nil
}

// terminalFor writes commands for the workspace folder, where an editor opens its terminal.
func (s *server) terminalFor(w workbench.Workspace, definition catalog.Place) workbench.Terminal {
	dir := definition.Root
	for above := range ancestors(definition.Path) {
		if _, ok := s.folders[above]; ok {
			dir = above
			break
		}
	}
	terminal := workbench.Terminal{Path: func(path string) string { return report.Relative(dir, path) }}
	found, err := workbench.Locate(workbench.Where{Dir: dir, Island: s.Island, Home: s.Home}, s.Checks)
	if err != nil || found.Island != w.Island {
		terminal.Flags = append(terminal.Flags, "--grading-data", terminal.Path(w.Island))
	}
	if w.Catalog != "" && (err != nil || found.Catalog != w.Catalog) {
		terminal.Flags = append(terminal.Flags, "--catalog", terminal.Path(w.Catalog))
	}
	return terminal
}

func lensOf(text lensText) codeLens {
	var details []string
	for _, line := range text.details {
		details = append(details, excerpt(line))
	}
	title := strings.ReplaceAll(excerpt(text.title), "$(", "$ (") // VS Code would draw $(name) as an icon
	return codeLens{Command: lensCommand{Title: title, Tooltip: strings.Join(details, "\n")}}
}

// outdateLenses drops the lenses that changes on disk affect, and has the editor ask for them again.
func (s *server) outdateLenses(seen changes) {
	outdated := false
	for _, doc := range s.documents {
		if doc.status.lenses != nil && slices.ContainsFunc(doc.status.reads, seen.affects) {
			doc.status.lenses, outdated = nil, true
		}
	}
	if outdated && s.client.Workspace.CodeLens.RefreshSupport {
		s.lensRefreshes++
		s.send(map[string]any{"id": fmt.Sprint("lenses-", s.lensRefreshes), "method": "workspace/codeLens/refresh"})
	}
}
