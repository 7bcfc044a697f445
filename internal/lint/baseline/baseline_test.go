package baseline

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/flowvet/flowvet/rules"
	"github.com/flowvet/flowvet/rules/source"
)

func TestEntryCoversAFindingWhoseCodeChanged(t *testing.T) {
	dir := t.TempDir()
	path, everything := filepath.Join(dir, "baseline.json"), func(string, string) bool { return true }
	finding := func(rule *rules.Rule) *rules.Finding {
		f := rules.NewLocator(filepath.Join(dir, "tides.mjs"), "{{PORT}}").Finding(rule, source.Span{End: 8}, "")
		return &f
	}
	if err := Write(path, []rules.Finding{*finding(&rules.Rule{Code: "TRY001"})}, everything); err != nil {
		t.Fatal(err)
	}
	b, err := Load(path)
	if err != nil {
		t.Fatal(err)
	}
	split := &rules.Rule{Code: "TRY002", Formerly: []string{"TRY001"}}
	if b.Claim(finding(&rules.Rule{Code: "TRY003"})) {
		t.Error("the entry covers an unrelated rule")
	}
	if !b.Claim(finding(split)) {
		t.Error("the entry does not cover the finding under its new code")
	}
	if b.Claim(finding(split)) {
		t.Error("the entry covers more findings than it counts")
	}
	if stale := b.Unclaimed(everything); len(stale) > 0 {
		t.Errorf("the entry is reported as stale: %v", stale)
	}
}

func TestHiddenTextIsStoredAsEscapes(t *testing.T) {
	const text = "\U000e0041\u202e"
	dir := t.TempDir()
	path := filepath.Join(dir, "baseline.json")
	f := rules.NewLocator(filepath.Join(dir, "tides.mjs"), text).Finding(&rules.Rule{Code: "TRY001"}, source.Span{End: len(text)}, "")
	if err := Write(path, []rules.Finding{f}, func(string, string) bool { return true }); err != nil {
		t.Fatal(err)
	}
	if stored, err := os.ReadFile(path); err != nil || strings.ContainsAny(string(stored), text) {
		t.Errorf("the file holds %+q: %v", stored, err)
	}
	if b, err := Load(path); err != nil || !b.Claim(&f) {
		t.Errorf("the entry does not cover its finding: %v", err)
	}
}
