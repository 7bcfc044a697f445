package rules

import (
	"fmt"
	"go/token"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/flowvet/flowvet/rules/source"
)

// report turns a diagnostic into a finding. It panics on one that it cannot place, which
// [filePass.call] records as the analyzer's failure.
func (p *filePass) report(d analysis.Diagnostic) {
	f := p.add(p.ruleOf(d.Category), p.ownSpan(d.Pos, d.End), d.Message)
	if f == nil {
		return
	}
	for _, related := range d.Related {
		path, at := p.resolve(related.Pos, related.End)
		f.Related = append(f.Related, Related{Location: p.locate(path, at), Message: p.locator().secrets.Hide(related.Message)})
	}
	if p.file.History {
		return
	}
	for _, suggested := range d.SuggestedFixes {
		list := &f.Fixes
		if title, isUnsafe := strings.CutPrefix(suggested.Message, unsafeMark); isUnsafe {
			list, suggested.Message = &f.UnsafeFixes, title
		}
		if fix, ok := p.fix(suggested); ok {
			*list = append(*list, fix)
		}
	}
}

// fix places a fix. There is none if it would have to repeat a token, as outputs show its text.
func (p *filePass) fix(suggested analysis.SuggestedFix) (_ Fix, ok bool) {
	in := p.locator()
	fix := Fix{Title: in.secrets.Hide(suggested.Message)}
	for _, edit := range suggested.TextEdits {
		place, text := in.locate(p.ownSpan(edit.Pos, edit.End)), string(edit.NewText)
		if in.secrets.Hide(text) != text {
			return Fix{}, false
		}
		fix.Edits = append(fix.Edits, Edit{Start: place.Start, End: place.End, Text: text})
	}
	return fix, true
}

func (p *filePass) resolve(start, end token.Pos) (path string, at source.Span) {
	in := p.file.fset.File(start)
	if in == nil {
		return p.file.Path, source.Span{}
	}
	return in.Name(), source.Span{Start: in.Offset(start), End: in.Offset(max(start, end))}
}

// ownSpan resolves a range that has to be in the file under check.
func (p *filePass) ownSpan(start, end token.Pos) source.Span {
	path, at := p.resolve(start, end)
	if path != p.file.Path && filepath.IsAbs(path) {
		panic(fmt.Sprintf("a finding and its fixes must be in the file under check, not in %s; use Related for another file", path))
	}
	return at
}

var codePattern = regexp.MustCompile(`^[A-Z]+\d{3}$`)

// ruleOf finds the rule that a diagnostic's category stands for. pass.Reportf sets no category, and
// go/analysis allows any word, so without a code it is the one rule of the analyzer's check.
func (p *filePass) ruleOf(category string) *Rule {
	if rule := p.byCode[category]; rule != nil {
		return rule
	}
	if codePattern.MatchString(category) {
		panic(fmt.Sprintf("the code %q is in no check's Rules", category))
	}
	own := Of(slices.DeleteFunc(slices.Clone(p.Checks), func(c *Check) bool { return c.Analyzer != p.running }))
	if len(own) != 1 {
		panic(fmt.Sprintf("the analyzer has %d rules, so a diagnostic must name one: use Rule.Reportf, or set Category to a code", len(own)))
	}
	return own[0]
}
