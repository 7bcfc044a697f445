package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/flowvet/flowvet/rules/source"
)

const (
	directiveWord = "flowvet-ignore"
	// reasonPlaceholder is what the language server's quick fix writes for the author to replace.
	reasonPlaceholder = "state the reason here"
)

// directive is one code of a suppression comment.
type directive struct {
	rule *Rule
	at   source.Span
	line int // 0 for the whole file
}

type coverage struct {
	code string
	line int
}

// suppress drops the findings that comments cover, and reports the comments that are at fault.
func (p *filePass) suppress() {
	mayBeDirective := func(comment source.Span) bool { return strings.Contains(p.file.Slice(comment), directiveWord) }
	if !slices.ContainsFunc(p.file.Comments, mayBeDirective) {
		return
	}
	var directives []directive
	targets := commentTargets(p.file.File, p.locator().lines)
	for i, comment := range p.file.Comments {
		directives = append(directives, p.parseDirective(comment, targets[i])...)
	}
	used := map[coverage]bool{}
	for _, d := range directives {
		used[coverage{d.rule.Code, d.line}] = false
	}
	before := len(p.findings)
	p.findings = slices.DeleteFunc(p.findings, func(f Finding) bool {
		covers := func(code string) bool {
			for _, c := range []coverage{{code, f.Start.Line}, {code, 0}} {
				if _, covered := used[c]; covered {
					used[c] = true
					return true
				}
			}
			return false
		}
		return covers(f.Rule.Code) || slices.ContainsFunc(f.Rule.Formerly, covers)
	})
	p.suppressed = before - len(p.findings)
	for _, d := range directives {
		if !used[coverage{d.rule.Code, d.line}] && p.couldReport(d.rule) {
			p.add(unusedSuppression, d.at, fmt.Sprintf("there is no %s finding for this comment to suppress", d.rule.Code))
		}
	}
}

// couldReport is false for a rule that is off or did not run, whose suppressions cannot be judged.
func (p *filePass) couldReport(rule *Rule) bool {
	return p.settings.Severity(rule) != Off && len(p.failed) == 0 &&
		slices.ContainsFunc(p.Checks, func(c *Check) bool { return c.Analyzer != nil && slices.Contains(c.Rules, rule) })
}

// commentTargets gives the line that each comment covers: its own if that has code, else the next
// that has.
func commentTargets(file *source.File, lines *source.Lines) []int {
	const space = " \t\r\n"
	targets := make([]int, len(file.Comments))
	nextCode, limit := len(file.Text), len(file.Text)
	for i, comment := range slices.Backward(file.Comments) {
		if rest := strings.TrimLeft(file.Text[comment.End:limit], space); rest != "" {
			nextCode = limit - len(rest)
		}
		targets[i], limit = lines.Position(nextCode).Line, comment.Start
	}
	codeLine, from := 0, lines.Line(1).Start
	for i, comment := range file.Comments {
		if code := strings.TrimRight(file.Text[from:comment.Start], space); code != "" {
			codeLine = lines.Position(from + len(code)).Line
		}
		if codeLine == lines.Position(comment.Start).Line {
			targets[i] = codeLine
		}
		from = comment.End
	}
	return targets
}

// parseDirective reads `flowvet-ignore[-file] CODE[,CODE]: reason`. A faulty one suppresses nothing.
func (p *filePass) parseDirective(comment source.Span, line int) []directive {
	body := p.file.Slice(comment)
	if strings.HasPrefix(body, "/*") {
		body, comment.End = strings.TrimSuffix(body[2:], "*/"), comment.End-2
	} else {
		body = body[2:]
	}
	body = strings.TrimLeft(body, " \t")
	start := comment.End - len(body)
	rest, ok := strings.CutPrefix(body, directiveWord)
	if !ok {
		return nil
	}
	rest, ok = strings.CutPrefix(rest, "-file")
	if ok {
		line = 0
	}
	word := source.Span{Start: start, End: comment.End - len(rest)}
	list, reason, _ := strings.Cut(rest, ":")
	switch {
	case strings.Trim(list, " \t,") == "" || list[0] != ' ' && list[0] != '\t':
		p.add(malformedSuppression, word, `the suppression names no rule; expected "flowvet-ignore CODE: reason"`)
		return nil
	case strings.TrimSpace(reason) == "":
		p.add(malformedSuppression, word, `the suppression gives no reason; expected ": reason" after the codes`)
		return nil
	case strings.EqualFold(strings.Trim(reason, " \t\r\n."), reasonPlaceholder):
		at := source.Span{Start: comment.End - len(strings.TrimLeft(reason, " \t\r\n."))}
		at.End = at.Start + len(reasonPlaceholder)
		p.add(malformedSuppression, at, fmt.Sprintf("the suppression gives no reason yet; replace %q with yours", reasonPlaceholder))
		return nil
	}
	var directives []directive
	offset := word.End
	for code := range strings.FieldsFuncSeq(list, func(r rune) bool { return r == ',' || r == ' ' || r == '\t' }) {
		offset += strings.Index(p.file.Text[offset:], code)
		at := source.Span{Start: offset, End: offset + len(code)}
		offset = at.End
		if rule := p.ruleNamed(code); rule != nil {
			directives = append(directives, directive{rule: rule, at: at, line: line})
		} else {
			p.add(malformedSuppression, at, fmt.Sprintf("%s is not a rule's code or name", source.Quote(code)))
		}
	}
	return directives
}

func (p *filePass) ruleNamed(word string) *Rule {
	if rule := p.byCode[word]; rule != nil {
		return rule
	}
	for _, rule := range p.byCode {
		if rule.Is(word) {
			return rule
		}
	}
	return nil
}
