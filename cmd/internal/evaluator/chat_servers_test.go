package evaluator

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

// These tests have servers that behave as real ones are known to.

func event(delta jsonObject, finish any) string {
	chunk, _ := json.Marshal(jsonObject{"model": "large-0613", "choices": []any{jsonObject{"delta": delta, "finish_reason": finish}}})
	return "data: " + string(chunk) + "\n\n"
}

func answersWithUsage(usage string) http.HandlerFunc {
	content, _ := json.Marshal(good)
	return sends(200, fmt.Sprintf(`{"usage": %s, "choices": [{"message": {"content": %s}}]}`, usage, content))
}

func (r *chatRig) formats() string {
	var formats []string
	for _, body := range r.sent() {
		var sent struct {
			Format struct {
				Type  string
				Named struct{ Strict bool } `json:"json_schema"`
			} `json:"response_format"`
		}
		_ = json.Unmarshal([]byte(body), &sent)
		if sent.Format.Named.Strict {
			sent.Format.Type = "strict"
		}
		formats = append(formats, sent.Format.Type)
	}
	return strings.Join(formats, ",")
}

func TestChatDropsTheSchemaOnlyForAnErrorAboutIt(t *testing.T) {
	refuses := sends(400, `{"error": {"message": "This type is unavailable", "param": "response_format"}}`)
	wantsStrict := sends(400, `{"error": {"message": "response_format.json_schema.strict: Field required"}}`)
	for _, test := range []struct {
		formats, note string // of two requests
		handlers      []http.HandlerFunc
	}{
		{"json_schema,json_object,json_object", "only for JSON", []http.HandlerFunc{sends(500, `{"error": "invalid JSON schema in format"}`), answers}},
		{"json_schema,json_object,,", "This type is unavailable", []http.HandlerFunc{refuses, refuses, answers}},
		{"json_schema,json_object,,json_schema", "", []http.HandlerFunc{refuses, refuses, refuses, answers}},
		{"json_schema,json_schema", "", []http.HandlerFunc{sends(400, `{"error": {"message": "The model is loading"}}`), answers}},
		{"json_schema,strict,strict", "", []http.HandlerFunc{wantsStrict, answers}},
		{"json_schema,strict,json_object,,", "no response_format", []http.HandlerFunc{wantsStrict, refuses, refuses, answers}},
	} {
		rig := newChatRig(t, "", test.handlers...)
		_, _ = rig.judge(t)
		_, err := rig.judge(t)
		notes := rig.takeNotes()
		if err != nil || rig.formats() != test.formats || len(notes) != min(len(test.note), 1) || !strings.Contains(fmt.Sprint(notes), test.note) {
			t.Errorf("%s, want %s; notes %q, error %v", rig.formats(), test.formats, notes, err)
		}
	}
}

func TestAStrictSchemaHasNoOpenObject(t *testing.T) {
	body, err := chatBody(aggregateRequest(t), strictFormat, nil)
	if objects := strings.Count(string(body), `"type":"object"`); err != nil || objects == 0 || objects != strings.Count(string(body), `"additionalProperties":false`) {
		t.Errorf("%s, error %v", body, err)
	}
}

func TestChatJoinsAStream(t *testing.T) {
	pieces := event(jsonObject{"reasoning": "Hm."}, nil) + event(jsonObject{"content": good[:20]}, nil) + event(jsonObject{"content": good[20:]}, nil)
	usage := `data: {"choices": [], "usage": {"prompt_tokens": 50, "completion_tokens": 7}}` + "\n\n"
	for name, stream := range map[string]string{
		"whole":           pieces + event(nil, "stop") + usage + "data: [DONE]\n\n",
		"with no DONE":    pieces + event(nil, "stop") + usage,
		"with no finish":  pieces + usage + "data:[DONE]",
		"comments, CRLF":  strings.ReplaceAll(": PROCESSING\n\nevent: message\n"+pieces+usage+"data: [DONE]\n\n", "\n", "\r\n"),
		"beyond 4 MiB":    strings.Repeat(":"+strings.Repeat(" ", 1<<20)+"\n", 5) + pieces + usage + "data: [DONE]",
		"a second choice": pieces + `data: {"choices": [{"index": 1, "delta": {"content": "{\""}}]}` + "\n\n" + usage + "data: [DONE]",
	} {
		rig := newChatRig(t, "", sends(200, stream, "Content-Type", "text/event-stream"))
		got, err := rig.judge(t)
		if used := TakeUsage(rig); err != nil || len(got.Answers) != 2 || got.Model != "large-0613" || used != (Usage{50, 7}) {
			t.Errorf("%s: %+v, used %v, error %v", name, got, used, err)
		}
	}
}

func TestChatWaitsAsAnErrorAsks(t *testing.T) {
	const gemini = `{"error": {"code": 429, "message": "Quota exceeded.%s", "details": [{"@type": "RetryInfo", "retryDelay": "%s"}]}}`
	for body, want := range map[string]time.Duration{
		fmt.Sprintf(gemini, "", "39s"):                           39 * time.Second,
		"[" + fmt.Sprintf(gemini, "", "12.5s") + "]":             12500 * time.Millisecond,
		fmt.Sprintf(gemini, " Please retry in 39.6s.", "39s"):    39600 * time.Millisecond,
		fmt.Sprintf(gemini, "", "0s"):                            time.Second,
		`{"error": {"raw": "{\"retryDelay\": \"9s\"}"}}`:         9 * time.Second,
		`{"error": {"message": "Please try again in 0m20.5s."}}`: 20500 * time.Millisecond,
		`{"error": {"message": "Try again in 1500ms"}}`:          1500 * time.Millisecond,
		`Please retry after 26 seconds.`:                         26 * time.Second,
	} {
		rig := newChatRig(t, "", sends(429, body), answers)
		if _, err := rig.judge(t); err != nil || !slices.Equal(rig.waits, []time.Duration{want}) {
			t.Errorf("%s: waited %v; error %v", body, rig.waits, err)
		}
	}
	_, err := newChatRig(t, "", sends(429, fmt.Sprintf(gemini, "", "3600s"))).judge(t)
	wantFailure(t, err, ServiceDown, "a wait of 1h0m0s, which is longer than --timeout")
}

func TestChatKeepsWaitingWhileOtherJobsGetThrough(t *testing.T) {
	var rig *chatRig
	losesItsTurn := func(w http.ResponseWriter, r *http.Request) {
		rig.completions.Add(1)
		sends(429, "", "Retry-After", "30")(w, r)
	}
	rig = newChatRig(t, "", append(slices.Repeat([]http.HandlerFunc{losesItsTurn}, 2*maxTries), answers)...)
	if _, err := rig.judge(t); err != nil || len(rig.waits) != 2*maxTries {
		t.Errorf("waited %v; error %v", rig.waits, err)
	}
}

func TestChatNoticesACutPrompt(t *testing.T) {
	request := aggregateRequest(t)
	request.Prompt += strings.Repeat("High and low water, at one port.\n        ", 500) // 4,500 words and signs
	for _, test := range []struct {
		counts []int // that the server gives in turn, for two requests
		cut    bool
	}{
		{[]int{0, 0}, false},
		{[]int{10, 10}, false},
		{[]int{4500, 4500}, false},
		{[]int{16384, 16384}, false}, // more than the prompt can have
		{[]int{2050, 2050}, true},
		{[]int{4096, 4096, 4096}, true}, // the second request needs no proof
		{[]int{5120, 5131, 5120, 5131}, false},
	} {
		var handlers []http.HandlerFunc
		for _, count := range test.counts {
			handlers = append(handlers, answersWithUsage(fmt.Sprintf(`{"prompt_tokens": %d}`, count)))
		}
		rig := newChatRig(t, "", handlers...)
		for range 2 {
			if _, err := Judge(t.Context(), rig, request); test.cut {
				wantFailure(t, err, PromptCut, "OLLAMA_CONTEXT_LENGTH")
			} else if err != nil {
				t.Errorf("%v: %v", test.counts, err)
			}
		}
		if len(rig.sent()) != len(test.counts) {
			t.Errorf("%v: %d calls", test.counts, len(rig.sent()))
		}
	}
}

var contextIsFull = sends(500, `{"error": {"code": 500, "message": "Context size has been exceeded.", "type": "server_error"}}`)

func TestChatGoesOnAloneWhenJobsShareAContext(t *testing.T) {
	const jobs = 4
	var arrived, done sync.WaitGroup
	arrived.Add(jobs)
	collides := func(w http.ResponseWriter, r *http.Request) {
		arrived.Done()
		arrived.Wait()
		contextIsFull(w, r)
	}
	var inFlight atomic.Int32
	needsItAll := func(w http.ResponseWriter, r *http.Request) {
		defer inFlight.Add(-1)
		if inFlight.Add(1) > 1 {
			t.Error("two requests are in flight")
		}
		answers(w, r)
	}
	rig := newChatRig(t, "", append(slices.Repeat([]http.HandlerFunc{collides}, jobs), needsItAll)...)
	for range jobs {
		done.Go(func() {
			if _, err := rig.judge(t); err != nil {
				t.Error(err)
			}
		})
	}
	done.Wait()
	if notes := rig.takeNotes(); len(notes) != 1 || !strings.Contains(notes[0], "one job") || len(rig.sent()) != 2*jobs || len(rig.waits) > 0 {
		t.Errorf("notes %q after %d calls and the waits %v", notes, len(rig.sent()), rig.waits)
	}
}

func TestChatSaysWhenOneRequestFillsTheContext(t *testing.T) {
	_, err := newChatRig(t, "", contextIsFull).judge(t)
	wantFailure(t, err, ServiceDown, "--ctx-size")
}

func TestChatCountsTokens(t *testing.T) {
	rig := newChatRig(t, "",
		answersWithUsage(`{"prompt_tokens": 100, "completion_tokens": 20, "total_tokens": 120}`),
		answersWithUsage(`{"prompt_tokens": 100.0, "completion_tokens": 20, "total_tokens": 170}`),
		sends(200, `{"usage": {"prompt_tokens": 100, "completion_tokens": 5}, "choices": [{"finish_reason": "length"}]}`),
		answersWithUsage(`{"prompt_tokens": -1, "completion_tokens": "many", "total_tokens": 1e300}`))
	for i := range 4 {
		if _, err := rig.judge(t); (err != nil) != (i == 2) {
			t.Errorf("request %d: error %v", i, err)
		}
	}
	if got, again := TakeUsage(rig), TakeUsage(rig); got != (Usage{300, 95}) || again != (Usage{}) {
		t.Errorf("used %v, and then %v", got, again)
	}
}

func TestChatSendsTheUsersFieldsAndKeyHeader(t *testing.T) {
	options := ChatOptions{Key: testKey, KeyHeader: "api-key", Params: []string{"temperature=1", "temperature=0", `stop=["a=b"]`, "stream=true", "response_format=null"}}
	rig := newChatRigWith(t, options, func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Api-Key") != testKey || r.Header.Get("Authorization") != "" {
			t.Errorf("sent %v", r.Header)
		}
		answers(w, r)
	})
	if _, err := rig.judge(t); err != nil || rig.takeNotes() != nil {
		t.Fatal(err)
	}
	if body := rig.sent()[0]; !strings.HasSuffix(body, `"model":"large","stop":["a=b"],"stream":true,"temperature":0}`+"\n") {
		t.Errorf("sent %s", body)
	}
}

func TestBadChatOptions(t *testing.T) {
	for want, options := range map[string]ChatOptions{
		"takes NAME=JSON":      {Params: []string{"hunter2"}},
		"is not JSON":          {Params: []string{"user=hunter2"}},
		"use --model":          {Params: []string{`model="small"`}},
		"holds the prompt":     {Params: []string{"messages=[]"}},
		"only a header's name": {Key: "k", KeyHeader: "api-key: hunter2"},
		"needs for itself":     {Key: "k", KeyHeader: "content-type"},
		"is not set":           {KeyHeader: "api-key"},
	} {
		options.BaseURL = "https://models.example"
		if _, err := NewChat(options); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("error = %v, want %s", err, want)
		}
	}
}
