// Package index checks an index.json with its lock, and a grade.json.
package index

import (
	"reflect"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/flowvet/flowvet/checks/internal/island/entry"
	"github.com/flowvet/flowvet/internal/grading"
	"github.com/flowvet/flowvet/rules"
	"github.com/flowvet/flowvet/rules/catalog"
	"github.com/flowvet/flowvet/rules/source"
	"github.com/flowvet/flowvet/schemas"
)

const lockKey = "lockSnapshot"

// Check reports what the file alone shows.
var Check = &rules.Check{
	Analyzer: &analysis.Analyzer{Name: "index", Doc: "checks an index, its lock, or a proof", Requires: []*analysis.Analyzer{rules.Input, shape}, Run: run},
	Rules:    []*rules.Rule{malformed, malformedLock, badOverride, closedGate, unpinned, entry.ForbiddenGrade},
	Kinds:    []catalog.Kind{catalog.Index, catalog.Proof},
}

// shape validates the file against its JSON Schema.
var shape = &analysis.Analyzer{
	Name: "indexshape", Doc: "validates an index or a proof", Requires: []*analysis.Analyzer{rules.Input}, ResultType: reflect.TypeFor[faults](),
	Run: func(pass *analysis.Pass) (any, error) {
		switch file := rules.FileOf(pass); {
		case file.Kind == catalog.Proof:
			return proofFaults(file), nil
		case file.Selection != "":
			return faults(schemas.Validate("selection-index", file.Document)), nil
		case file.Document.Get("indexVersion") == nil && file.Document.Get("status") == nil && len(file.Resolver.Members(file.Root, file.Namespace)) == 0:
			return faults(nil), nil // providers/<name>/index.json is a common path in other projects
		default:
			return faults(schemas.Validate("namespace-index", file.Document)), nil
		}
	},
}

type faults []schemas.Fault

func isInLock(fault schemas.Fault) bool { return len(fault.Path) > 0 && fault.Path[0] == lockKey }

func run(pass *analysis.Pass) (any, error) {
	file, found := rules.FileOf(pass), pass.ResultOf[shape].(faults)
	for _, fault := range found {
		rule := malformed
		if len(fault.Path) > 3 && fault.Path[3] == "override" && isInLock(fault) {
			rule = badOverride
		} else if isInLock(fault) {
			rule = malformedLock
		}
		rule.Reportf(pass, fault.Span, "%s", fault.Message)
	}
	if file.Selection == "" || file.Kind == catalog.Proof {
		return nil, nil
	}
	lock := file.Document.Get(lockKey)
	checkSelectionID(pass, malformed, file.Document)
	checkSelectionID(pass, malformedLock, lock)
	checkMembers(pass, lock)
	checkPins(pass, lock)
	checkGrade(pass, file.Document)
	return nil, nil
}

func checkSelectionID(pass *analysis.Pass, rule *rules.Rule, parent *source.Value) {
	if id, folder := parent.Get("selectionId"), rules.FileOf(pass).Selection; id.Text() != "" && id.Str != folder {
		rule.Reportf(pass, id.Span, "selectionId is %s; expected its folder's name, %s", id, source.Quote(folder))
	}
}

func checkMembers(pass *analysis.Pass, lock *source.Value) {
	listed := map[string]bool{}
	for _, member := range lock.Get("members").Elements() {
		id, status := member.Get("schemaId"), member.Get("gradingStatus")
		if id.Text() == "" {
			continue
		}
		if listed[id.Str] {
			malformedLock.Reportf(pass, id.Span, "member %s is frozen twice; remove the duplicate", id)
		}
		listed[id.Str] = true
		if slices.Contains([]grading.Status{grading.Pending, grading.Blocked, grading.Graded, grading.Rejected}, grading.Status(status.Text())) {
			closedGate.Reportf(pass, status.Span, `member %s was frozen as %s; the gate opens only if every member is "stable"`, id, status)
		}
	}
}

func checkPins(pass *analysis.Pass, lock *source.Value) {
	pins := []*source.Value{lock.Get("selectionHash")}
	for _, member := range lock.Get("members").Elements() {
		if member.Get("gradingStatus").Text() == string(grading.Stable) {
			pins = append(pins, member.Get("schemaHash"))
		}
	}
	all := len(pins)
	if nulls := slices.DeleteFunc(pins, func(pin *source.Value) bool { return !pin.Is(source.Null) }); len(nulls) > 0 {
		unpinned.Reportf(pass, nulls[0].Span, "the lock has null for %d of its %d hashes; expected the hash of what was frozen", len(nulls), all)
	}
}

func checkGrade(pass *analysis.Pass, index *source.Value) {
	var ids []string
	for _, member := range index.Get(lockKey, "members").Elements() {
		ids = append(ids, member.Get("schemaId").Text())
	}
	parent := "the lock"
	if ids == nil {
		parent = "the manifest"
		for _, member := range index.Get("members").Properties() {
			ids = append(ids, member.Key)
		}
	}
	if ids == nil {
		return
	}
	for _, grade := range []*source.Value{storedGrade(index), index.Get("selectionAggregate", "grade")} {
		if why := entry.Forbids(grading.CountNamespaces(ids), grading.Grade(grade.Text())); why != "" {
			entry.ForbiddenGrade.Reportf(pass, grade.Span, "the grade is %s, but %s has %s", grade, parent, why)
			return
		}
	}
}

// storedGrade is the index's grade, or nil for the F that FlowMCP's tools write when there is none.
func storedGrade(index *source.Value) *source.Value {
	grade := index.Get("grade")
	if grade.Text() == string(grading.F) && !grading.Grade(index.Get("selectionAggregate", "grade").Text()).IsLetter() {
		return nil
	}
	return grade
}
