package evaluator

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"sync"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/flowvet/flowvet/internal/grading"
)

// maxReplyDepth leaves a stored entry, which wraps a reply's evidence, well within what `check` reads.
const maxReplyDepth = 32

var errSecondValue = errors.New("there is more text after the first JSON value")

// extractJSON finds the one JSON value of a reply, after a model's reasoning: the whole text, its only fenced
// block, or the only object in its prose that mayBeReply. It repairs nothing. The Failure's cause is Silent,
// Truncated or Invalid.
func extractJSON(text []byte, mayBeReply func(object []byte) bool) ([]byte, *Failure) {
	text = bytes.TrimSpace(bytes.TrimPrefix(text, []byte("\uFEFF")))
	if len(text) == 0 {
		return nil, fail(Silent, "the reply is empty")
	}
	text, failure := afterReasoning(text)
	if failure != nil {
		return nil, failure
	}
	value := text
	if text[0] != '{' {
		if blocks, objectOutside := fencedBlocks(text); len(blocks) == 1 && !objectOutside {
			value = bytes.TrimSpace(blocks[0])
		}
	}
	err := oneJSONValue(value)
	if err == nil {
		return value, nil
	}
	if isCutOff(err) && bytes.HasPrefix(value, []byte("{")) {
		return nil, notOneObject(value, err)
	}
	objects, failure := objectsInProse(text)
	if failure != nil {
		return nil, failure
	}
	objects = slices.DeleteFunc(objects, func(object []byte) bool { return !mayBeReply(object) })
	switch len(objects) {
	case 0:
		return nil, notOneObject(value, err)
	case 1:
		return objects[0], nil
	}
	return nil, fail(Invalid, "the reply has %d JSON objects; expected one", len(objects))
}

func notOneObject(text []byte, err error) *Failure {
	if isCutOff(err) && bytes.HasPrefix(text, []byte("{")) {
		return fail(Truncated, "its JSON is cut off after %d bytes; if a model wrote it, raise the token limit", len(text))
	}
	return fail(Invalid, "the reply is not one JSON object (%v); it starts %s", grading.DescribeDecodeError(err), excerpt(string(text)))
}

var objectStart = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\{\s*"`) })

// objectsInProse lists the outermost JSON objects of a text. A broken one fails the reply, as it may be the answer that was meant.
func objectsInProse(text []byte) (objects [][]byte, _ *Failure) {
	for {
		start := objectStart().FindIndex(text)
		if start == nil {
			return objects, nil
		}
		text = text[start[0]:]
		length, err := firstJSONValue(text)
		if err != nil {
			return nil, notOneObject(text, err)
		}
		objects, text = append(objects, text[:length]), text[length:]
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
	length, err := firstJSONValue(text)
	if err == nil && len(bytes.TrimSpace(text[length:])) > 0 {
		return errSecondValue
	}
	return err
}

// firstJSONValue gives the length of the JSON value with which a text starts.
func firstJSONValue(text []byte) (length int, err error) {
	decoder := jsontext.NewDecoder(bytes.NewReader(text))
	for {
		token, err := decoder.ReadToken()
		switch {
		case err != nil:
			return 0, err
		case decoder.StackDepth() > maxReplyDepth:
			return 0, fmt.Errorf("it nests deeper than %d levels", maxReplyDepth)
		case token.Kind() == '0':
			if _, err := strconv.ParseFloat(token.String(), 64); err != nil {
				return 0, fmt.Errorf("the number %s is out of range", excerpt(token.String()))
			}
		}
		if decoder.StackDepth() == 0 {
			return int(decoder.InputOffset()), nil
		}
	}
}

func isCutOff(err error) bool {
	return errors.Is(err, io.ErrUnexpectedEOF)
}
