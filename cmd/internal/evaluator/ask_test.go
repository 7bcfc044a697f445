package evaluator

import (
	"context"
	"encoding/json"
	"errors"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v5"

	"github.com/flowvet/flowvet/internal/grading"
)

const (
	coherence = `{"questionId": "Q-selection-aggregate-02", "score": 4, "reasoning": "Close."}`
	fit       = `{"questionId": "Q-selection-aggregate-04", "score": 2.5, "reasoning": "Gaps.", "evidence": {"about": "x"}}`
	good      = `{"answers": [` + coherence + `, ` + fit + `], "improvementHints": [], "model": "m-1"}`
)

func aggregateRequest(tb testing.TB) *Request {
	tb.Helper()
	questions := []Question{{ID: "Q-selection-aggregate-02"}, {ID: "Q-selection-aggregate-04"}}
	schema, err := JudgmentSchema(questions)
	if err != nil {
		tb.Fatal(err)
	}
	return &Request{
		Protocol: Protocol, Area: "selection-aggregate", Subject: "coast--selection-aggregate", Questions: questions, ResponseSchema: schema,
		Prompt: "Judge.\n### Q-selection-aggregate-02\n### Q-selection-aggregate-04\n",
	}
}

// canned gives its replies in turn, and then the last one again.
type canned struct {
	replies []string
	prompts []string
}

func (c *canned) Identity() Identity { return Identity{Name: "canned"} }

func (c *canned) Evaluate(_ context.Context, request *Request) (Output, error) {
	c.prompts = append(c.prompts, request.Prompt)
	return Output{Text: []byte(c.replies[min(len(c.prompts), len(c.replies))-1])}, nil
}

func wantFailure(t *testing.T, err error, cause Cause, detail string) {
	t.Helper()
	failure, ok := errors.AsType[*Failure](err)
	if !ok || failure.Cause != cause || !strings.Contains(failure.Detail, detail) {
		t.Errorf("error = %v\nwant: the evaluator %s: …%s…", err, cause, detail)
	}
}

func edited(old, replacement string) string { return strings.Replace(good, old, replacement, 1) }

var goodReplies = map[string]string{
	"bare":                good,
	"with a BOM and CRLF": "\uFEFF" + good + "\r\n",
	"fenced":              "```json\n" + good + "\n```",
	"fenced in prose":     "Here it is:\r\n```\r\n" + good + "\r\n```\r\nAnything else?",
	"a fence in a string": "```json\n" + edited("Close.", "See \\n```js\\n there.") + "\n```",
	"after reasoning":     "<think>Hm.</think>" + good,
	"after a draft":       "<think>\n```json\n{}\n```\n{\"score\": 1}\nI end with </think> soon.\n</think>\n\n" + good,
	"reasoning and prose": "<Thinking>```\n{}\n```</Thinking> Here:\n```json\n" + good + "\n```",
	"no opening tag":      "So:\n```json\n{}\n```\n</think>" + good,
	"reasoning twice":     "[THINK]a[/THINK]<think>b</think> " + good,
	"a tag in a string":   edited("Close.", "It says </think> and <think>."),
	"a tag in both":       "<think>a</think>\n" + edited("Close.", "</think>{"),
	"in prose":            "Here is my verdict: " + good + "\nAnything else?",
	"before prose":        good + "\n\nI hope that helps.",
	"beside other braces": `It takes {port}, as in {"port": "kiel"}. ` + good,
	"beside fenced code":  "```js\nf()\n```\n```json\n" + good + "\n```",
	"a score in quotes":   edited("4,", `" 4.0",`),
	"null optional keys":  strings.NewReplacer("4,", `4, "naReason": null, "evidence": null,`, `"model"`, `"blocker": null, "reason": null, "veto": null, "model"`).Replace(good),
	"empty optional keys": edited(`"model"`, `"blocker": "", "reason": "", "model"`),
	"n/a with its reason": edited(`2.5`, `"n/a", "naReason": "requires-private-data"`),
}

func TestGoodReplies(t *testing.T) {
	for name, text := range goodReplies {
		evaluator := &canned{replies: []string{text}}
		got, err := Judge(t.Context(), evaluator, aggregateRequest(t))
		if err != nil || len(evaluator.prompts) != 1 || got.Model != "m-1" || len(got.Answers) != 2 || got.Answers[0].Score != (grading.Score{Number: 4}) {
			t.Errorf("%s: %+v after %d calls, error %v", name, got, len(evaluator.prompts), err)
		}
	}
}

var badReplies = []struct {
	name, text string
	cause      Cause
	detail     string
}{
	{"nothing", " \n", Silent, "empty"},
	{"cut off", `{"score": 4, "reason": "The`, Truncated, "cut off after 27 bytes"},
	{"cut off in a fence", "```json\n" + good[:90], Truncated, "cut off"},
	{"cut off in the reasoning", "<think>It may be\n```json\n" + good + "\n```", Truncated, "inside the model's reasoning"},
	{"only reasoning", "<think>" + good + "</think>\n", Silent, "no answer"},
	{"an empty fence", "```json\n```", Invalid, "not one JSON object"},
	{"a blocker", `{"blocker": "no access", "reason": "offline"}`, Blocked, `"no access", because "offline"`},
	{"a blocker beside answers", edited(`"model"`, `"blocker": "b", "reason": "r", "model"`), Blocked, `"b"`},
	{"a blocker with no reason", `{"blocker": "no access"}`, Invalid, "reason is missing"},
	{"an empty object", `{}`, Invalid, "answers is missing"},
	{"null", `null`, Invalid, "expected an object"},
	{"an array", `[` + good + `]`, Invalid, "expected an object"},
	{"prose", "I would give it a 4.", Invalid, "not one JSON object"},
	{"two answers", good + "\n" + good, Invalid, "2 JSON objects"},
	{"two fenced answers", strings.Repeat("```json\n"+good+"\n```\n", 2), Invalid, "2 JSON objects"},
	{"a fenced and a bare answer", "```json\n" + good + "\n```\n" + good, Invalid, "2 JSON objects"},
	{"a repeated key", edited(`"score": 4`, `"score": 1, "score": 5`), Invalid, "duplicate"},
	{"a key in another case", edited(`"score": 4`, `"score": 1, "Score": 5`), Invalid, `unknown key "Score"`},
	{"bad UTF-8", edited("Close", "\xff"), Invalid, "UTF-8"},
	{"deep evidence", edited(`"x"`, strings.Repeat("[", 40)+strings.Repeat("]", 40)), Invalid, "nests deeper"},
	{"a number too large", edited(`"x"`, "1e999"), Invalid, "out of range"},
	{"score 6", edited("4,", "6,"), Invalid, "answers[0].score is 6; expected a number from 1 to 5"},
	{"score 0", edited("4,", "0,"), Invalid, "answers[0].score is 0"},
	{"a score of 6 in quotes", edited("4,", `"6",`), Invalid, "answers[0].score is 6"},
	{"a fraction", edited("4,", `"4/5",`), Invalid, `is "4/5"; expected a number from 1 to 5, "pass", "fail", "stale", or "n/a"`},
	{"a null score", edited("4,", "null,"), Invalid, "answers[0].score is missing"},
	{"a null answer", edited(coherence, "null, "+coherence), Invalid, "answers[0] is null"},
	{"n/a with a null reason", edited("4,", `"n/a", "naReason": null,`), Invalid, "answers[0].naReason is missing"},
	{"cut off in prose", "Here:\n" + good[:len(good)-30], Truncated, "cut off"},
	{"a draft in prose", "First " + edited("4,", "1,") + ", but rather " + good, Invalid, "2 JSON objects"},
	{"a broken correction", good + ` No: {"answers": [,]}`, Invalid, "not one JSON object"},
	{"an answer inside a broken object", `So: {"draft": ` + good + `,,}`, Invalid, "not one JSON object"},
	{"no naReason", edited("4,", `"n/a",`), Invalid, "answers[0].naReason is missing"},
	{"a free naReason", edited("4,", `"n/a", "naReason": "dunno",`), Invalid, `"dunno"`},
	{"blank reasoning", edited("Close.", " "), Invalid, "not blank"},
	{"a bad priority", edited("[]", `[{"targetField": "a", "suggestion": "b", "priority": "urgent"}]`), Invalid, `"urgent"`},
	{"a skipped question", edited(coherence+", ", ""), Invalid, `"Q-selection-aggregate-02" has no answer`},
	{"a repeated question", edited(coherence, coherence+","+coherence), Invalid, "more than once"},
	{"an invented question", edited("-02", "-77"), Invalid, `"Q-selection-aggregate-77" is not a question`},
	{"the threshold question", edited(coherence, coherence+","+strings.Replace(coherence, "-02", "-01", 1)), Invalid, `-01" is answered by flowvet`},
	{"a question behind a cascade stop", edited(coherence, coherence+","+strings.Replace(coherence, "-02", "-03", 1)), Invalid, `-03" is answered by flowvet`},
	{"no score at all", strings.NewReplacer("4,", `"stale",`, "2.5", `"n/a", "naReason": "requires-private-data"`).Replace(good), Invalid, "no question has a score"},
}

func TestBadRepliesAreAskedForAgainOnlyIfThatCanHelp(t *testing.T) {
	for _, test := range badReplies {
		t.Run(test.name, func(t *testing.T) {
			evaluator := &canned{replies: []string{test.text}}
			got, err := Judge(t.Context(), evaluator, aggregateRequest(t))
			wantFailure(t, err, test.cause, test.detail)
			wantCalls := map[bool]int{true: 2, false: 1}[test.cause == Invalid]
			if len(evaluator.prompts) != wantCalls || got.Answers != nil {
				t.Errorf("%d calls, want %d; answers %v", len(evaluator.prompts), wantCalls, got.Answers)
			}
		})
	}
}

func TestOnlyValuesThatBreakTheSchemaAreRewritten(t *testing.T) {
	text := strings.NewReplacer("4,", `"4",`, `"Close."`, `"3"`, `{"about": "x"}`, `{"score": "2", "gone": null}`).Replace(good)
	got, faults := conform(Judgment{}.schema(), []byte(text))
	for _, want := range []string{`"score":4,"reasoning":"3"`, `{"score":"2","gone":null}`} {
		if faults != nil || !strings.Contains(string(got), want) {
			t.Errorf("%s lacks %s; faults %v", got, want, faults)
		}
	}
}

func TestAnObjectQuotedFromThePromptIsNoReply(t *testing.T) {
	request := aggregateRequest(t)
	request.Prompt += "The schema says: " + good
	_, err := Judge(t.Context(), &canned{replies: []string{"It tells me to write " + good + ", which I will not."}}, request)
	wantFailure(t, err, Invalid, "not one JSON object")
}

func TestTheSecondRequestListsTheFaults(t *testing.T) {
	evaluator := &canned{replies: []string{edited("4,", "6,"), good}}
	request := aggregateRequest(t)
	if _, err := Judge(t.Context(), evaluator, request); err != nil {
		t.Fatal(err)
	}
	if added, ok := strings.CutPrefix(evaluator.prompts[1], request.Prompt); !ok || !strings.Contains(added, "answers[0].score is 6") {
		t.Errorf("the second prompt is %q", evaluator.prompts[1])
	}
}

func TestAReplyFullOfFaultsGivesAShortMessage(t *testing.T) {
	_, err := Judge(t.Context(), &canned{replies: []string{edited(coherence, strings.Repeat("{},", 500)+coherence)}}, aggregateRequest(t))
	wantFailure(t, err, Invalid, "and 1490 more")
}

func TestTheResponseSchemaNamesTheQuestions(t *testing.T) {
	schema := jsonschema.MustCompileString("reply.json", string(aggregateRequest(t).ResponseSchema))
	for text, want := range map[string]bool{
		good: true, `{"blocker": "b", "reason": "r"}`: true,
		edited("-02", "-01"): false, edited(coherence+", ", ""): false, edited("4,", "6,"): false, `{}`: false,
	} {
		var value any
		if err := json.Unmarshal([]byte(text), &value); err != nil {
			t.Fatal(err)
		}
		if err := schema.Validate(value); (err == nil) != want {
			t.Errorf("%s: %v", text, err)
		}
	}
}

func TestVerdicts(t *testing.T) {
	request := &Request{Area: EligibilityArea, Tools: []string{"getTides"}, Questions: []Question{{ID: "Q-eligibility-01"}}}
	reply := func(rest string) string {
		return `{"answers": [{"questionId": "Q-eligibility-01", "reasoning": "r"` + rest + `}]}`
	}
	for text, detail := range map[string]string{
		reply(`, "verdict": "fail", "tools": ["getTides"]`): "",
		reply(`, "verdict": "cannot-tell"`):                 "",
		reply(``):                                           "verdict is missing",
		reply(`, "verdict": true`):                          "verdict is true",
		reply(`, "verdict": "fail", "tools": ["other"]`):    `"other" is not a tool`,
		`{"answers": []}`:                                   "has no answer",
	} {
		got, err := Review(t.Context(), &canned{replies: []string{text}}, request)
		if detail != "" {
			wantFailure(t, err, Invalid, detail)
		} else if err != nil || len(got.Answers) != 1 {
			t.Errorf("%s: %v, error %v", text, got, err)
		}
	}
}

// FuzzReply holds that whatever is accepted answers each question once, within range, and can be stored.
func FuzzReply(f *testing.F) {
	for _, text := range goodReplies {
		f.Add([]byte(text))
	}
	for _, test := range badReplies {
		f.Add([]byte(test.text))
	}
	request := aggregateRequest(f)
	f.Fuzz(func(t *testing.T, text []byte) {
		_, _ = parseClaudeResult(text)
		_, _ = ParseVerdicts(text, request)
		judgment, _, failure := decode[Judgment](text, request)
		if failure != nil {
			if strings.ContainsAny(failure.Detail, "\n\r\x1b") {
				t.Errorf("the reply reaches the message unquoted: %q", failure.Detail)
			}
			return
		}
		if len(judgment.Answers) != 2 || judgment.Answers[0].QuestionID == judgment.Answers[1].QuestionID {
			t.Fatalf("accepted %+v", judgment.Answers)
		}
		for _, answer := range judgment.Answers {
			if points, counts := answer.Score.Points(); counts && (points < 1 || points > 5) || answer.Score == grading.NotApplicable && answer.NAReason == "" {
				t.Errorf("accepted %+v", answer)
			}
		}
		if _, err := grading.EncodeJSON(judgment); err != nil {
			t.Errorf("accepted what cannot be stored: %v", err)
		}
	})
}
