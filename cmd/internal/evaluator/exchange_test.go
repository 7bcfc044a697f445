package evaluator

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/flowvet/flowvet/internal/test/testenv"
)

// emit writes the request and returns the path of its answer.
func emit(t *testing.T, dir string, request *Request) string {
	t.Helper()
	_, err := Judge(t.Context(), NewEmitter(dir), request)
	waiting, ok := errors.AsType[*Unanswered](err)
	if !ok {
		t.Fatalf("error = %v, want a waiting request", err)
	}
	return strings.TrimSuffix(waiting.Request, requestSuffix) + answerSuffix
}

func answer(t *testing.T, path, text string) {
	t.Helper()
	testenv.Write(t, filepath.Dir(path), map[string]string{filepath.Base(path): text})
}

func consumer(t *testing.T, dir string) *Exchange {
	t.Helper()
	exchange, err := NewConsumer(dir)
	if err != nil {
		t.Fatal(err)
	}
	return exchange
}

func TestAnAnswerIsTakenOnce(t *testing.T) {
	dir, request := filepath.Join(t.TempDir(), "new"), aggregateRequest(t)
	path := emit(t, dir, request)
	exchange := consumer(t, dir)

	answer(t, path, edited("4,", "6,"))
	_, err := Judge(t.Context(), exchange, request)
	wantFailure(t, err, Invalid, "score is 6")

	answer(t, path, good)
	if emit(t, dir, request) != path {
		t.Fatal("the same request has another name")
	}
	if got, err := Judge(t.Context(), exchange, request); err != nil || len(got.Answers) != 2 {
		t.Fatalf("%+v, error %v", got, err)
	}
	if err := exchange.Close(request); err != nil {
		t.Fatal(err)
	}
	if _, err := os.Stat(path); err == nil {
		t.Error("the answer is still in view")
	}
	if kept := testenv.Read(t, filepath.Join(dir, consumedFolder, filepath.Base(path))); kept != good {
		t.Errorf("kept %q", kept)
	}
}

func TestAnAnswerToAnEarlierRequestIsRefusedAndKept(t *testing.T) {
	for name, change := range map[string]func(*Request){
		"prompt":  func(r *Request) { r.Prompt += "edited" },
		"binding": func(r *Request) { r.Binding = "edited" },
	} {
		for _, emitAgainFirst := range []bool{false, true} {
			dir, request := t.TempDir(), aggregateRequest(t)
			late := emit(t, dir, request)
			change(request)
			if emitAgainFirst {
				emit(t, dir, request)
			}
			answer(t, late, good)
			_, err := Judge(t.Context(), consumer(t, dir), request)
			wantFailure(t, err, OutOfDate, "has changed")
			if testenv.Read(t, filepath.Join(dir, outdatedFolder, filepath.Base(late))) != good {
				t.Errorf("%s: the answer was not kept", name)
			}
			if open, _ := filepath.Glob(filepath.Join(dir, "*"+requestSuffix)); len(open) != 1 {
				t.Errorf("%s: open requests %v, want the new one", name, open)
			}
		}
	}
}

func TestSubjectsKeepToTheirOwnFiles(t *testing.T) {
	dir := t.TempDir()
	subjects := []string{"a", "a--b", "a--0123456789ab", "../a", "ä", "ö", strings.Repeat("x", 300), strings.Repeat("x", 301)}
	for _, subject := range subjects {
		request := aggregateRequest(t)
		request.Subject = subject
		emit(t, dir, request)
	}
	if files, err := os.ReadDir(dir); err != nil || len(files) != 2*len(subjects) {
		t.Errorf("%d files for %d subjects, error %v", len(files), len(subjects), err)
	}
}

func TestAHugeAnswerFileIsRefused(t *testing.T) {
	dir, request := t.TempDir(), aggregateRequest(t)
	answer(t, emit(t, dir, request), good+strings.Repeat(" ", MaxReply))
	_, err := Judge(t.Context(), consumer(t, dir), request)
	wantFailure(t, err, Flooded, "4 MiB")
}
