package evaluator

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/flowvet/flowvet/internal/atomicfile"
)

// The files of one request. The prompt is there a second time for readers that stumble over a long JSON string.
const (
	requestSuffix = ".request.json"
	promptSuffix  = ".prompt.md"
	answerSuffix  = ".answer.json"
)

var suffixes = []string{requestSuffix, promptSuffix, answerSuffix}

// Where the files of a request go once it is closed. Nothing is deleted: an answer cost someone work.
const (
	consumedFolder = "consumed"
	outdatedFolder = "outdated"
)

const digestLength = 12

// Unanswered is the error of a request that has been written out and has no answer yet.
type Unanswered struct {
	Request string // the path of its file
}

func (w *Unanswered) Error() string { return "waiting for an answer to " + w.Request }

// Exchange is an evaluator made of files in a folder, for an agent or a person. A file's name ends in
// a digest of its request, so an answer can only ever be taken for the request that it was given to.
type Exchange struct {
	dir     string
	consume bool

	mutex sync.Mutex
	known map[string][]string // the requests in the folder, by subject; read once, as there may be thousands
}

// NewEmitter returns an Exchange that writes requests and reads no answers.
func NewEmitter(dir string) *Exchange {
	return &Exchange{dir: dir}
}

// NewConsumer returns an Exchange that reads answers, and writes the requests that have none.
func NewConsumer(dir string) (*Exchange, error) {
	if _, err := os.ReadDir(dir); err != nil {
		return nil, fmt.Errorf("--consume needs the folder that --emit wrote: %w", err)
	}
	return &Exchange{dir: dir, consume: true}, nil
}

// Dir is the folder of the files.
func (e *Exchange) Dir() string { return e.dir }

// Consumes reports whether answers are read.
func (e *Exchange) Consumes() bool { return e.consume }

// Identity has no fingerprint: anyone may have written an answer.
func (e *Exchange) Identity() Identity { return Identity{Name: "answer-file"} }

// Evaluate returns the request's answer file. Without one, it writes the request and returns a *Unanswered.
func (e *Exchange) Evaluate(_ context.Context, request *Request) (Output, error) {
	text, name, err := fileOf(request)
	if err != nil {
		return Output{}, err
	}
	outdated, err := e.archive(fileSafe(request.Subject), name)
	if err != nil {
		return Output{}, err
	}
	base := filepath.Join(e.dir, name)
	if e.consume {
		answer, err := readAnswer(base + answerSuffix)
		if !errors.Is(err, fs.ErrNotExist) {
			return Output{Text: answer, Final: true}, err
		}
	}
	if err := os.MkdirAll(e.dir, 0o777); err != nil {
		return Output{}, err
	}
	// The request comes last, since that is the file that others watch for.
	if err := errors.Join(atomicfile.Replace(base+promptSuffix, []byte(request.Prompt)), atomicfile.Replace(base+requestSuffix, text)); err != nil {
		return Output{}, err
	}
	if e.consume && outdated != "" {
		return Output{}, e.refusal(outdated, "the request to answer is "+base+requestSuffix)
	}
	return Output{}, &Unanswered{Request: base + requestSuffix}
}

// Withdraw sets aside what was emitted on a subject that is not to be asked about now. If that had an
// answer which was about to be read, the error is a *Failure.
func (e *Exchange) Withdraw(subject string) error {
	outdated, err := e.archive(fileSafe(subject), "")
	if err != nil || outdated == "" || !e.consume {
		return err
	}
	return e.refusal(outdated, "there is no new request for it yet")
}

func (e *Exchange) refusal(name, next string) *Failure {
	return fail(OutOfDate, "what is asked has changed since %s was emitted; it is now in %s, and %s", name, filepath.Join(e.dir, outdatedFolder), next)
}

// Close moves the files of a request whose answer has been stored, so that only open requests are in view.
func (e *Exchange) Close(request *Request) error {
	_, name, err := fileOf(request)
	if err != nil {
		return err
	}
	return e.move(name, consumedFolder)
}

// ClosedAnswer returns the answer that a request had when it was closed, unless it has been opened again since.
func (e *Exchange) ClosedAnswer(request *Request) ([]byte, bool) {
	_, name, err := fileOf(request)
	if err != nil || e.has(name+requestSuffix) || e.has(name+answerSuffix) {
		return nil, false
	}
	answer, err := readAnswer(filepath.Join(e.dir, consumedFolder, name+answerSuffix))
	return answer, err == nil
}

func (e *Exchange) has(file string) bool {
	_, err := os.Lstat(filepath.Join(e.dir, file))
	return err == nil
}

func fileOf(request *Request) (text []byte, name string, err error) {
	text, err = encode(request, "  ")
	// The prompt holds all else that is asked. Which model is wished for does not change the question.
	sum := sha256.Sum256(fmt.Appendf(nil, "%q %q %s", request.Binding, request.Prompt, request.ResponseSchema))
	return text, fmt.Sprintf("%s--%x", fileSafe(request.Subject), sum[:digestLength/2]), err
}

// fileSafe keeps a subject to one short path element. What had to be changed is made unique by a hash.
func fileSafe(subject string) string {
	const longest = 150
	safe := strings.Map(func(r rune) rune {
		if r >= 'a' && r <= 'z' || r >= 'A' && r <= 'Z' || r >= '0' && r <= '9' || r == '-' || r == '_' || r == '.' {
			return r
		}
		return '_'
	}, subject)
	safe = strings.TrimLeft(safe[:min(len(safe), longest)], ".-")
	if safe == subject {
		return safe
	}
	sum := sha256.Sum256([]byte(subject))
	return fmt.Sprintf("%s_%x", safe, sum[:4])
}

// archive moves the files of all requests on a subject but the one to keep. It names one that had an answer.
func (e *Exchange) archive(subject, keep string) (answered string, err error) {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	if e.known == nil {
		if e.known, err = requestsIn(e.dir); err != nil {
			return "", err
		}
	}
	for _, name := range e.known[subject] {
		if name == keep {
			continue
		}
		if e.has(name + answerSuffix) {
			answered = name
		}
		if err := e.move(name, outdatedFolder); err != nil {
			return "", err
		}
	}
	delete(e.known, subject)
	if keep != "" {
		e.known[subject] = []string{keep}
	}
	return answered, nil
}

// requestsIn lists the names of the requests that have a file in a folder, by subject.
func requestsIn(dir string) (map[string][]string, error) {
	files, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	names := map[string][]string{}
	for _, file := range files {
		for _, suffix := range suffixes {
			name, ours := strings.CutSuffix(file.Name(), suffix)
			if !ours || len(name) < digestLength {
				continue
			}
			subject, ours := strings.CutSuffix(name[:len(name)-digestLength], "--")
			if ours && !slices.Contains(names[subject], name) {
				names[subject] = append(names[subject], name)
			}
		}
	}
	return names, nil
}

// move puts the files of a request into a subfolder.
func (e *Exchange) move(name, folder string) error {
	if err := os.MkdirAll(filepath.Join(e.dir, folder), 0o777); err != nil {
		return err
	}
	for _, suffix := range suffixes {
		err := os.Rename(filepath.Join(e.dir, name+suffix), filepath.Join(e.dir, folder, name+suffix))
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

func readAnswer(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	text, err := io.ReadAll(io.LimitReader(file, MaxReply+1))
	if len(text) > MaxReply {
		return nil, fail(Flooded, "%s is larger than %d MiB", path, MaxReply>>20)
	}
	return text, err
}
