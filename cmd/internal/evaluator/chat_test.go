package evaluator

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/santhosh-tekuri/jsonschema/v5"
)

const testKey = "sk-Tide/0123456789+z"

// chatRig is an adapter with a clock of its own, and a server that uses its handlers in turn and then the last again.
type chatRig struct {
	*chat
	server *httptest.Server

	mutex  sync.Mutex
	calls  []*http.Request
	bodies []string
	waits  []time.Duration
}

func newChatRig(t *testing.T, key string, handlers ...http.HandlerFunc) *chatRig {
	t.Helper()
	return newChatRigWith(t, ChatOptions{Key: key}, handlers...)
}

func newChatRigWith(t *testing.T, options ChatOptions, handlers ...http.HandlerFunc) *chatRig {
	t.Helper()
	rig := &chatRig{}
	rig.server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		rig.mutex.Lock()
		rig.calls, rig.bodies = append(rig.calls, r), append(rig.bodies, string(body))
		handler := handlers[min(len(rig.calls), len(handlers))-1]
		rig.mutex.Unlock()
		handler(w, r)
	}))
	t.Cleanup(rig.server.Close)
	options.BaseURL, options.Timeout = rig.server.URL+"/v1/?token=in-the-query", time.Minute
	evaluator, err := NewChat(options)
	if err != nil {
		t.Fatal(err)
	}
	rig.chat = evaluator.(*chat)
	clock := time.Now()
	rig.pacer.now = func() time.Time { return clock }
	rig.pacer.sleep = func(_ context.Context, wait time.Duration) error {
		clock, rig.waits = clock.Add(wait), append(rig.waits, wait)
		return nil
	}
	return rig
}

func (r *chatRig) sent() []string {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return slices.Clone(r.bodies)
}

func (r *chatRig) judge(t *testing.T) (Judgment, error) {
	request := aggregateRequest(t)
	request.Model = "large"
	return Judge(t.Context(), r, request)
}

func sends(status int, body string, headers ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		for pair := range slices.Chunk(headers, 2) {
			w.Header().Set(pair[0], pair[1])
		}
		w.WriteHeader(status)
		fmt.Fprint(w, body)
	}
}

func completes(finish string, message jsonObject) http.HandlerFunc {
	body, _ := json.Marshal(jsonObject{"model": "large-0613", "choices": []any{jsonObject{"finish_reason": finish, "message": message}}})
	return sends(http.StatusOK, string(body))
}

var answers = completes("stop", jsonObject{"content": good})

func drops(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Content-Length", "100")
	fmt.Fprint(w, `{"choices": [`)
}

func TestChatRequest(t *testing.T) {
	for key, want := range map[string]string{testKey + "\n": "Bearer " + testKey, "": ""} {
		rig := newChatRig(t, key, answers)
		if got, err := rig.judge(t); err != nil || got.Model != "large-0613" || len(got.Answers) != 2 {
			t.Fatalf("%+v, error %v", got, err)
		}
		var body struct {
			Model    string
			Messages []struct{ Role, Content string }
		}
		if err := json.Unmarshal([]byte(rig.sent()[0]), &body); err != nil || body.Model != "large" || body.Messages[0].Content != aggregateRequest(t).Prompt {
			t.Errorf("sent %s", rig.sent()[0])
		}
		if call := rig.calls[0]; call.RequestURI != "/v1/chat/completions?token=in-the-query" || call.Header.Get("Authorization") != want {
			t.Errorf("%s with %v", call.RequestURI, call.Header)
		}
	}
}

func TestChatSendsASchemaThatServersTake(t *testing.T) {
	body, err := chatBody(aggregateRequest(t), schemaFormat, nil)
	var sent struct {
		Format struct {
			Named struct{ Schema json.RawMessage } `json:"json_schema"`
		} `json:"response_format"`
	}
	if err := errors.Join(err, json.Unmarshal(body, &sent)); err != nil {
		t.Fatal(err)
	}
	text := string(sent.Format.Named.Schema)
	for _, refused := range []string{`"pattern"`, `"if"`, `"minItems"`, `"minimum"`, `"maxLength"`, `"type":[`} {
		if strings.Contains(text, refused) {
			t.Errorf("%s is in %s", refused, text)
		}
	}
	var places []int
	for _, key := range []string{"answers", "questionId", "score", "reasoning", "naReason", "improvementHints", "blocker", "reason"} {
		places = append(places, strings.Index(text, `"`+key+`":{`))
	}
	if places[0] < 0 || !slices.IsSorted(places) {
		t.Errorf("the keys are out of order in %s", text)
	}
	schema := jsonschema.MustCompileString("reply.json", text)
	for reply, want := range map[string]bool{
		good: true, goodReplies["n/a with its reason"]: true, `{"blocker": "b", "reason": "r"}`: true,
		edited("-02", "-01"): false, edited("4,", `"4",`): false,
	} {
		var value any
		if err := errors.Join(json.Unmarshal([]byte(reply), &value), schema.Validate(value)); (err == nil) != want {
			t.Errorf("%s: %v", reply, err)
		}
	}
}

func TestChatReadsEachShapeOfAnswer(t *testing.T) {
	for name, message := range map[string]jsonObject{
		"beside reasoning": {"content": good, "reasoning": "{}", "reasoning_content": "Hm.", "refusal": nil},
		"after reasoning":  {"content": "<think>Hm.</think>" + good},
		"as reasoning":     {"content": nil, "reasoning_content": good},
		"in parts": {"content": []jsonObject{
			{"type": "thinking", "thinking": []jsonObject{{"type": "text", "text": "Hm."}}}, {"type": "reasoning", "text": "Hm."},
			{"type": "text", "text": good[:20]}, {"type": "text", "text": good[20:]},
		}},
	} {
		if got, err := newChatRig(t, testKey, completes("stop", message)).judge(t); err != nil || len(got.Answers) != 2 {
			t.Errorf("%s: %+v, error %v", name, got, err)
		}
	}
}

func TestChatFailures(t *testing.T) {
	escapedKey := strings.NewReplacer("/", `\/`, "+", `\u002B`).Replace(testKey)
	for name, test := range map[string]struct {
		handler http.HandlerFunc
		cause   Cause
		detail  string
		calls   int
	}{
		"valid, but at the limit": {completes("length", jsonObject{"content": good}), Truncated, "token limit", 1},
		"cut off with no word":    {completes("stop", jsonObject{"content": good[:50]}), Truncated, "cut off", 1},
		"filtered":                {completes("content_filter", jsonObject{"content": good}), Refused, "content filter", 1},
		"filtered, with a cause":  {completes("content_filter: RECITATION", jsonObject{"content": good[:50]}), Refused, `content filter stopped the reply, with the finish reason "content_filter: RECITATION"`, 1},
		"unsafe":                  {completes("SAFETY", jsonObject{}), Refused, "content filter", 1},
		"cut for another reason":  {completes("OTHER", jsonObject{"content": good[:50]}), Truncated, `early, with the finish reason "OTHER"`, 1},
		"a low balance":           {sends(402, `{"error": {"message": "You requested up to 65536 tokens", "code": 402}}`), ServiceDown, "--chat-param max_tokens=", 1},
		"an error in an array":    {sends(400, `[{"error": {"code": 400, "message": "API key not valid."}}]`), ServiceDown, `Bad Request: "API key not valid."`, 1},
		"a bare 422":              {sends(422, ""), ServiceDown, "--chat-param response_format=null", 1},
		"half a stream":           {sends(200, event(jsonObject{"content": good}, nil)), Truncated, "is truncated", 1},
		"a filtered stream":       {sends(200, event(jsonObject{"content": good}, "content_filter")), Refused, "content filter", 1},
		"an error in a stream":    {sends(200, event(jsonObject{"content": "{"}, nil)+`data: {"error": {"message": "lost", "code": 502}}`), ServiceDown, `"lost" (tried 4`, 4},
		"aborted":                 {completes("abort", jsonObject{"content": good}), ServiceDown, `"abort"`, 1},
		"a refusal":               {completes("stop", jsonObject{"content": nil, "refusal": "No."}), Refused, `"No."`, 1},
		"a refusal as a part":     {completes("stop", jsonObject{"content": []jsonObject{{"type": "refusal", "refusal": "No."}}}), Refused, `"No."`, 1},
		"only reasoning":          {completes("stop", jsonObject{"content": "", "reasoning": "Perhaps " + good}), Silent, "no answer", 1},
		"a tool call":             {completes("tool_calls", jsonObject{}), Silent, `"tool_calls"`, 1},
		"prose":                   {completes("stop", jsonObject{"content": "You sent " + testKey}), Invalid, "You sent [key]", 2},
		"no choices":              {sends(200, `{"choices": []}`), Invalid, "did not send a chat completion", 1},
		"an empty stream":         {sends(200, "data: {}\n\n"), Invalid, "did not send a chat completion", 1},
		"no body":                 {sends(200, ""), Silent, "empty body", 1},
		"half a body":             {sends(200, `{"choices": [`), Truncated, "is truncated", 1},
		"a flood":                 {sends(200, strings.Repeat(" ", MaxReply+1)), Flooded, "4 MiB", 1},
		"a login page":            {sends(200, "\n<html><title>Sign\n in &amp; go</title>"), ServiceDown, `HTML page in place of JSON, titled "Sign in & go"; check`, 1},
		"a gateway's page":        {sends(502, "<h1>"+testKey+"</h1>"), ServiceDown, `502 Bad Gateway with an HTML page in place of JSON, titled "[key]" (tried 4`, 4},
		"a lasting 429":           {sends(429, `{"error": "busy"}`, "Retry-After", "1"), ServiceDown, `"busy" (tried 4 times)`, 4},
		"an error under 200":      {sends(200, `{"error": {"message": "upstream", "code": 503}}`), ServiceDown, `503 Service Unavailable: "upstream"`, 4},
		"an error in the choice":  {sends(200, `{"choices": [{"error": {"message": "lost"}}]}`), ServiceDown, `"lost"`, 1},
		"dropped":                 {drops, ServiceDown, "closed the connection", 4},
		"too long a prompt":       {sends(400, `{"object": "error", "message": "maximum context length"}`), ServiceDown, "maximum context length", 1},
		"a wrong path":            {http.NotFound, ServiceDown, "ends in /v1", 1},
		"an escaped echo":         {sends(401, `{"detail": "`+escapedKey+` `+url.QueryEscape(testKey)+`"}`), ServiceDown, "[key] [key]", 1},
		"an echo at the cut":      {sends(403, strings.Repeat("x", 185)+testKey), ServiceDown, "check FLOWVET_API_KEY", 1},
		"control characters":      {sends(402, "a\n\x1b[2J"), ServiceDown, `"a\n\x1b[2J"`, 1},
	} {
		t.Run(name, func(t *testing.T) {
			rig := newChatRig(t, testKey, test.handler)
			_, err := rig.judge(t)
			wantFailure(t, err, test.cause, test.detail)
			if text := fmt.Sprint(err); len(rig.sent()) != test.calls || strings.Contains(text, "sk-Tide") || strings.Contains(text, "in-the-query") {
				t.Errorf("%d calls, want %d; error %v", len(rig.sent()), test.calls, err)
			}
		})
	}
}

func TestChatWaitsAsItIsTold(t *testing.T) {
	const date = "Mon, 01 Jun 2026 10:00:%02d GMT"
	rig := newChatRig(t, "",
		sends(429, "", "Retry-After", "7"),
		sends(503, "", "Retry-After", fmt.Sprintf(date, 30), "Date", fmt.Sprintf(date, 10)),
		sends(500, "", "Retry-After", "soon"),
		answers)
	_, err := rig.judge(t)
	if waits := rig.waits; err != nil || len(waits) != 3 || waits[0] != 7*time.Second || waits[1] != 20*time.Second || waits[2] < 3*time.Second || waits[2] > 4*time.Second {
		t.Errorf("waited %v; error %v", waits, err)
	}
}

func TestChatNeitherSitsOutNorIgnoresALongWait(t *testing.T) {
	for _, seconds := range []string{"3600", "99999999999999999999"} {
		rig := newChatRig(t, "", sends(429, "", "Retry-After", seconds), answers)
		for range 2 {
			_, err := rig.judge(t)
			wantFailure(t, err, ServiceDown, "longer than --timeout")
		}
		if len(rig.sent()) != 1 || len(rig.waits) != 0 {
			t.Errorf("%d calls, and waited %v", len(rig.sent()), rig.waits)
		}
	}
}

func TestChatStalls(t *testing.T) {
	stalls := func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }
	stallsInTheBody := func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprint(w, "{")
		w.(http.Flusher).Flush()
		stalls(w, r)
	}
	for _, handler := range []http.HandlerFunc{stalls, stallsInTheBody} {
		rig := newChatRig(t, "", handler)
		rig.timeout = 100 * time.Millisecond
		_, err := rig.judge(t)
		wantFailure(t, err, TimedOut, "within 100ms")
	}
}

func TestChatIsInterruptedWhileItWaits(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	rig := newChatRig(t, "", sends(429, "", "Retry-After", "50"))
	rig.pacer.sleep = func(ctx context.Context, wait time.Duration) error {
		cancel()
		return sleep(ctx, wait)
	}
	if _, err := Judge(ctx, rig, aggregateRequest(t)); !errors.Is(err, context.Canceled) {
		t.Errorf("error = %v", err)
	}
}

func TestChatFollowsNoRedirect(t *testing.T) {
	other := newChatRig(t, "", answers)
	for _, status := range []int{301, 302, 307, 308} {
		_, err := newChatRig(t, testKey, sends(status, "", "Location", other.server.URL+"/v2?key="+testKey)).judge(t)
		wantFailure(t, err, ServiceDown, `a redirect to "`+other.server.URL+`/v2"`)
	}
	if len(other.sent()) > 0 {
		t.Error("the other server was called")
	}
}

func TestChatSaysWhyItCannotConnect(t *testing.T) {
	rig := newChatRig(t, testKey, answers)
	rig.endpoint.Scheme = "https"
	_, err := rig.judge(t)
	wantFailure(t, err, Unreachable, "/v1/chat/completions: http: server gave HTTP response to HTTPS client")
}

func TestChatHidesTheKeyInAnAnswer(t *testing.T) {
	for key, want := range map[string]string{testKey: "It is [key].", "hunter2": "It is [key].", "selection": "It is selection."} {
		echo := edited("Close.", "It is "+strings.ReplaceAll(key, "/", `\u002f`)+".")
		got, err := newChatRig(t, key, completes("stop", jsonObject{"content": echo})).judge(t)
		if err != nil || got.Answers[0].Reasoning != want {
			t.Errorf("%s: %+v, error %v", key, got, err)
		}
	}
}

func TestNewChat(t *testing.T) {
	for _, test := range []struct{ url, key, want string }{
		{"http://models.example/v1/chat/completions/", "", "http://models.example/v1/chat/completions"},
		{"https://models.example", "", "https://models.example/chat/completions"},
		{"models.example:8000/v1", "", "not an http or https URL"},
		{"http:///hunter2", "", "not an http or https URL"},
		{"https://me:hunter2@models.example", "", "put the key in FLOWVET_API_KEY"},
		{"https://models.example", "Bearer hunter2", "expected the key alone"},
	} {
		evaluator, err := NewChat(ChatOptions{BaseURL: test.url, Key: test.key})
		got := fmt.Sprint(err)
		if err == nil {
			got = evaluator.(*chat).endpoint.String()
		}
		if !strings.Contains(got, test.want) || strings.Contains(got, "hunter2") || strings.Count(got, "/chat/") > 1 {
			t.Errorf("%s: %s", test.url, got)
		}
	}
}
