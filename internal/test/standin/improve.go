package standin

import (
	"os"
	"regexp"
	"strings"
)

var textToImprove = regexp.MustCompile(`(?s)<data-\w+ name="text">\n(.*?)\n</data-`)

// newText is the reply to a request for a better text: the old one, and an addition.
func (s script) newText(r request) object {
	addition := "One more fact.\n"
	if file := s.add; file != "" {
		if s.addSecond != "" && strings.Contains(r.Prompt, "Your earlier text was refused") {
			file = s.addSecond
		}
		text, err := os.ReadFile(file)
		check(err)
		addition = string(text)
	}
	return object{"text": r.Text + "\n" + addition}
}

// reactTo changes the script by a request's iteration, and for one to judge a text that has the mark.
func (s script) reactTo(r request) script {
	s.score += s.rise * float64(r.Iteration)
	if s.mark == "" || r.Task != "" || !strings.Contains(r.Prompt, s.mark) {
		return s
	}
	appendLine(s.touch, "")
	s.score, s.hint, s.fault, s.one = s.markScore, "", s.markFault, s.markOne
	return s
}
