package cli

import (
	"fmt"
	"io/fs"
	"math"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/flowvet/flowvet/internal/test/testenv"
)

// These keys hold wording or advice, so only their presence is compared.
var wordingKeys = []string{"reason", "why", "message", "warnings", "next"}

// expectSameMeaning requires that decoded JSON says all that the release's did. It may have more keys.
func expectSameMeaning(t *testing.T, at string, released, current any) {
	t.Helper()
	switch released := released.(type) {
	case map[string]any:
		object, _ := current.(map[string]any)
		for key, value := range released {
			if got, present := object[key]; !present {
				t.Errorf("%s.%s is gone", at, key)
			} else if !slices.Contains(wordingKeys, key) {
				expectSameMeaning(t, at+"."+key, value, got)
			}
		}
	case []any:
		list, isList := current.([]any)
		if !isList || len(list) != len(released) {
			t.Errorf("%s is %v, and was %v", at, current, released)
			return
		}
		for i := range released {
			expectSameMeaning(t, fmt.Sprintf("%s[%d]", at, i), released[i], list[i])
		}
	case float64:
		// Scores may be rounded for display.
		if number, isNumber := current.(float64); !isNumber || math.Abs(number-released) > 0.005 {
			t.Errorf("%s is %v, and was %v", at, current, released)
		}
	default:
		if current != released {
			t.Errorf("%s is %v, and was %v", at, current, released)
		}
	}
}

func (p releasedProject) read(name string) string {
	p.Helper()
	return testenv.Read(p, filepath.Join(p.dir, name))
}

func (p releasedProject) glob(pattern string) []string {
	p.Helper()
	names, err := fs.Glob(os.DirFS(p.dir), pattern)
	if err != nil {
		p.Fatal(err)
	}
	return names
}

// expectHistoryKept requires that no snapshot or entry was rewritten, and that each lock says the same.
func (p releasedProject) expectHistoryKept() {
	p.Helper()
	type index struct{ LockSnapshot any }
	for name, text := range p.files {
		switch {
		case !strings.HasPrefix(name, "records/"):
		case path.Base(name) == "index.json":
			expectSameMeaning(p.T, name, decodeReleased[index](p, text).LockSnapshot, decodeReleased[index](p, p.read(name)).LockSnapshot)
		case p.read(name) != text:
			p.Errorf("%s was rewritten", name)
		}
	}
}

func TestReleasedIslandHasTheSameStatus(t *testing.T) { forEachRelease(t, expectSameStatus) }

func expectSameStatus(t *testing.T, release string) {
	p := unpackReleased(t, release+"/island.txtar")
	released := decodeReleased[any](t, p.files["status.json"])
	expectSameMeaning(t, "status", released, decodeReleased[any](t, p.flowvet("status", "--format", "json")))
	p.flowvet("index")
	expectSameMeaning(t, "status after index", released, decodeReleased[any](t, p.flowvet("status", "--format", "json")))
	p.expectHistoryKept()
}

func TestReleasedIslandIsWellFormed(t *testing.T) {
	p := unpackReleased(t, "50c285e/island.txtar")
	findings := p.findings("check", "records", "--select", "ENT,IDX,LCK,SNP,THR,SRC,OLD")
	for _, f := range findings {
		if f.severity == "error" {
			t.Errorf("the release wrote this file, and now it has an error: %s", f.key())
		}
	}
	if !slices.ContainsFunc(findings, func(f placedFinding) bool { return f.code == "LCK003" }) {
		t.Errorf("the closed gate of the selection held is not reported, only %v", findings)
	}
}

func TestReleasedIslandCanBeGradedAgain(t *testing.T) {
	p := unpackReleased(t, "50c285e/island.txtar")
	p.flowvet("grade", "fair", "--force", "--evaluator", "evaluator -score 5")
	if got := p.selectionStatus("fair").Grade; got != "A" {
		t.Errorf("the new grade is %s, want A", got)
	}
	p.run([]int{1}, "flowvet", "grade", "held", "--evaluator", "evaluator")
	p.expectHistoryKept()
}

type releasedStatus struct {
	Grade string
	Areas []struct{ Area, Grade, Ref string }
}

func (p releasedProject) selectionStatus(id string) releasedStatus {
	p.Helper()
	type output struct{ Selections []releasedStatus }
	return decodeReleased[output](p, p.flowvet("status", id, "--format", "json")).Selections[0]
}

// stillAsked reports whether the folder "today" has each of the release's requests with some prefix.
// A name ends in a digest of what is asked, so a new rubric or prompt changes it.
func (p releasedProject) stillAsked(prefix string) bool {
	p.Helper()
	for _, name := range p.glob(prefix + "*.request.json") {
		if len(p.glob("today/"+path.Base(name))) == 0 {
			return false
		}
	}
	return true
}

// expectRequestKeys requires that an evaluator finds in today's requests what it found in the release's.
func (p releasedProject) expectRequestKeys(folder string) {
	p.Helper()
	for _, name := range p.glob(folder + "/*.request.json") {
		subject := path.Base(name[:strings.LastIndex(name, "--")])
		today := p.glob("today/" + subject + "--*.request.json")
		if len(today) != 1 {
			p.Fatalf("the requests for %s are %v, want one", subject, today)
		}
		released, current := decodeReleased[map[string]any](p, p.read(name)), decodeReleased[map[string]any](p, p.read(today[0]))
		for _, key := range []string{"prompt", "questions", "responseSchema"} {
			if got, want := fmt.Sprintf("%T", current[key]), fmt.Sprintf("%T", released[key]); got != want {
				p.Errorf("%s: %s is a %s, and was a %s", subject, key, got, want)
			}
			delete(released, key)
		}
		expectSameMeaning(p.T, subject, released, current)
	}
}

// expectAnswersKept requires that the release's answers are still somewhere in their folder.
func (p releasedProject) expectAnswersKept(folder string) {
	p.Helper()
	for name, text := range p.files {
		if path.Dir(name) != folder || !strings.HasSuffix(name, ".answer.json") {
			continue
		}
		places := slices.Concat(p.glob(name), p.glob(folder+"/*/"+path.Base(name)))
		if !slices.ContainsFunc(places, func(place string) bool { return p.read(place) == text }) {
			p.Errorf("%s is lost", name)
		}
	}
}

func TestReleasedGradingExchangeCanBeFinished(t *testing.T) {
	p := unpackReleased(t, "50c285e/island.txtar")
	p.flowvet("grade", "open", "--emit", "today", "--persona", "ai-engineer--dispatcher", "--model", "some-model")
	p.expectRequestKeys("exchange")

	// The stored answers score 4, and count if their questions are still the ones asked. All others score 5.
	exitCodes, wantGrade := []int{0}, "B"
	if !p.stillAsked("exchange/") {
		exitCodes = []int{0, 3}
	}
	if !p.stillAsked("exchange/open--about-selection") {
		wantGrade = "A"
	}
	output := p.run(exitCodes, "flowvet", "grade", "open", "--consume", "exchange")
	for round := 0; !strings.Contains(output, "[GRADING] DONE"); round++ {
		if round == 4 {
			t.Fatalf("the grading does not end:\n%s", output)
		}
		p.run([]int{0}, "evaluator", "-score", "5", "exchange")
		output = p.flowvet("grade", "open", "--consume", "exchange")
	}
	about := p.selectionStatus("open").Areas[0]
	if about.Area != "about-selection" || about.Grade != wantGrade {
		t.Errorf("got %+v, want the About with grade %s", about, wantGrade)
	}
	if !strings.Contains(about.Ref, "--ai-engineer--dispatcher--") || !strings.Contains(p.read("records/selections/open/"+about.Ref), "some-model") {
		t.Errorf("%s lacks the persona or the model that --emit was given", about.Ref)
	}
	p.expectAnswersKept("exchange")
	p.expectHistoryKept()
}

func TestReleasedReviewExchangeCanBeFinished(t *testing.T) {
	p := unpackReleased(t, "50c285e/island.txtar")
	const schemas, folder = "schemas/providers/ferries", "review-exchange"
	p.flowvet("review", schemas, "--emit", "today")
	p.expectRequestKeys(folder)
	if !p.stillAsked(folder + "/") {
		p.run([]int{0, 3}, "flowvet", "review", schemas, "--consume", folder)
		p.expectAnswersKept(folder)
		p.flowvet("review", schemas, "--emit", folder)
		p.run([]int{0}, "evaluator", "-verdict", "fail", folder)
	}
	findings := p.findings("review", schemas, "--consume", folder)
	if !slices.ContainsFunc(findings, func(f placedFinding) bool { return f.code == "ELG101" }) {
		t.Errorf("the failing verdict is not reported, only %v", findings)
	}
}
