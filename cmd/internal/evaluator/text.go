package evaluator

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"
)

// OneLine fits an evaluator's prose into a message. It also breaks up the marker of a progress line,
// so that no quoted text can tell a reader of the transcript that a grading is done.
func OneLine(text string) string {
	const shown = 600
	text = DefuseMarker(strings.Join(strings.Fields(text), " "))
	if utf8.RuneCountInString(text) > shown {
		return fmt.Sprintf("%.*s…", shown, text)
	}
	return text
}

// Marker starts the lines by which a grading reports its progress.
const Marker = "[GRADING]"

// DefuseMarker breaks up each Marker in text that flowvet did not write.
func DefuseMarker(text string) string { return strings.ReplaceAll(text, Marker, `[GRADING\]`) }

// excerpt quotes the start of an evaluator's text for a message.
func excerpt(text string) string {
	const shown = 200
	if utf8.RuneCountInString(text) > shown {
		return fmt.Sprintf("%.*q…", shown, text)
	}
	return strconv.Quote(text)
}
