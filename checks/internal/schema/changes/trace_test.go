package changes

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/flowvet/flowvet/internal/change"
	"github.com/flowvet/flowvet/internal/js/flow"
	"github.com/flowvet/flowvet/internal/js/trace"
	"github.com/flowvet/flowvet/rules/catalog"
	"github.com/flowvet/flowvet/rules/source"
)

func TestAPanicInTheTraceCostsOnlyWhatNeedsIt(t *testing.T) {
	traceModule = func(*source.File) *flow.Module { panic("out of order") }
	defer func() { traceModule = trace.Module }()
	path := filepath.Join(t.TempDir(), "tides.mjs")
	schemaOf := func(text string) *change.Schema {
		return &change.Schema{File: &change.File{Place: catalog.Place{Path: path}, Resolver: catalog.NewResolver(map[string]string{path: text})}}
	}
	before := withHook.Changed(lastEntry, lastEntry+", "+strings.Replace(daysEntry, "USER_PARAM", "DAYS", 1))
	after := withHook.Changed("'string()'", "'number()'")
	changes, errors := compare([]change.Pair{{Before: schemaOf(before.Text), After: schemaOf(after.Text)}}, nil)
	var codes []string
	for _, c := range changes {
		codes = append(codes, c.Code)
	}
	if !slices.Equal(codes, []string{narrowerInput.Code, notCompared.Code}) {
		t.Errorf("got the changes %v", changes)
	}
	if len(errors) != 1 || !strings.Contains(errors[0].Error(), "out of order") {
		t.Errorf("got the errors %v", errors)
	}
}
