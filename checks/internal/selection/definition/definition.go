// Package definition checks a selection's definition: the DEF rules, its list of skills, its size,
// and that it has an About.
package definition

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/tools/go/analysis"

	"github.com/flowvet/flowvet/checks/internal/expect"
	"github.com/flowvet/flowvet/internal/selection"
	"github.com/flowvet/flowvet/internal/suggest"
	"github.com/flowvet/flowvet/rules"
	"github.com/flowvet/flowvet/rules/catalog"
	"github.com/flowvet/flowvet/rules/source"
	"github.com/flowvet/flowvet/schemas"
)

// Check reports the rules about a definition.
var Check = &rules.Check{
	Analyzer: &analysis.Analyzer{Name: "definition", Doc: "checks a selection's definition", Requires: []*analysis.Analyzer{rules.Input}, Run: run},
	Rules: []*rules.Rule{
		missingField, badField, memberKey, removedKey, repeatedMember, unresolvedMember, repeatedDescription, copiedMember,
		wrongID, unknownKey, memberOverride, skillNotModule, skillNotFound, tooManySkills, noAbout, tooFewNamespaces, cappedAtB,
	},
	Kinds: []catalog.Kind{catalog.Definition},
}

type checker struct {
	*rules.File
	pass      *analysis.Pass
	reported  map[*source.Value]bool // already reported, so that no second rule reports them
	hints     suggest.Budget
	originals map[bool]map[fingerprint]original // of the members, by whether they are files
}

func run(pass *analysis.Pass) (any, error) {
	c := checker{File: rules.FileOf(pass), pass: pass, reported: map[*source.Value]bool{}, originals: map[bool]map[fingerprint]original{}}
	c.shape()
	if c.Document.Is(source.Object) {
		c.identity()
		c.trigger()
		c.members()
		c.skills()
		c.about()
	}
	return nil, nil
}

// validString returns a top-level string field, unless it is absent or failed validation.
func (c *checker) validString(key string) *source.Value {
	if v := c.Document.Get(key); v.Is(source.String) && !c.reported[v] {
		return v
	}
	return nil
}

func (c *checker) shape() {
	for _, fault := range schemas.Validate("definition", c.Document) {
		c.reported[fault.Value] = true
		d := c.ruleFor(fault).Diagnostic(c.pass, fault.Span, "%s", fault.Message)
		switch key := strings.Join(fault.Path, "/"); {
		case d.Category == removedKey.Code:
			d.Message = source.Quote(key) + " was removed from the definition; the lock in index.json holds the pins"
			d.SuggestedFixes = c.RemoveField("remove "+key, c.Document.Field(key))
		case d.Category == memberKey.Code && len(fault.Path) == 3 && isPin(fault.Path[2]):
			d.Message += "; the lock in index.json holds the pins"
		case fault.Meant != "":
			d.SuggestedFixes = expect.Respell(c.File, fault.Span, suggest.Typo{Word: fault.Path[len(fault.Path)-1], Meant: fault.Meant})
		case key == "version" && fault.Kind == schemas.BadValue:
			if number := expect.NormalizeVersion(fault.Value.Text()); strings.HasPrefix(number, "4.") {
				d.SuggestedFixes = c.ReplaceString("write flowmcp/"+number, fault.Value, "flowmcp/"+number)
			}
		}
		c.pass.Report(d)
	}
}

func (c *checker) ruleFor(fault schemas.Fault) *rules.Rule {
	inMember := len(fault.Path) >= 3 && fault.Path[0] == "members" && fault.Path[2] != "schemaId"
	switch {
	case inMember:
		return memberKey
	case fault.Kind == schemas.MissingKey:
		return missingField
	case fault.Kind == schemas.BadValue:
		return badField
	case slices.Contains([]string{"selectionHash", "aboutHash", "selectionVersion"}, fault.Path[0]):
		return removedKey
	}
	return unknownKey
}

func isPin(key string) bool {
	return key == "schemaVersion" || key == "schemaHash" || key == "gradingStatus"
}

func (c *checker) identity() {
	if id := c.validString("selectionId"); id != nil && c.Selection != "" && id.Str != c.Selection {
		wrongID.Reportf(c.pass, id.Span, "selectionId is %s; expected %s, the name of its folder", id, source.Quote(c.Selection))
	}
}

func (c *checker) trigger() {
	words := func(v *source.Value) []string {
		return strings.FieldsFunc(strings.ToLower(v.Str), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !unicode.IsMark(r) })
	}
	trigger, description := c.validString("whenToUse"), c.validString("description")
	if trigger != nil && description != nil && slices.Equal(words(trigger), words(description)) {
		repeatedDescription.Reportf(c.pass, trigger.Span, "whenToUse %s only repeats description; expected the situation that calls for this selection", trigger)
	}
}

func (c *checker) about() {
	if c.Selection == "" {
		return
	}
	if _, ok := selection.AboutPath(c.Resolver, c.OwnerDir()); !ok {
		noAbout.Reportf(c.pass, c.Document.Head(), "the selection has no About; expected %s", source.Quote(selection.AboutFile(c.Selection)))
	}
}
