package output

import (
	"regexp"
	"slices"
	"strings"

	"github.com/flowvet/flowvet/rules/source"
)

// style is how a file writes its object literals.
type style struct {
	quote, padding string
	indent, eol    string // one level of indentation, and a line's end
	quotesKeys     bool
	trailingComma  bool
}

var (
	tightBrace = regexp.MustCompile(`\{[\w'"]+:`)
	identifier = regexp.MustCompile(`^[A-Za-z_$][\w$]*$`)
	onlyBlanks = regexp.MustCompile(`^(\s|//.*\n|/\*([^*]|\*+[^*/])*\*+/)*$`)
)

// styleOf takes the style from a tool's own text.
func styleOf(file *source.File, tool *source.Value) style {
	s := style{quote: "'", padding: " ", indent: "    ", eol: "\n"}
	if strings.Contains(file.Text, "\r\n") {
		s.eol = "\r\n"
	}
	if method := tool.Get("method"); method != nil && file.Text[method.Span.Start] == '"' {
		s.quote = `"`
	}
	if tightBrace.MatchString(file.Slice(tool.Span)) {
		s.padding = ""
	}
	if len(tool.Fields) > 0 {
		_, s.trailingComma = cutComma(file.Text[tool.Fields[len(tool.Fields)-1].End:])
		first := tool.Fields[0].KeySpan.Start
		s.quotesKeys = strings.ContainsAny(file.Text[first:first+1], `'"`)
		if step, deeper := strings.CutPrefix(indentAt(file.Text, first), indentAt(file.Text, tool.Span.Start)); deeper && step != "" {
			s.indent = step
		}
	}
	return s
}

func indentAt(text string, offset int) string {
	line := text[strings.LastIndexByte(text[:offset], '\n')+1:]
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}

// property is one that is yet to be written. Its value is a text, or else an object of more properties.
type property struct {
	key, text  string
	properties []property
}

// word is a property whose value is a string that needs no escapes.
func (s style) word(key, value string) property {
	return property{key: key, text: s.quote + value + s.quote}
}

// write gives a property's text. An object that holds objects takes several lines, if its parent does.
func (s style) write(p property, indent string, multiline bool) string {
	key := p.key
	if s.quotesKeys || !identifier.MatchString(key) {
		key = s.quote + key + s.quote
	}
	if p.text != "" {
		return key + ": " + p.text
	}
	multiline = multiline && slices.ContainsFunc(p.properties, func(child property) bool { return child.text == "" })
	texts := make([]string, len(p.properties))
	for i, child := range p.properties {
		texts[i] = s.write(child, indent+s.indent, multiline)
	}
	switch {
	case len(texts) == 0:
		return key + ": {}"
	case !multiline:
		return key + ": {" + s.padding + strings.Join(texts, ", ") + s.padding + "}"
	}
	newLine := s.eol + indent + s.indent
	body := newLine + strings.Join(texts, ","+newLine)
	if s.trailingComma {
		body += ","
	}
	return key + ": {" + body + s.eol + indent + "}"
}

// literal is an object literal that is being edited. What is not edited keeps its text, and every comment stays.
type literal struct {
	style
	entries   []entry
	tail      string // between the last property's comma and the brace
	endsComma bool
	indent    string // of its last property's line
	multiline bool
}

type entry struct {
	key, text string // the text is empty once it is removed
	lead      string // the blanks and comments before it
}

// openLiteral gives nil unless the value is written out as plain properties, with no spread or computed key.
func openLiteral(file *source.File, v *source.Value, s style) *literal {
	if !v.Is(source.Object) || v.Open || file.Text[v.Span.Start] != '{' {
		return nil
	}
	l := &literal{style: s, indent: indentAt(file.Text, v.Span.Start)}
	end := v.Span.Start + 1
	for _, field := range v.Fields {
		if field.KeySpan.Start < end || field.End >= v.Span.End {
			return nil
		}
		lead, _ := cutComma(file.Text[end:field.KeySpan.Start])
		if !onlyBlanks.MatchString(lead) {
			return nil
		}
		l.entries = append(l.entries, entry{key: field.Key, lead: lead, text: file.Text[field.KeySpan.Start:field.End]})
		l.indent, l.multiline, end = indentAt(file.Text, field.KeySpan.Start), strings.Contains(lead, "\n"), field.End
	}
	l.tail, l.endsComma = cutComma(file.Text[end : v.Span.End-1])
	if !onlyBlanks.MatchString(l.tail) {
		return nil
	}
	return l
}

func cutComma(text string) (string, bool) {
	if rest, found := strings.CutPrefix(strings.TrimLeft(text, " \t\r\n"), ","); found {
		return rest, true
	}
	return text, false
}

func (l *literal) index(key string) int {
	return slices.IndexFunc(l.entries, func(e entry) bool { return e.key == key })
}

func (l *literal) remove(keys ...string) {
	for _, key := range keys {
		if i := l.index(key); i >= 0 {
			l.entries[i].text = ""
		}
	}
}

// set replaces the property of that key, or adds it at the end.
func (l *literal) set(p property) {
	text := l.write(p, l.indent, l.multiline)
	if i := l.index(p.key); i >= 0 {
		l.entries[i].text = text
		return
	}
	lead := " "
	if l.multiline {
		lead = l.eol + l.indent
	}
	comments := strings.TrimRight(l.tail, " \t\r\n") // they stay with the property that they follow
	l.tail = l.tail[len(comments):]
	l.entries = append(l.entries, entry{lead: comments}, entry{key: p.key, lead: lead, text: text})
}

// replaceValue gives a property's value another text, if the value is written there and is not a constant's.
func (l *literal) replaceValue(field *source.Field, text string) {
	if at := field.Value.Span; field.KeySpan.End <= at.Start && at.End <= field.End {
		e, start := &l.entries[l.index(field.Key)], field.KeySpan.Start
		e.text = e.text[:at.Start-start] + text + e.text[at.End-start:]
	}
}

func (l *literal) String() string {
	var body, comments string // those of removed properties
	afterComments := func(blanks string) string {
		if comments != "" && !strings.HasPrefix(strings.TrimLeft(blanks, " \t\r"), "\n") {
			blanks = l.eol + l.indent + strings.TrimLeft(blanks, " ")
		}
		return comments + blanks
	}
	for _, e := range l.entries {
		switch {
		case e.text == "" && strings.TrimSpace(e.lead) == "":
		case e.text == "":
			comments = strings.TrimRight(afterComments(e.lead), " \t\r\n")
		case body == "" && comments == "" && strings.TrimSpace(e.lead+l.entries[0].lead) == "":
			body = l.entries[0].lead + e.text
		case body == "":
			body, comments = afterComments(e.lead)+e.text, ""
		default:
			body, comments = body+","+afterComments(e.lead)+e.text, ""
		}
	}
	if l.endsComma && body != "" {
		body += ","
	}
	return "{" + body + afterComments(l.tail) + "}"
}
