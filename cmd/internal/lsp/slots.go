package lsp

import (
	"encoding/json"
	"strings"

	"github.com/flowvet/flowvet/rules/source"
)

// A definition is not valid JSON while a member is being typed, so the parser cannot tell where
// the cursor is. This scanner can: it only follows brackets and keys, and ends a string with its line.

// slot is a place for a member's id.
type slot struct {
	source.Span // what a completion replaces
	kind        slotKind
	id          string
}

type slotKind int

const (
	inString  slotKind = iota // between the quotes of a schemaId
	unclosed                  // after the opening quote of one
	bareValue                 // after "schemaId":, with no quotes yet
	bareItem                  // in the list, with no object yet
)

type jsonScope struct {
	bracket byte
	key     string
	inValue bool // after the key's colon
}

type slotScanner struct {
	text   string
	scopes []jsonScope
}

// scanSlots gives the ids that are written, and the slot at an offset, if there is one.
func scanSlots(text string, cursor int) (ids []slot, atCursor *slot) {
	s := slotScanner{text: text}
	for at := 0; at <= len(text); {
		end := at
		for end < len(text) && !strings.ContainsRune("{}[]:,\" \t\r\n", rune(text[end])) {
			end++
		}
		if at <= cursor && cursor <= end && atCursor == nil {
			atCursor = s.bareSlot(source.Span{Start: at, End: end})
		}
		at = end + 1
		if end == len(text) {
			break
		} else if text[end] != '"' {
			s.punctuation(text[end])
			continue
		}
		written := s.readString(at)
		if s.inSchemaID() {
			ids = append(ids, written)
			if written.Start <= cursor && cursor <= written.End {
				atCursor = &written
			}
		}
		if n := len(s.scopes); n > 0 {
			s.scopes[n-1] = jsonScope{bracket: s.scopes[n-1].bracket, key: written.id}
		}
		at = written.End
		if written.kind == inString {
			at++
		}
	}
	return ids, atCursor
}

func (s *slotScanner) punctuation(c byte) {
	switch n := len(s.scopes); {
	case c == '{' || c == '[':
		s.scopes = append(s.scopes, jsonScope{bracket: c})
	case n == 0:
	case c == '}' || c == ']':
		s.scopes = s.scopes[:n-1]
	case c == ':' || c == ',':
		s.scopes[n-1].inValue = c == ':'
	}
}

func (s *slotScanner) inMembers() bool {
	return len(s.scopes) >= 2 && s.scopes[0].key == "members" && s.scopes[1].bracket == '['
}

func (s *slotScanner) inSchemaID() bool {
	return s.inMembers() && len(s.scopes) == 3 && s.scopes[2] == jsonScope{'{', "schemaId", true}
}

func (s *slotScanner) bareSlot(word source.Span) *slot {
	switch {
	case s.inSchemaID() && !strings.HasPrefix(strings.TrimLeft(s.text[word.End:], " \t"), `"`):
		return &slot{Span: word, kind: bareValue}
	case s.inMembers() && len(s.scopes) == 2:
		return &slot{Span: word, kind: bareItem}
	}
	return nil
}

// readString starts after the opening quote. An id holds no bracket or comma, so one of those
// ends an id whose closing quote is not typed yet.
func (s *slotScanner) readString(start int) slot {
	stops := "\"\r\n"
	if s.inSchemaID() {
		stops += "{}[],"
	}
	end := start
	for ; end < len(s.text) && strings.IndexByte(stops, s.text[end]) < 0; end++ {
		if rest := s.text[end:]; strings.HasPrefix(rest, `\"`) || strings.HasPrefix(rest, `\\`) {
			end++
		}
	}
	found := slot{Span: source.Span{Start: start, End: end}, id: s.text[start:end]}
	if !strings.HasPrefix(s.text[end:], `"`) {
		found.kind, found.id = unclosed, strings.TrimRight(found.id, " \t")
		found.End = start + len(found.id)
	} else if strings.Contains(found.id, `\`) {
		_ = json.Unmarshal([]byte(s.text[start-1:end+1]), &found.id) // a faulty escape stays as it is
	}
	return found
}

// filledWith is the text that puts an id in the slot.
func (s *slot) filledWith(id string) string {
	encoded, _ := json.Marshal(id) // a string cannot fail
	quoted := string(encoded)
	switch s.kind {
	case inString:
		return quoted[1 : len(quoted)-1]
	case unclosed:
		return quoted[1:]
	case bareValue:
		return quoted
	}
	return `{ "schemaId": ` + quoted + ` }`
}
