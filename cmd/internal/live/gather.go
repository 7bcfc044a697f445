package live

import (
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/flowvet/flowvet/checks/view"
	"github.com/flowvet/flowvet/internal/lint"
	"github.com/flowvet/flowvet/rules"
	"github.com/flowvet/flowvet/rules/catalog"
	"github.com/flowvet/flowvet/rules/source"
)

// writeRules are the rules whose findings keep a tool from being called. A justified write says so itself.
var writeRules = map[string]Write{"ELG001": ProvenWrite, "ELG011": SuspectedWrite}

const foreignKeyRule = "ELG007"

// Gather reads the schemas that `check` would, in the order of their paths, and runs none. A file that
// does not parse is left out. Only a suppression comment lifts a finding that bars a file or a tool:
// neither the config, the baseline, nor o.Select and o.Ignore do.
func Gather(o lint.Options) ([]*Schema, error) {
	o.Select, o.Ignore, o.NoBaseline = guardCodes(o.Checks), nil, true
	byPath, texts := map[string]*Schema{}, map[string]string{}
	err := lint.Load(o, catalog.Schema, func(file lint.File) error {
		s := readSchema(file.File, view.Read(file.File.File))
		s.Path = file.GivenPath
		byPath[s.Path], texts[s.Path] = s, s.Text
		return nil
	})
	if err != nil {
		return nil, err
	}
	o.Overlay = texts // the rules must see the text that will be run
	o.Select, o.Reporter = append(o.Select, liftableRules...), probeComments(byPath)
	result, err := lint.Run(o)
	if err != nil {
		return nil, err
	}
	if len(result.Errors) > 0 { // a rule that failed may have missed a write
		return nil, errors.Join(result.Errors...)
	}
	for _, finding := range result.Findings {
		if s := byPath[finding.Path]; s != nil {
			s.applyFinding(finding)
			s.noteNotLifted(finding)
		}
	}
	schemas := slices.SortedFunc(maps.Values(byPath), func(a, b *Schema) int { return strings.Compare(a.Path, b.Path) })
	return schemas, blockUsersOfUnsafeLists(o.Checks, schemas)
}

// blockUsersOfUnsafeLists checks the shared lists too, as they are modules that run beside a schema's keys.
func blockUsersOfUnsafeLists(checks []*rules.Check, schemas []*Schema) error {
	users := map[string][]*Schema{}
	for _, s := range schemas {
		for _, file := range s.lists.files {
			if path := s.lists.path(file); path != "" {
				users[path] = append(users[path], s)
			}
		}
	}
	if len(users) == 0 {
		return nil
	}
	result, err := lint.Run(lint.Options{Checks: checks, Paths: slices.Sorted(maps.Keys(users)), Select: guardCodes(checks), NoBaseline: true})
	if err != nil {
		return err
	}
	for _, finding := range result.Findings {
		for _, s := range users[finding.Path] {
			if blocksFile(finding.Rule) && s.Barred == "" {
				s.Barred = fmt.Sprintf("its shared list %s has %s", filepath.Base(finding.Path), describeFinding(finding))
			}
		}
	}
	return errors.Join(result.Errors...)
}

func describeFinding(f rules.Finding) string {
	return fmt.Sprintf("%s (%s) at line %d", f.Rule.Code, f.Rule.Name, f.Start.Line)
}

// guardCodes names each rule exactly, which turns it on even where the config has it off.
func guardCodes(checks []*rules.Check) []string {
	var codes []string
	for _, rule := range rules.Of(checks) {
		if _, isWrite := writeRules[rule.Code]; isWrite || blocksFile(rule) {
			codes = append(codes, rule.Code)
		}
	}
	return codes
}

func blocksFile(rule *rules.Rule) bool {
	return rule.Code == foreignKeyRule || rule.Family() == "SEC" && rule.Severity == rules.Error
}

func (s *Schema) applyFinding(finding rules.Finding) {
	if blocksFile(finding.Rule) && s.Barred == "" {
		s.Barred = "it has " + describeFinding(finding)
	}
	write, isWrite := writeRules[finding.Rule.Code]
	if !isWrite {
		return
	}
	// The finding's place may be code that several tools share, so only its message tells the tool.
	named := false
	for i := range s.Tools {
		if tool := &s.Tools[i]; strings.Contains(finding.Message, "tool "+source.Quote(tool.Name)) {
			tool.noteWrite(write)
			named = true
		}
	}
	if !named && s.Barred == "" {
		s.Barred = fmt.Sprintf("%s at line %d reports a write without naming the tool", finding.Rule.Code, finding.Start.Line)
	}
}

func (t *Tool) noteWrite(found Write) {
	if t.Write == JustifiedWrite { // with a valid justification there would be no finding
		t.Write = ProvenWrite
	}
	t.Write = max(t.Write, found)
}
