package source

import (
	"errors"
	"strings"
	"unsafe"

	"github.com/grafana/sobek/ast"
	"github.com/grafana/sobek/file"
	"github.com/grafana/sobek/parser"
)

var errParserPanic = errors.New("the code from here on has a syntax error")

// parseCode runs the full parser on a module from an offset on, if a scan finds that safe.
func parseCode(text string, from int) (*ast.Program, *scanner, *Problem) {
	scanned, problem := scanCode(text, from)
	if problem != nil {
		return nil, nil, problem
	}
	text = patched(text, scanned.patches)
	program, err := callParser(text, from)
	if err == nil {
		return program, scanned, nil
	}
	// The parser can panic while it recovers from an error, which loses that error's place.
	// A shorter text has the same first error, so look for a length that is past it.
	const maxTries = 12
	for low, high, try := from, len(text), 0; errors.Is(err, errParserPanic) && try < maxTries; try++ {
		cut := (low + high) / 2
		_, shorter := callParser(text[:cut], from)
		if list, ok := errors.AsType[parser.ErrorList](shorter); errors.Is(shorter, errParserPanic) {
			high = cut
		} else if ok && strings.Contains(text[min(from+list[0].Offset, cut):cut], " ") && !strings.HasSuffix(list[0].Message, "ILLEGAL") {
			err = shorter
		} else {
			low = cut
		}
	}
	return nil, nil, parseProblem(text, from, err)
}

func callParser(text string, from int) (program *ast.Program, err error) {
	defer func() {
		if recover() != nil {
			err = errParserPanic
		}
	}()
	// The parser numbers a set of files as one text, with a gap after each. So its indexes count from the module's start.
	var files file.FileSet
	if from > 0 {
		files.AddFile("", text[:from-1])
	}
	code := text[from:]
	bytes := unsafe.Slice(unsafe.StringData(code), len(code)) // it would copy a string twice
	// With source maps on, the parser would open whatever file a comment names.
	return parser.ParseFile(&files, "", bytes, parser.IgnoreRegExpErrors, parser.IsModule, parser.WithDisableSourceMaps)
}

func parseProblem(text string, from int, err error) *Problem {
	list, ok := errors.AsType[parser.ErrorList](err)
	if !ok || len(list) == 0 {
		return syntaxError(text, from, err.Error())
	}
	at, message := from+list[0].Offset, list[0].Message
	switch {
	case strings.Contains(message, "nesting depth"):
		return tooDeep(at)
	case strings.HasSuffix(message, "ILLEGAL"):
		message = "unexpected character, or a string that is not closed"
	case strings.HasSuffix(message, "end of input"):
		at, message = len(strings.TrimRight(text, jsonSpace)), "the module ends too early; a bracket is not closed"
	}
	return syntaxError(text, at, strings.ToLower(message[:1])+message[1:])
}
