package console

import (
	"io"
	"regexp"
	"strings"
)

// terms are the specification's words that a newcomer cannot guess. The meanings hold nothing that a shell acts on,
// as the output of status may be pasted into one.
var terms = []struct {
	word, meaning string
	use           string // a pattern
}{
	{"graded", "not good enough yet: C, D and F need work, and only A and B are stable", `graded [CDF]\b`},
	{"operational", "every part is stable, with an A or a B", `operational\b`},
	{"partial", "some parts have a grade, but not all are stable", `partial\b`},
	{"Area", "a part that is judged by its own questions, such as the About or a skill", `Areas?\b`},
	{"gate", "a selection is graded only once all its members are stable", `gate\b`},
	{"lock", "the members as they were when grading last started", `[lL]ock\b`},
	{"island", "the working folder of grading, by default grading-data", `island\b`},
}

// Glossary is a writer that can explain the terms in what went through it.
type Glossary struct {
	Out       io.Writer
	text      strings.Builder
	explained map[string]bool
}

func (g *Glossary) Write(p []byte) (int, error) {
	g.text.Write(p)
	return g.Out.Write(p)
}

// Explain lists the terms that have been used, and not yet explained.
func (g *Glossary) Explain() {
	if g.explained == nil {
		g.explained = map[string]bool{}
	}
	var rows [][]string
	for _, term := range terms {
		if !g.explained[term.word] && regexp.MustCompile(`\s`+term.use).MatchString(g.text.String()) {
			g.explained[term.word] = true
			rows = append(rows, []string{term.word + ":", term.meaning})
		}
	}
	g.text.Reset()
	Section(g.Out, "Terms", rows)
}
