package standin

import (
	"cmp"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v5"
)

// The environment variables that steer Claude, whose arguments are not the test's to choose.
const (
	ClaudeFault = "STANDIN_CLAUDE_FAULT"
	ClaudeLog   = "STANDIN_CLAUDE_LOG"
)

// Claude is the main function of a stand-in for the Claude Code CLI. It refuses a call that its
// documentation does not allow or that would be unsafe, and prints the documented result shapes.
func Claude() {
	schema, model := checkClaudeCall()
	prompt, err := io.ReadAll(os.Stdin)
	check(err)

	r := requestOf(string(prompt))
	appendLine(os.Getenv(ClaudeLog), r.Area)
	s, _ := parseScript(nil)
	reply := s.reply(r)
	var plain any
	check(json.Unmarshal([]byte(marshal(reply)), &plain))
	check(schema.Validate(plain))

	result := object{
		"type": "result", "subtype": "success", "is_error": false, "stop_reason": "end_turn", "num_turns": 2,
		"session_id": "0", "total_cost_usd": 0.01, "permission_denials": []any{}, "result": "",
		"modelUsage":        object{"a-small-model": object{"outputTokens": 3}, cmp.Or(model, "default-model"): object{"outputTokens": 900}},
		"usage":             object{"input_tokens": 4, "cache_creation_input_tokens": 30, "cache_read_input_tokens": 200, "output_tokens": 900},
		"structured_output": reply,
	}
	fault, verbose := strings.CutPrefix(os.Getenv(ClaudeFault), "verbose:")
	exit := spoilResult(result, fault)
	if verbose {
		earlier := object{"type": "result", "subtype": "success", "structured_output": object{}}
		fmt.Println(marshal([]object{{"type": "system", "subtype": "init", "errors": 0}, earlier, result, {"type": "system", "result": object{}}}))
	} else {
		fmt.Println(marshal(result))
	}
	os.Exit(exit)
}

func checkClaudeCall() (schema *jsonschema.Schema, model string) {
	flags := flag.NewFlagSet("claude", flag.ExitOnError)
	schemaText := flags.String("json-schema", "", "")
	flags.StringVar(&model, "model", "", "")
	wanted := map[string]string{"output-format": "json", "tools": "", "disallowedTools": "mcp__*", "setting-sources": "user"}
	for name := range wanted {
		flags.String(name, "the default", "")
	}
	for _, name := range []string{"p", "strict-mcp-config", "no-session-persistence", "disable-slash-commands", "safe-mode"} {
		flags.Bool(name, false, "")
		wanted[name] = "true"
	}
	_ = flags.Parse(os.Args[1:]) // exits on an error
	for name, want := range wanted {
		if got := flags.Lookup(name).Value.String(); got != want {
			check(fmt.Errorf("--%s is %q, not %q", name, got, want))
		}
	}
	for _, name := range []string{"CLAUDE_CODE_DISABLE_CLAUDE_MDS", "CLAUDE_CODE_DISABLE_ATTACHMENTS"} {
		if os.Getenv(name) != "1" {
			check(fmt.Errorf("%s is not set", name))
		}
	}
	if files, err := os.ReadDir("."); err != nil || len(files) > 0 || flags.NArg() > 0 {
		check(errors.New("want an empty working folder, and the prompt on standard input"))
	}

	var top struct {
		Dialect string `json:"$schema"`
		Type    string `json:"type"`
	}
	check(json.Unmarshal([]byte(*schemaText), &top))
	if top.Type != "object" || top.Dialect != "" && !strings.Contains(top.Dialect, "draft-07") {
		check(errors.New("--json-schema is not a draft-07 schema of an object"))
	}
	compiler := jsonschema.NewCompiler()
	compiler.Draft = jsonschema.Draft7
	check(compiler.AddResource("reply.json", strings.NewReader(*schemaText)))
	schema, err := compiler.Compile("reply.json")
	check(err)
	return schema, model
}

// spoilResult turns a good result into one of the documented or reported bad ones, and gives the exit code.
func spoilResult(result object, fault string) int {
	switch fault {
	case "":
	case "rate-limit":
		result["is_error"], result["result"], result["api_error_status"] = true, "API Error: rate limit reached", 429
	case "login":
		result["is_error"], result["result"] = true, "Not logged in"
		delete(result, "structured_output")
		return 1
	case "retries":
		result["subtype"], result["is_error"], result["errors"] = "error_max_structured_output_retries", true, []string{"gave up"}
		delete(result, "structured_output")
		delete(result, "result")
		return 1
	case "text-only":
		result["result"] = "```json\n" + marshal(result["structured_output"]) + "\n```"
		delete(result, "structured_output")
	case "token-limit":
		result["stop_reason"], result["result"] = "max_tokens", `{"score": 4, "reason": "The`
		delete(result, "structured_output")
	case "refusal":
		result["stop_reason"], result["result"] = "refusal", "I cannot help with that."
		delete(result, "structured_output")
	case "empty-output":
		result["structured_output"] = object{}
	case "empty-result":
		clear(result)
	case "good-but-exit-1":
		return 1
	case "silent":
		os.Exit(0)
	default:
		check(fmt.Errorf("unknown fault %q", fault))
	}
	return 0
}
