package lsp

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/flowvet/flowvet/internal/lint/fix"
	"github.com/flowvet/flowvet/rules"
	"github.com/flowvet/flowvet/rules/catalog"
	"github.com/flowvet/flowvet/rules/source"
)

const (
	kindQuickFix = "quickfix"
	kindFixAll   = "source.fixAll.flowvet"

	// reasonPrompt stands where the author is to write, as a comment without a reason suppresses nothing.
	reasonPrompt = "state the reason here"
)

// actionList gathers the actions for one document.
type actionList struct {
	*editorState
	doc       *document
	versioned bool
	actions   []codeAction
}

func (s *server) codeActions(p codeActionParams) []codeAction {
	doc := s.document(p.TextDocument.URI)
	if doc == nil || s.client.TextDocument.CodeAction.Literals == nil {
		return nil
	}
	findings := s.findingsOf(doc)
	if len(findings) == 0 {
		return nil
	}
	list := actionList{editorState: s.editorState(), doc: doc, versioned: s.client.Workspace.WorkspaceEdit.DocumentChanges}
	if asksFor(p.Context.Only, kindQuickFix) {
		here := findingsAt(findings, list.mapper(doc.path).span(p.Range))
		list.addFixes(here)
		list.addSuppressions(here)
	}
	// Editors ask at every move of the cursor, and then show no action on the whole file.
	wanted := asksFor(p.Context.Only, kindFixAll) && (len(p.Context.Only) > 0 || p.Context.TriggerKind != triggeredByCursor)
	if wanted && slices.ContainsFunc(findings, func(f rules.Finding) bool { return len(f.Fixes) > 0 }) {
		if err := list.addFixAll(s.checker); err != nil {
			s.tell("flowvet: " + err.Error())
		}
	}
	return list.actions
}

func asksFor(only []string, kind string) bool {
	return len(only) == 0 || slices.ContainsFunc(only, func(asked string) bool {
		return asked == "" || strings.HasPrefix(kind+".", asked+".")
	})
}

func findingsAt(findings []rules.Finding, at source.Span) (here []*rules.Finding) {
	for i := range findings {
		if f := &findings[i]; f.Start.Offset <= at.End && at.Start <= f.End.Offset {
			here = append(here, f)
		}
	}
	return here
}

func (l *actionList) add(action codeAction, edits ...udiff.Edit) {
	var converted []textEdit
	for _, edit := range edits {
		converted = append(converted, textEdit{l.mapper(l.doc.path).textRange(edit.Start, edit.End), edit.New})
	}
	if l.versioned {
		action.Edit.DocumentChanges = []documentEdit{{documentID{l.doc.uri, l.doc.version}, converted}}
	} else {
		action.Edit.Changes = map[string][]textEdit{l.doc.uri: converted}
	}
	l.actions = append(l.actions, action)
}

func (l *actionList) quickFix(f *rules.Finding, title string) codeAction {
	return codeAction{Title: f.Rule.Code + ": " + title, Kind: kindQuickFix, Diagnostics: []diagnostic{l.diagnostic(f)}}
}

func (l *actionList) addFixes(findings []*rules.Finding) {
	for _, f := range findings {
		for i, offered := range slices.Concat(f.Fixes, f.UnsafeFixes) {
			var edits []udiff.Edit
			for _, edit := range offered.Edits {
				edits = append(edits, udiff.Edit{Start: edit.Start.Offset, End: edit.End.Offset, New: edit.Text})
			}
			action := l.quickFix(f, offered.Title)
			// An editor's "auto fix" applies the preferred action without showing it.
			action.IsPreferred = i == 0 && len(f.Fixes) > 0
			if len(edits) > 0 {
				l.add(action, edits...)
			}
		}
	}
}

// addFixAll edits whole lines, and only those that change, which keeps the cursor and marks in place.
func (l *actionList) addFixAll(c *checker) error {
	o := c.settle(l.editorState, []string{l.doc.path}).Options
	change, err := fix.File(o, l.doc.path)
	if err != nil { // as in the check, which has said so if the baseline is at fault
		o.NoBaseline = true
		change, err = fix.File(o, l.doc.path)
	}
	if err != nil || change.After == change.Before {
		return err
	}
	before, after := strings.TrimPrefix(change.Before, bom), strings.TrimPrefix(change.After, bom)
	edits := udiff.Lines(before, after)
	for i := range edits {
		edits[i].Start += len(change.Before) - len(before)
		edits[i].End += len(change.Before) - len(before)
	}
	l.add(codeAction{Title: "Apply all of flowvet's fixes", Kind: kindFixAll}, edits...)
	return nil
}

func (l *actionList) addSuppressions(findings []*rules.Finding) {
	const mostFindings = 10 // each costs a parse, and a selection may cover thousands
	if len(findings) == 0 || filepath.Ext(l.doc.path) != ".mjs" {
		return
	}
	place, file := catalog.NewResolver(l.overlay).Parse(l.doc.path)
	if place.History || place.Kind == catalog.Script || file.Broken() {
		return
	}
	top := 1
	if strings.HasPrefix(strings.TrimPrefix(file.Text, bom), "#!") {
		top = 2
	}
	type target struct {
		rule *rules.Rule
		line int // 0 for the file
	}
	offered := map[target]bool{}
	for _, f := range findings[:min(len(findings), mostFindings)] {
		if slices.Contains(rules.Suppressions.Rules, f.Rule) {
			continue
		}
		// A comment that stands alone covers the next line of code, never another comment.
		inComment := slices.ContainsFunc(file.Comments, func(c source.Span) bool { return c.Start <= f.Start.Offset && f.Start.Offset < c.End })
		if !offered[target{f.Rule, f.Start.Line}] && !inComment {
			l.addComment(f, "suppress on this line", f.Start.Line, "flowvet-ignore")
		}
		if !offered[target{f.Rule, 0}] {
			l.addComment(f, "suppress in this file", top, "flowvet-ignore-file")
		}
		offered[target{f.Rule, f.Start.Line}], offered[target{f.Rule, 0}] = true, true
	}
}

// addComment offers a comment above a line, unless there it would be part of a string.
func (l *actionList) addComment(f *rules.Finding, title string, above int, directive string) {
	m := l.mapper(l.doc.path)
	line := m.lines.Line(min(above, m.lines.Count()))
	code := m.text[line.Start:line.End]
	indent := code[:len(code)-len(strings.TrimLeft(code, " \t"))]
	comment := indent + "// " + directive + " " + f.Rule.Code + ": " + reasonPrompt + m.lineBreak()
	after := source.Parse(source.Module, m.text[:line.Start]+comment+m.text[line.Start:])
	if slices.ContainsFunc(after.Comments, func(c source.Span) bool { return c.Start == line.Start+len(indent) }) {
		l.add(l.quickFix(f, title), udiff.Edit{Start: line.Start, End: line.Start, New: comment})
	}
}
