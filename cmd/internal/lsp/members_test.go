package lsp

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/flowvet/flowvet/checks"
	"github.com/flowvet/flowvet/cmd/internal/grade/workbench"
	"github.com/flowvet/flowvet/internal/test/islandtest"
)

// completeAt opens the definition with the text, and asks for completions at its |.
func (e *editor) completeAt(marked string) (text string, items []completionItem) {
	before, after, _ := strings.Cut(marked, "|")
	e.open(definitionFile, before+after)
	e.ask("completion", definitionFile, e.positionOf(before), &items)
	return before + after, items
}

func TestCompletion(t *testing.T) {
	e := startEditor(t, example(t), setup{})
	const start = `{"name": "😀 \" ]", "members": [`
	for marked, want := range map[string]string{
		`{"schemaId": "|"}]}`:           `{"schemaId": "seawind.forecast"}]}`,
		`{"schemaId": "se|awind.x"}]}`:  `{"schemaId": "seawind.forecast"}]}`,
		`{"schemaId": "seawind.|`:       `{"schemaId": "seawind.forecast"`,
		`{"schemaId": "sea| }, {"a": 1`: `{"schemaId": "seawind.forecast" }, {"a": 1`,
		"{\"schemaId\": \"|\r\n}":       "{\"schemaId\": \"seawind.forecast\"\r\n}",
		`{"schemaId": |}]}`:             `{"schemaId": "seawind.forecast"}]}`,
		`{"schemaId": sea|}]}`:          `{"schemaId": "seawind.forecast"}]}`,
		`{}, sea|]}`:                    `{}, { "schemaId": "seawind.forecast" }]}`,

		`{"schemaId": "seawind.forecast|"}`: `{"schemaId": "seawind.forecast"}`,
	} {
		text, items := e.completeAt(start + marked)
		i := slices.IndexFunc(items, func(item completionItem) bool { return item.Label == "seawind.forecast" })
		if i < 0 || len(items) != 8 {
			t.Fatalf("%s: got %+v", marked, items)
		}
		same(t, start+want, e.applied(text, *items[i].TextEdit))
	}
	for _, marked := range []string{
		`{"name": "|"}`, `{"members": [{"|": 1}]}`, `{"members": [{"other": "|"}]}`, `{"skills": [{"schemaId": "|"}]}`, `{"members": ["|"]}`,
		`{"members": [{"schemaId": "a"|}]}`, `{"members": [{"schemaId":| "a"}]}`, `{"members": [{"x": {"schemaId": "|"}}]}`, `]}|`, `|`,
	} {
		if _, items := e.completeAt(marked); items != nil {
			t.Errorf("%s: got %+v", marked, items)
		}
	}
}

func TestCompletionLeavesOutMembersAndDescribesTheRest(t *testing.T) {
	e := startEditor(t, example(t), setup{})
	_, items := e.completeAt(replaced(t, e.read(definitionFile), "tidewatch.tides", "|"))
	same(t, 1, len(items))
	if ours, sibling := items[0].SortText, `"buoynet.waves"`; ours == "" || ours >= sibling {
		t.Errorf("%q does not sort before %s, which a JSON server offers from the other members", ours, sibling)
	}
	var resolved completionItem
	e.call("completionItem/resolve", items[0], &resolved)
	items[0].Documentation = &markup{"plaintext", "Predicted high and low water for North Sea ports, above chart datum."}
	same(t, items[0], resolved)
}

func TestGoToTheSchema(t *testing.T) {
	e := startEditor(t, example(t), setup{})
	text := replaced(t, replaced(t, e.read(definitionFile), "tidewatch.tides", `tidewatch.\u0074ides`), "seawind.forecast", "../x.y")
	schema := "/* 😀 */ " + e.read(tidesFile)
	e.open(definitionFile, strings.TrimSuffix(text, "}\n"))
	e.open(tidesFile, schema)
	for part, want := range map[string]*location{"0074ides": {e.uri(tidesFile), e.at(schema, "main")}, "x.y": nil, "members": nil} {
		var got *location
		e.ask("definition", definitionFile, e.at(text, part).Start, &got)
		same(t, want, got)
	}
}

func (e *editor) hoverOn(text, part string) (h hover) {
	e.ask("hover", definitionFile, e.at(text, part).Start, &h)
	return h
}

func TestHoverOnAMember(t *testing.T) {
	e := startEditor(t, example(t), setup{})
	text := e.read(definitionFile)
	e.open(definitionFile, text)
	hasStatus := func(id, want string) {
		t.Helper()
		if got := e.hoverOn(text, id).Contents.Value; !strings.Contains(got, "\n\nGrading status: "+want) {
			t.Errorf("got %q, want the status %s", got, want)
		}
	}
	hasStatus("tidewatch.tides", "pending (selection member, not imported)")

	e.write("providers/navwarn/grade.json", `{"proofVersion": 1, "schemas": {"notices": {"status": "stable", "grade": "B"}}}`, fileChanged)
	hasStatus("navwarn.notices", "pending (selection member, not imported); grade.json says stable B, unverified")

	w := workbench.Workspace{Island: e.path("grading-data"), Catalog: e.root, Checks: checks.All(), Now: time.Now}
	_, err := w.Import(e.path("selections/coast"))
	must(t, err)
	must(t, islandtest.Grade(w.Island, "tidewatch.tides", "B", time.Now()))
	must(t, islandtest.Grade(w.Island, "seawind.forecast", "C", time.Now()))
	hasStatus("tidewatch.tides", "stable (grade B)")
	hasStatus("seawind.forecast", "graded (grade C")

	e.open(tidesFile, "export const main = { tools: { a: {}, b: {} }, description: '# ![x](https://a.example)\\n<b>' }")
	want := "**tidewatch.tides**, 2 tools\n\n" + `\# !\[x\](https\://a.example) \<b\>` + "\n\nGrading status: stable (grade B)"
	same(t, hover{markup{"markdown", want}, e.at(text, "tidewatch.tides")}, e.hoverOn(text, "tidewatch.tides"))

	must(t, islandtest.Grade(w.Island, "buoynet.waves", "B", time.Now().AddDate(0, -1, 0)))
	hasStatus("buoynet.waves", "stable (grade B); stale, as another tool graded it more than 14 days ago")

	e.write(tidesFile, replaced(t, e.read(tidesFile), "Predicted", "Expected"), fileChanged)
	hasStatus("tidewatch.tides", "pending")
}

func TestHoverOnAFindingExplainsTheRule(t *testing.T) {
	for kind, want := range map[string]string{"markdown": "**DEF006** `unresolved-member`\n\n", "plaintext": "DEF006 unresolved-member (error, unsafe fix)\n\n"} {
		e := startEditor(t, example(t), setup{bare: kind == "plaintext"})
		text := replaced(t, e.read(definitionFile), "tidewatch.tides", "tidewatch.tidez")
		e.open(definitionFile, text)
		h := e.hoverOn(text, "tidez")
		if h.Contents.Kind != kind || !strings.HasPrefix(h.Contents.Value, want+"A member names no schema.") {
			t.Errorf("got %+v", h)
		}
		if !strings.Contains(h.Contents.Value, "A made-up example") || strings.Contains(h.Contents.Value, definitionFile) {
			t.Errorf("the example reads like a file of the user's: %s", h.Contents.Value)
		}
		same(t, e.at(text, `"tidewatch.tidez"`), h.Range)
		same(t, hover{}, e.hoverOn(text, "selectionId"))
	}
}
