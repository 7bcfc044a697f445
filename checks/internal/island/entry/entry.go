// Package entry checks a grading entry by what it records.
package entry

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"golang.org/x/tools/go/analysis"

	"github.com/flowvet/flowvet/internal/grading"
	"github.com/flowvet/flowvet/rules"
	"github.com/flowvet/flowvet/rules/catalog"
	"github.com/flowvet/flowvet/rules/source"
	"github.com/flowvet/flowvet/schemas"
)

// Check reports the ENT rules, and THR003 on an entry.
var Check = &rules.Check{
	Analyzer: &analysis.Analyzer{Name: "entry", Doc: "checks a grading entry", Requires: []*analysis.Analyzer{rules.Input}, Run: run},
	Rules:    []*rules.Rule{malformed, incomplete, wrongGrade, misplaced, pastStop, unbound, ForbiddenGrade},
	Kinds:    []catalog.Kind{catalog.Entry},
}

type checker struct {
	*rules.File
	pass    *analysis.Pass
	entry   *grading.Entry
	answers *source.Field   // gradings, or a bare output's answers; may be nil
	faulty  map[string]bool // the top-level keys that hold an ENT001
}

func run(pass *analysis.Pass) (any, error) {
	c := checker{File: rules.FileOf(pass), pass: pass, faulty: map[string]bool{}}
	faults := schemas.Validate("entry", c.Document)
	for _, fault := range faults {
		malformed.Reportf(pass, fault.Span, "%s", fault.Message)
		if len(fault.Path) > 0 {
			c.faulty[fault.Path[0]] = true
		}
	}
	var unreadable error
	if c.entry, unreadable = grading.ParseEntry([]byte(c.Text)); unreadable != nil {
		if len(faults) == 0 {
			malformed.Reportf(pass, c.Document.Head(), "the entry cannot be read: %v", unreadable)
		}
		return nil, nil
	}
	c.answers = cmp.Or(c.Document.Field("gradings"), c.Document.Field("answers"))
	name, _ := catalog.ParseEntryName(filepath.Base(c.Path))
	c.entry.Area = cmp.Or(c.entry.Area, grading.Area(name.Area))
	c.place(grading.Area(name.Area))
	c.completeness()
	c.grade()
	c.cascade()
	if c.entry.Area == grading.ToolsAggregateSchema && c.isGrading() && c.entry.SchemaHash == "" && !c.faulty["schemaHash"] {
		unbound.Reportf(pass, c.at("area"), "the grading has no schemaHash; expected the hash of the schema that it graded")
	}
	return nil, nil
}

// at is the span of a top-level value, or of the opening brace if there is none.
func (c *checker) at(key string) source.Span { return cmp.Or(c.Document.Get(key), c.Document).Head() }

// isGrading rules out the entries that need not hold all answers.
func (c *checker) isGrading() bool {
	return !c.entry.IsVeto() && !c.entry.Blocked && c.entry.Mode != grading.ModePartial && c.answers != nil
}

// home gives the folder of an Area's entries: as a glob below providers/<ns> or selections/<sel>, and in words.
func home(rubric grading.Rubric) (glob, words string) {
	folder := path.Join(rubric.Folder, "_gradings")
	schema := "*"
	if rubric.Unit == grading.UnitSkill || rubric.Unit == grading.UnitAbout {
		schema = "**" // FlowMCP's tools also keep these beside the schemas
	}
	glob = strings.NewReplacer("<schema>", schema, "<tool>", "*", "<skill>", "*").Replace(folder)
	if rubric.Side == grading.SelectionSide {
		return glob, "selections/<sel>/" + folder
	}
	return glob, "providers/<ns>/" + folder
}

func (c *checker) place(named grading.Area) {
	e := c.entry
	glob, expected := home(e.Area.Rubric())
	folder := filepath.ToSlash(filepath.Dir(c.Path)[len(c.OwnerDir())+1:])
	switch {
	case !e.Area.Known():
	case e.Area.IsSelection() != (c.Selection != "") || !doublestar.MatchUnvalidated(glob, folder):
		misplaced.Reportf(c.pass, c.at("area"), "an entry for %s is in %s; move it to %s", e.Area, source.Quote(folder), expected)
	case named != e.Area && named.Known():
		misplaced.Reportf(c.pass, c.at("area"), "the entry is for %s, but its name says %s", e.Area, named)
	case e.Area.IsSelection() && e.SelectionID != "" && e.SelectionID != c.Selection:
		misplaced.Reportf(c.pass, c.at("selectionId"), "the entry is for the selection %s, but is in the folder of %s", source.Quote(e.SelectionID), source.Quote(c.Selection))
	case e.Area.IsSkill() && e.SkillID != "" && e.SkillID != c.Skill:
		misplaced.Reportf(c.pass, c.at("skillId"), "the entry is for the skill %s, but is in the folder of %s", source.Quote(e.SkillID), source.Quote(c.Skill))
	}
}

func (c *checker) completeness() {
	e := c.entry
	if !e.Area.IsSelection() || !c.isGrading() || c.faulty[c.answers.Key] {
		return
	}
	questions := e.Area.Questions()
	var missing []string
	for _, question := range questions {
		if !slices.ContainsFunc(e.Gradings, func(g grading.Grading) bool { return g.QuestionID == question.ID }) {
			missing = append(missing, question.ID)
		}
	}
	// The specification does not fix the ids, and FlowMCP's module writes names in their place.
	ownIDs := len(e.Gradings) > 0 && len(missing) == len(questions)
	switch {
	case len(e.Gradings) > 0 && !e.HasJudgment():
		incomplete.Reportf(c.pass, c.answers.KeySpan, "no judgment of %s has a score; deterministic answers alone are not a grading", e.Area)
	case ownIDs && len(e.Gradings) < len(questions) && e.Shape != grading.JSShape:
		incomplete.Reportf(c.pass, c.answers.KeySpan, "%s has %d questions, and the entry answers %d", e.Area, len(questions), len(e.Gradings))
	case ownIDs:
	case len(missing) > 0:
		incomplete.Reportf(c.pass, c.answers.KeySpan, "there is no answer to %s", strings.Join(missing, ", "))
	default:
		c.surplus()
	}
}

func (c *checker) surplus() {
	answered := map[string]bool{}
	for i, g := range c.entry.Gradings {
		item := c.answers.Value.Items[i]
		at := cmp.Or(item.Get("questionId"), item.Get("dimension"), item).Head()
		if _, known := c.entry.Area.Question(g.QuestionID); !known {
			incomplete.Reportf(c.pass, at, "%s is not a question of %s", source.Quote(g.QuestionID), c.entry.Area)
		} else if answered[g.QuestionID] {
			incomplete.Reportf(c.pass, at, "%s is answered twice; expected one answer", g.QuestionID)
		}
		answered[g.QuestionID] = true
	}
}
