// Package standin holds scripted evaluators for tests. They make up their answers, so only test
// binaries may import it.
package standin

import (
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"
)

// request is read with the protocol's documented keys, and not with flowvet's own types.
type request struct {
	Protocol  int    `json:"protocol"`
	Task      string `json:"task"`
	Text      string `json:"text"`
	Area      string `json:"area"`
	SkillID   string `json:"skillId"`
	SchemaID  string `json:"schemaId"`
	Iteration int    `json:"iteration"`
	Prompt    string `json:"prompt"`
	Questions []struct {
		ID string `json:"id"`
	} `json:"questions"`
}

func (r request) subject() string {
	if r.SkillID+r.SchemaID != "" {
		return r.SkillID + r.SchemaID
	}
	return r.Area
}

type object = map[string]any

type script struct {
	score                        float64
	stale                        bool
	fault, on, log, save         string
	model, hint, target, reason  string
	veto, weak                   string
	verdict, failing, tool, hold string

	add, addSecond, mark, markFault, touch string
	markScore, rise                        float64
	markOne, one                           bool
}

func parseScript(args []string) (script, []string) {
	var s script
	flags := flag.NewFlagSet("evaluator", flag.ExitOnError)
	flags.Float64Var(&s.score, "score", 5, "the score of every question")
	flags.BoolVar(&s.stale, "stale", false, "score only the first question, and answer the others with stale")
	flags.StringVar(&s.fault, "fault", "", "how to misbehave")
	flags.StringVar(&s.on, "on", "", "misbehave and give hints only for this area, skill or schema")
	flags.StringVar(&s.log, "log", "", "append a line to this file for each call")
	flags.StringVar(&s.save, "save", "", "keep each request and prompt in this folder")
	flags.StringVar(&s.model, "model", "", "the model to name")
	flags.StringVar(&s.hint, "hint", "", "give hints of these priorities, separated by commas")
	flags.StringVar(&s.target, "target", "members", "the hints' targetField")
	flags.StringVar(&s.reason, "reason", "Scripted.", `the reasoning and the suggestion; \n is a new line`)
	flags.StringVar(&s.verdict, "verdict", "pass", "the verdict of every eligibility question")
	flags.StringVar(&s.failing, "failing", "", "the eligibility question that fails")
	flags.StringVar(&s.tool, "tool", "", "the tool at which it fails")
	flags.StringVar(&s.veto, "veto", "", "veto a schema with this trigger")
	flags.StringVar(&s.weak, "weak", "", "give 1 on each question about this tool or skill of a provider")
	flags.StringVar(&s.hold, "hold", "", "while hanging, lock this file, and create it with .ready added")
	flags.StringVar(&s.add, "add", "", "improve a text by adding this file's")
	flags.StringVar(&s.addSecond, "add-second", "", "add this file's instead, once a text was refused")
	flags.StringVar(&s.mark, "mark", "", "judge a prompt that has this text by the -mark flags, and give no hints")
	flags.Float64Var(&s.markScore, "mark-score", 5, "the score there")
	flags.StringVar(&s.markFault, "mark-fault", "", "how to misbehave there")
	flags.BoolVar(&s.markOne, "mark-one", false, "give its first question a 1")
	flags.StringVar(&s.touch, "mark-edit", "", "add a line to this file meanwhile")
	flags.Float64Var(&s.rise, "rise", 0, "add this to the score for each iteration")
	_ = flags.Parse(args) // exits on an error
	s.reason = strings.ReplaceAll(s.reason, `\n`, "\n")
	return s, flags.Args()
}

// Evaluator is the main function of an evaluator that follows its flags. Given a folder, it answers the
// request files there instead of standard input.
func Evaluator() {
	s, folders := parseScript(os.Args[1:])
	if len(folders) > 0 {
		s.answerFiles(folders[0])
		return
	}
	if s.fault == "deaf" {
		fmt.Print(`{"answers": [], "improvementHints": []}`)
		return
	}
	input, err := io.ReadAll(os.Stdin)
	check(err)
	fmt.Print(s.respond(input))
}

func (s script) answerFiles(dir string) {
	files, err := filepath.Glob(filepath.Join(dir, "*.request.json"))
	check(err)
	for _, file := range files {
		input, err := os.ReadFile(file)
		check(err)
		check(os.WriteFile(strings.TrimSuffix(file, ".request.json")+".answer.json", []byte(s.respond(input)), 0o600))
	}
}

func (s script) respond(input []byte) string {
	var r request
	check(json.Unmarshal(input, &r))
	if r.Protocol != 1 || r.Prompt == "" || (len(r.Questions) == 0) != (r.Task == "improve") {
		check(fmt.Errorf("not a request of protocol 1: %.200s", input))
	}
	name := strings.TrimPrefix(r.Task+"-"+r.subject(), "-")
	appendLine(s.log, fmt.Sprintf("%s %d", name, r.Iteration))
	if s.save != "" {
		check(os.MkdirAll(s.save, 0o700))
		check(os.WriteFile(filepath.Join(s.save, name+".json"), input, 0o600))
		check(os.WriteFile(filepath.Join(s.save, name+".md"), []byte(r.Prompt), 0o600))
	}
	s = s.reactTo(r)
	if s.on != "" && s.on != r.subject() {
		s.fault, s.hint, s.failing, s.veto = "", "", "", ""
	}
	return s.misbehave(r, s.reply(r))
}

func (s script) reply(r request) object {
	if r.Task == "improve" {
		return s.newText(r)
	}
	answers, hints := []object{}, []object{}
	for _, question := range r.Questions {
		answer := object{"questionId": question.ID, "reasoning": s.reason}
		switch {
		case s.one && len(answers) == 0, s.weak != "" && strings.HasSuffix(question.ID, "@"+s.weak):
			answer["score"] = 1
		case s.stale && len(answers) > 0:
			answer["score"] = "stale"
		case r.Area != "eligibility":
			answer["score"] = s.score
		case question.ID != s.failing:
			answer["verdict"] = s.verdict
		default:
			answer["verdict"], answer["tools"] = "fail", strings.Fields(s.tool)
		}
		answers = append(answers, answer)
	}
	priorities := strings.FieldsFunc(s.hint, func(r rune) bool { return r == ',' })
	for i, priority := range priorities {
		suggestion := s.reason
		if i < len(priorities)-1 { // equal ones would be merged
			suggestion = fmt.Sprintf("Hint %d.", i+1)
		}
		hints = append(hints, object{"targetField": s.target, "suggestion": suggestion, "priority": priority})
	}
	reply := object{"answers": answers}
	if r.Area != "eligibility" {
		reply["improvementHints"] = hints
	}
	if s.veto != "" && r.Area == "tools-aggregate-schema" {
		reply["veto"] = object{"triggeredBy": s.veto, "evidence": s.reason, "reasoning": s.reason}
	}
	if s.model != "" {
		reply["model"] = s.model
	}
	return reply
}

func (s script) misbehave(r request, reply object) string {
	answers, _ := reply["answers"].([]object)
	switch s.fault {
	case "":
	case "crash":
		check(fmt.Errorf("out of credit: %s", s.reason))
	case "hang":
		s.hang()
	case "flood":
		for {
			fmt.Print(strings.Repeat(" ", 1<<16))
		}
	case "empty":
		return ""
	case "cut-off":
		return `{"answers": [{"score": 4, "reasoning": "The`
	case "off-schema":
		return "{}"
	case "fenced":
		return "Here it is:\n```json\n" + marshal(reply) + "\n```\n"
	case "blocker":
		reply = object{"blocker": "cannot judge", "reason": s.reason}
	case "six":
		answers[0]["score"] = 6
	case "six-once":
		if !strings.Contains(r.Prompt, "earlier reply was refused") {
			answers[0]["score"] = 6
		}
	case "no-na-reason":
		answers[0]["score"] = "n/a"
	case "threshold":
		reply["answers"] = append(answers, object{"questionId": "Q-selection-aggregate-01", "score": "pass", "reasoning": s.reason})
	default:
		check(fmt.Errorf("unknown fault %q", s.fault))
	}
	return marshal(reply)
}

// hang holds a lock, which is free again exactly when this process is gone.
func (s script) hang() {
	if s.hold != "" {
		lock := flock.New(s.hold)
		check(lock.Lock())
		defer func() { check(lock.Unlock()) }()
		check(os.WriteFile(s.hold+".ready", nil, 0o600))
	}
	time.Sleep(time.Minute)
}

func appendLine(path, line string) {
	if path == "" {
		return
	}
	file, err := os.OpenFile(path, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	check(err)
	_, err = fmt.Fprintln(file, line)
	check(err)
	check(file.Close())
}

func marshal(value any) string {
	text, err := json.Marshal(value)
	check(err)
	return string(text)
}

func check(err error) {
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(9)
	}
}
