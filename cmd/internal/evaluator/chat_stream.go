package evaluator

import (
	"bytes"
	"cmp"
	"encoding/json"
	"io"
	"regexp"
	"strings"
	"sync"
)

// maxStream bounds a stream of events, which wraps each token in some 250 bytes.
const maxStream = 16 * MaxReply

var eventStart = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(?:data|event|id|retry)?:`) })

// eventData returns the data of each server-sent event.
func eventData(stream []byte) (events [][]byte) {
	var data []byte
	for line := range bytes.Lines(stream) {
		line = bytes.TrimSpace(line)
		if rest, isData := bytes.CutPrefix(line, []byte("data:")); isData {
			data = append(append(data, rest...), '\n')
		} else if len(line) == 0 {
			events, data = append(events, data), nil
		}
	}
	return append(events, data)
}

// joinStream makes one completion of a stream's events. Some servers stream whatever the request says.
func joinStream(stream []byte) (completion, error) {
	var whole completion
	var pieces []choice
	ended := false
	for _, data := range eventData(stream) {
		data = bytes.TrimSpace(data)
		if ended = string(data) == "[DONE]"; ended {
			break
		} else if len(data) == 0 {
			continue
		}
		var chunk completion
		if err := json.NewDecoder(bytes.NewReader(data)).Decode(&chunk); err != nil {
			return whole, err
		}
		whole.Model, whole.Usage = cmp.Or(chunk.Model, whole.Model), cmp.Or(chunk.Usage, whole.Usage)
		if whole.Error = chunk.Error; whole.Error != nil {
			return whole, nil
		}
		for _, piece := range chunk.Choices {
			if piece.Index == 0 {
				pieces = append(pieces, piece)
			}
		}
	}
	if len(pieces) == 0 {
		return whole, nil
	}
	joined := joinChoice(pieces)
	whole.Choices = []choice{joined}
	if !ended && joined.FinishReason == "" && joined.Error == nil {
		return whole, io.ErrUnexpectedEOF
	}
	return whole, nil
}

func joinChoice(pieces []choice) choice {
	var joined choice
	var text, refusal, reasoning strings.Builder
	for _, piece := range pieces {
		text.WriteString(piece.Delta.Content.text)
		refusal.WriteString(piece.Delta.refusal())
		reasoning.WriteString(piece.Delta.reasoning())
		joined.FinishReason, joined.Error = cmp.Or(piece.FinishReason, joined.FinishReason), cmp.Or(piece.Error, joined.Error)
	}
	joined.Message = message{Content: content{text: text.String()}, Refusal: refusal.String(), Reasoning: reasoning.String()}
	return joined
}
