package island

import (
	"strings"
	"testing"
	"time"

	"github.com/flowvet/flowvet/internal/grading"
)

var noon = time.Date(2026, 6, 1, 12, 0, 0, 0, time.UTC)

func rollupOf(status grading.Status) grading.Rollup {
	pending := grading.Node{Status: grading.Pending}
	members := []grading.MemberNode{{ID: "tides.levels", Node: grading.Node{Status: status}}}
	return grading.NewRollup(grading.Nodes{Members: members, About: pending, Aggregate: pending}, nil, nil)
}

func rebuild(t *testing.T, text string, rollup grading.Rollup, now time.Time) string {
	t.Helper()
	index, err := ParseIndex([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	data, err := index.Rebuild("coast", "coast", rollup, nil, now)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestRebuildKeepsTheLockAndForeignKeys(t *testing.T) {
	for _, lock := range []string{
		`{"selectionId":"coast","members":[]}`,
		"{\r\n\t\"selectionId\" :\t\"co\\u0061st\" ,\"n\": 1.50e0, \"s\": \"<\\/>\\ud800\"\r\n}",
		`null`, `"not even an object"`,
	} {
		old := "\ufeff" + `{"big": 12345678901234567890123, "lockSnapshot":` + lock + `,"summary":{"mine":1},
			"members":{"tides.levels":{"status":"blocked","reason":"api-down","githubIssue":"x#1"},"gone.away":{}}}`
		next := rebuild(t, old, rollupOf(grading.Stable), noon)
		for _, want := range []string{`"lockSnapshot": ` + lock + ",\n", `"big": 12345678901234567890123`, `"mine": 1`, `"githubIssue": "x#1"`} {
			if !strings.Contains(next, want) {
				t.Errorf("no %q in %s", want, next)
			}
		}
		if strings.Contains(next, "api-down") || strings.Contains(next, "gone.away") {
			t.Errorf("the old rollup shows through: %s", next)
		}
		if again := rebuild(t, next, rollupOf(grading.Stable), noon.Add(time.Hour)); again != "" {
			t.Errorf("nothing changed, but got %s", again)
		}
		if again := rebuild(t, strings.ReplaceAll(next, "    ", "\t"), rollupOf(grading.Stable), noon); again != "" {
			t.Errorf("only the layout changed, but got %s", again)
		}
		if rebuild(t, next, rollupOf(grading.Graded), noon) == "" {
			t.Error("a changed status was not written")
		}
	}
}

func TestParseIndexRefuses(t *testing.T) {
	for _, text := range []string{"", "[]", "null", `{"a":`, `{} {}`, `{"lockSnapshot":{},"lockSnapshot":{}}`, `{"indexVersion":3}`} {
		if _, err := ParseIndex([]byte(text)); err == nil {
			t.Errorf("%q was read", text)
		}
	}
}
