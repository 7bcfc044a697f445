package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/flowvet/flowvet/cmd/internal/evaluator"
)

// exitInterrupted is what a shell reports for a program that Ctrl-C ended.
const exitInterrupted = 130

const evaluatorVariable = "FLOWVET_EVALUATOR"

// evaluatorFlags are the flags of every command that asks an evaluator.
type evaluatorFlags struct {
	command, emit, consume, model string
	chat                          evaluator.ChatOptions
	harness                       *choice
	jobs                          int
	timeout                       time.Duration
	force, dryRun                 bool
}

func addEvaluatorFlags(cmd *cobra.Command) *evaluatorFlags {
	e := &evaluatorFlags{harness: newChoice("", evaluator.ClaudeCode, evaluator.Chat)}
	flags := cmd.Flags()
	flags.StringVar(&e.command, "evaluator", "", "run `COMMAND` for each request, with no shell (or set "+evaluatorVariable+")")
	e.harness.addTo(cmd, "harness", "ask through the Claude Code CLI, or a Chat Completions server")
	flags.StringVar(&e.chat.BaseURL, "base-url", "", "the `URL` of the server for --harness chat (its key goes in "+evaluator.KeyVariable+")")
	flags.StringArrayVar(&e.chat.Params, "chat-param", nil, "set a field of each chat request, as `NAME=JSON`, such as temperature=0 (repeatable)")
	flags.StringVar(&e.chat.KeyHeader, "chat-key-header", "", "send the chat server's key in the header `NAME`, such as api-key")
	flags.StringVar(&e.emit, "emit", "", "write the requests to `DIR`, for an agent or a person")
	flags.StringVar(&e.consume, "consume", "", "read the answers from `DIR`")
	flags.StringVar(&e.model, "model", "", "ask for the model `NAME`")
	flags.IntVarP(&e.jobs, "jobs", "j", 4, "at most `N` requests at a time")
	flags.DurationVar(&e.timeout, "timeout", evaluator.DefaultTimeout, "the time that the evaluator may take for one request")
	flags.BoolVar(&e.force, "force", false, "ask again even if nothing has changed")
	flags.BoolVar(&e.dryRun, "dry-run", false, "list what would be asked, and ask and write nothing")
	allowOneOf(cmd, "evaluator", "harness", "emit", "consume")
	_ = errors.Join(cmd.MarkFlagDirname("emit"), cmd.MarkFlagDirname("consume")) // the flags exist
	return e
}

var errNoEvaluator = errors.New("there is no default evaluator: pass --harness claude-code, --harness chat --base-url URL --model NAME, --evaluator 'COMMAND' or --emit DIR, or see what would be asked with --dry-run")

// open returns the evaluator that the flags name, or nil for a dry run that names none.
func (e *evaluatorFlags) open() (evaluator.Evaluator, error) {
	switch {
	case e.jobs < 1:
		return nil, fmt.Errorf("--jobs is %d; expected at least 1", e.jobs)
	case e.timeout <= 0:
		return nil, fmt.Errorf("--timeout is %s; expected a time such as 90s or 5m", e.timeout)
	case strings.HasPrefix(e.model, "-"):
		return nil, fmt.Errorf("--model is %q; expected a model's name", e.model)
	case e.harness.value == evaluator.Chat:
		return e.openChat()
	case e.chat.BaseURL != "":
		return nil, errors.New("--base-url is only for --harness chat")
	case len(e.chat.Params) > 0 || e.chat.KeyHeader != "":
		return nil, errors.New("--chat-param and --chat-key-header are only for --harness chat")
	case e.emit != "":
		return evaluator.NewEmitter(e.emit), nil
	case e.consume != "":
		return evaluator.NewConsumer(e.consume)
	case e.harness.value != "":
		return evaluator.NewClaudeCode(e.timeout)
	case e.command != "":
		return evaluator.NewCommand(e.command, e.timeout)
	case os.Getenv(evaluatorVariable) != "":
		return evaluator.NewCommand(os.Getenv(evaluatorVariable), e.timeout)
	case e.dryRun:
		return nil, nil
	}
	return nil, errNoEvaluator
}

func (e *evaluatorFlags) openChat() (evaluator.Evaluator, error) {
	switch {
	case e.chat.BaseURL == "":
		return nil, errors.New("--harness chat has no default address: pass --base-url, such as http://localhost:11434/v1 for Ollama")
	case e.model == "":
		return nil, errors.New("--harness chat needs --model, with a name that the server knows")
	}
	options := e.chat
	options.Key, options.Timeout = os.Getenv(evaluator.KeyVariable), e.timeout
	return evaluator.NewChat(options)
}

// usesFiles reports whether the evaluator is an exchange of files, which takes no time and needs no cache.
func (e *evaluatorFlags) usesFiles() bool { return e.emit != "" || e.consume != "" }

// exitOnFault is the exit status of a run in which tasks failed.
var exitOnFault = map[evaluator.Fault]exitStatus{evaluator.LocalFault: exitUsage, evaluator.EvaluatorFault: exitEvaluator}

// interruptibly runs work until a signal asks to stop. Evaluators are in process groups of their own,
// which a terminal's signals do not reach, so flowvet has to outlive them to end them.
func (a *app) interruptibly(work func(context.Context) error) error {
	signals := []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGPIPE}
	if !signal.Ignored(syscall.SIGHUP) { // as under nohup
		signals = append(signals, syscall.SIGHUP)
	}
	ctx, stop := signal.NotifyContext(context.Background(), signals...)
	defer func() {
		// After a signal, more are ignored until the exit: npm passes on a Ctrl-C that the terminal has sent too.
		if ctx.Err() == nil {
			stop()
		}
	}()
	err := work(ctx)
	if ctx.Err() != nil && errors.Is(err, context.Canceled) {
		a.warn("interrupted; the answers so far are kept, and a run without --force goes on from there")
		return exitStatus(exitInterrupted)
	}
	return err
}
