package evaluator

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"sync"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/flowvet/flowvet/internal/grading"
)

// maxReplyDepth leaves a stored entry, which wraps a reply's evidence, well within what `check` reads.
const maxReplyDepth = 32

var errSecondValue = errors.New("there is more text after the first JSON value")

// extractJSON finds the one JSON value of a reply: all that follows a model's reasoning, or the only
// fenced block there. It repairs nothing. The error is a *Failure with the cause Silent, Truncated or Invalid.
func extractJSON(text []byte) ([]byte, *Failure) {
	text = bytes.TrimSpace(bytes.TrimPrefix(text, []byte("\uFEFF")))
	if len(text) == 0 {
		return nil, fail(Silent, "the reply is empty")
	}
	text, failure := afterReasoning(text)
	if failure != nil {
		return nil, failure
	}
	if text[0] != '{' {
		blocks, outside := fencedBlocks(text)
		switch {
		case len(blocks) > 1:
			return nil, fail(Invalid, "the reply has %d fenced blocks; expected one JSON object", len(blocks))
		case len(blocks) == 1 && outside:
			return nil, fail(Invalid, "the reply has JSON both inside and outside its fenced block; expected one JSON object")
		case len(blocks) == 1:
			text = bytes.TrimSpace(blocks[0])
		}
	}
	switch err := oneJSONValue(text); {
	case err == nil:
		return text, nil
	case isCutOff(err) && bytes.HasPrefix(text, []byte("{")):
		return nil, fail(Truncated, "its JSON is cut off after %d bytes; if a model wrote it, raise the token limit", len(text))
	default:
		return nil, fail(Invalid, "the reply is not one JSON object (%v); it starts %s", grading.DescribeDecodeError(err), excerpt(string(text)))
	}
}

const (
	reasoningTags  = `(?:think|thinking|thought|reasoning)`
	reasoningClose = `(?i)(?:</` + reasoningTags + `>|\[/think\])`
)

var (
	reasoningStart = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)^(?:<` + reasoningTags + `>|\[think\])`) })
	reasoningEnd   = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(reasoningClose) })
	// Inside a JSON string, no line break and no key can follow a tag.
	certainReasoningEnd = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(` + reasoningClose + `)[ \t]*(?:[\r\n]|\{\s*"\w)`) })
)

// afterReasoning drops what a model thought before it answered, with any draft in it. The opening tag
// may be missing, as some chat templates put it in the prompt.
func afterReasoning(text []byte) ([]byte, *Failure) {
	if ends := certainReasoningEnd().FindAllSubmatchIndex(text, -1); len(ends) > 0 {
		text = bytes.TrimSpace(text[ends[len(ends)-1][3]:])
	}
	for reasoningStart().Match(text) {
		end := reasoningEnd().FindIndex(text)
		if end == nil {
			return nil, fail(Truncated, "it ends inside the model's reasoning; raise the token limit")
		}
		text = bytes.TrimSpace(text[end[1]:])
	}
	if len(text) == 0 {
		return nil, fail(Silent, "the model wrote its reasoning, and no answer")
	}
	return text, nil
}

// fencedBlocks returns the contents of Markdown code fences, and whether an object starts outside them.
// A line of JSON cannot start with a backtick, so a fence inside a string does not count.
func fencedBlocks(text []byte) (blocks [][]byte, objectOutside bool) {
	start, offset := -1, 0
	for line := range bytes.Lines(text) {
		trimmed := bytes.TrimSpace(line)
		switch isFence := bytes.HasPrefix(trimmed, []byte("```")); {
		case isFence && start < 0:
			start = offset + len(line)
		case isFence:
			blocks, start = append(blocks, text[start:offset]), -1
		case start < 0 && bytes.HasPrefix(trimmed, []byte("{")):
			objectOutside = true
		}
		offset += len(line)
	}
	if start >= 0 {
		blocks = append(blocks, text[start:])
	}
	return blocks, objectOutside
}

// oneJSONValue refuses what encoding/json would let through: a repeated key and bad UTF-8.
func oneJSONValue(text []byte) error {
	decoder := jsontext.NewDecoder(bytes.NewReader(text))
	for {
		token, err := decoder.ReadToken()
		switch {
		case err != nil:
			return err
		case decoder.StackDepth() > maxReplyDepth:
			return fmt.Errorf("it nests deeper than %d levels", maxReplyDepth)
		case token.Kind() == '0':
			if _, err := strconv.ParseFloat(token.String(), 64); err != nil {
				return fmt.Errorf("the number %s is out of range", excerpt(token.String()))
			}
		}
		if decoder.StackDepth() == 0 {
			break
		}
	}
	if len(bytes.TrimSpace(text[decoder.InputOffset():])) > 0 {
		return errSecondValue
	}
	return nil
}

func isCutOff(err error) bool {
	return errors.Is(err, io.ErrUnexpectedEOF)
}
