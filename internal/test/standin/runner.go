package standin

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"strings"
	"time"

	"github.com/flowvet/flowvet/rules/source"
)

// runnerRequest is read with the protocol's documented keys, and not with flowvet's own types.
type runnerRequest struct {
	Protocol int      `json:"protocol"`
	File     string   `json:"file"`
	Keys     []string `json:"keys"`
	Docs     string   `json:"docs"`
	Calls    []struct {
		Tool  string `json:"tool"`
		Test  int    `json:"test"`
		Input object `json:"input"`
	} `json:"calls"`
}

type runnerScript struct {
	answer, tool, fault, on, log, save, text, dir, body, url string
	test, docs                                               int
}

func parseRunnerScript(args []string) runnerScript {
	var s runnerScript
	flags := flag.NewFlagSet("runner", flag.ExitOnError)
	flags.StringVar(&s.answer, "answer", "ok", "ok, 404, 503, swallowed, 202, empty, silence, local, echo, large or extreme")
	flags.StringVar(&s.tool, "tool", "", "give -answer only for this tool")
	flags.IntVar(&s.test, "test", 0, "give -answer only for the test of this number")
	flags.StringVar(&s.fault, "fault", "", "crash, hang, flood, unasked, missing, twice, noise or mute")
	flags.StringVar(&s.on, "on", "", "give -answer and -fault only for files whose path holds this text")
	flags.IntVar(&s.docs, "docs", http.StatusOK, "the status of the docs link; 0 is no answer")
	flags.StringVar(&s.text, "text", "Scripted.", `a text in each response and in the docs; \n is a new line`)
	flags.StringVar(&s.log, "log", "", "append a line to this file for each call: the file's name, the tool and the test")
	flags.StringVar(&s.save, "save", "", "keep each request, and the environment, in this folder")
	flags.StringVar(&s.dir, "dir", "", "the folder that the request's file is relative to, if not the working folder")
	flags.StringVar(&s.body, "body", "", "a file with the JSON of each working response")
	flags.StringVar(&s.url, "url", "", "report each failed call as a GET of this address with its input as the query, and -text as its answer")
	_ = flags.Parse(args) // exits on an error
	s.text = strings.ReplaceAll(s.text, `\n`, "\n")
	return s
}

// Runner is the main function of a runner that follows its flags. It runs no schema and calls no host.
// A working response has the shape that its tool declares.
func Runner() {
	input, err := io.ReadAll(os.Stdin)
	check(err)
	_, err = os.Stdout.Write(parseRunnerScript(os.Args[1:]).respond(input))
	check(err)
}

// RunnerFunc is [Runner] without a process. It cannot crash or hang, and has no keys to echo.
func RunnerFunc(args ...string) func(request []byte) []byte { return parseRunnerScript(args).respond }

func (s runnerScript) respond(input []byte) []byte {
	var r runnerRequest
	check(json.Unmarshal(input, &r))
	if r.Protocol != 1 || r.File == "" || r.Keys == nil || r.Calls == nil {
		check(fmt.Errorf("not a request of protocol 1: %.200s", input))
	}
	if s.save != "" {
		name := filepath.Join(s.save, strings.TrimSuffix(path.Base(r.File), ".mjs"))
		check(os.MkdirAll(s.save, 0o700))
		check(os.WriteFile(name+".json", input, 0o600))
		check(os.WriteFile(name+".env", []byte(strings.Join(os.Environ(), "\n")+"\n"), 0o600))
	}
	if !strings.Contains(r.File, s.on) {
		s.answer, s.fault = "ok", ""
	}
	if s.answer == "echo" {
		s.text = echoOf(r.Keys)
	}
	tools := declaredTools(filepath.Join(s.dir, r.File))
	results := []object{}
	for _, call := range r.Calls {
		appendLine(s.log, fmt.Sprintf("%s %s %d", path.Base(r.File), call.Tool, call.Test))
		answer := "ok"
		if cmp.Or(s.tool, call.Tool) == call.Tool && cmp.Or(s.test, call.Test) == call.Test {
			answer = s.answer
		}
		result := s.result(answer, call.Test, tools.Get(call.Tool, "output", "schema"))
		result["tool"], result["test"], result["durationMs"] = call.Tool, call.Test, 5
		if s.url != "" && result["status"] == false {
			result["request"], result["answer"] = "GET "+s.url+"?"+queryOf(call.Input), s.text
		}
		results = append(results, result)
	}
	return s.deliver(r, results)
}

func queryOf(input object) string {
	query := url.Values{}
	for key, value := range input {
		query.Set(key, fmt.Sprint(value))
	}
	return query.Encode()
}

// echoOf spells the keys in each of the ways in which an API may send them back.
func echoOf(keys []string) string {
	var forms []string
	for _, name := range keys {
		key := os.Getenv(name)
		forms = append(forms, key, url.QueryEscape(key), base64.StdEncoding.EncodeToString([]byte("user:"+key)))
	}
	return "You sent " + strings.Join(forms, " and ") + "."
}

func (s runnerScript) result(answer string, test int, output *source.Value) object {
	succeed := func(response any, statuses ...int) object {
		text, err := json.Marshal(response)
		check(err)
		return object{"status": true, "http": append([]int{}, statuses...), "response": response, "responseBytes": len(text)}
	}
	fail := func(status int, message string) object {
		return object{"status": false, "http": []int{status}, "error": message, "responseBytes": 0}
	}
	records := responseFor(output, s.text, test)
	if s.body != "" {
		body, err := os.ReadFile(s.body)
		check(err)
		records = json.RawMessage(body)
	}
	switch answer {
	case "ok":
		return succeed(records, http.StatusOK)
	case "local":
		return succeed(records)
	case "202":
		return succeed(records, http.StatusAccepted)
	case "swallowed":
		return succeed(object{"error": "Not allowed."}, http.StatusUnauthorized)
	case "empty":
		return succeed([]object{}, http.StatusOK)
	case "404":
		return fail(http.StatusNotFound, "HTTP 404: Not Found")
	case "503":
		return fail(http.StatusServiceUnavailable, "HTTP 503: Service Unavailable")
	case "silence":
		return fail(0, "No response received from server.")
	case "echo":
		if test == 3 { // two that work are enough for any tool
			return fail(http.StatusForbidden, s.text)
		}
		return succeed(records, http.StatusOK)
	case "large", "extreme":
		text, err := json.Marshal(records)
		check(err)
		result := succeed(string(text[:len(text)-1]), http.StatusOK)
		result["responseBytes"] = map[string]int{"large": 2 << 20, "extreme": 11 << 20}[answer]
		return result
	}
	check(fmt.Errorf("unknown answer %q", answer))
	return nil
}

func (s runnerScript) deliver(r runnerRequest, results []object) []byte {
	prefix := ""
	switch s.fault {
	case "":
	case "crash":
		check(fmt.Errorf("the runner broke down. %s", s.text))
	case "hang":
		time.Sleep(time.Hour)
	case "flood":
		return []byte(strings.Repeat("x", 5<<20))
	case "mute":
		return nil
	case "noise":
		prefix = "Loading the schema.\n"
	case "unasked":
		results = append(results, object{"tool": "dropTables", "test": 1, "status": true})
	case "twice":
		results = append(results, results[0])
	case "missing":
		results = results[1:]
	default:
		check(fmt.Errorf("unknown fault %q", s.fault))
	}
	reply := object{"results": results}
	if r.Docs != "" {
		reply["docs"] = object{"http": s.docs, "text": s.text}
	}
	text, err := json.Marshal(reply)
	check(err)
	return append([]byte(prefix), text...)
}
