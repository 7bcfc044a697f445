package standin

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"sync"
)

// ChatServer is a stand-in for a Chat Completions server. It gives every question the best answer.
type ChatServer struct {
	Key    string
	Faults []string // how to answer the first calls, in turn

	mutex sync.Mutex
	calls int
}

// Calls counts the requests so far.
func (s *ChatServer) Calls() int {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.calls
}

func (s *ChatServer) nextFault() string {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.calls++
	if s.calls > len(s.Faults) {
		return "ok"
	}
	return s.Faults[s.calls-1]
}

func (s *ChatServer) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	fault := s.nextFault()
	var call struct {
		Model    string
		Messages []struct{ Content string }
	}
	err := json.NewDecoder(r.Body).Decode(&call)
	refuse := func(status int, message string) {
		http.Error(w, marshal(object{"error": object{"message": message}}), status)
	}
	sent := cmp.Or(r.Header.Get("Api-Key"), strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer "))
	switch {
	case r.URL.Path != "/v1/chat/completions":
		http.NotFound(w, r)
	case sent != s.Key:
		refuse(http.StatusUnauthorized, "Incorrect API key provided: "+sent)
	case err != nil || len(call.Messages) != 1:
		refuse(http.StatusBadRequest, "expected one message")
	case fault == "429":
		w.Header().Set("Retry-After", "0")
		refuse(http.StatusTooManyRequests, "Slow down.")
	case fault == "500":
		refuse(http.StatusInternalServerError, "Try again.")
	case fault == "html":
		w.Header().Set("Retry-After", "0")
		w.WriteHeader(http.StatusBadGateway)
		fmt.Fprint(w, "<!DOCTYPE html>\n<html><head><title>Bad gateway</title></head><body>…</body></html>")
	case fault == "no-schema":
		refuse(http.StatusBadRequest, "This response_format is unavailable.")
	case fault == "stall":
		<-r.Context().Done()
	default:
		fmt.Fprint(w, marshal(object{
			"model": call.Model + "-0613", "choices": []object{chatChoice(call.Messages[0].Content, sent, fault)},
			"usage": object{"prompt_tokens": 900, "completion_tokens": 70},
		}))
	}
}

func chatChoice(prompt, key, fault string) object {
	s, _ := parseScript([]string{"-reason", "Asked with " + key + "."})
	content, finish := "<think>\nA draft: {}\n</think>\n"+marshal(s.reply(requestOf(prompt))), "stop"
	if fault == "cut-off" {
		content, finish = content[:len(content)/2], "length"
	}
	return object{"finish_reason": finish, "message": object{"role": "assistant", "content": content}}
}

var (
	questionHeading = regexp.MustCompile(`(?m)^### (Q-(\S+?)-\d\d)$`)
	questionList    = regexp.MustCompile(`(?s)question ids.*?(\[\s*"Q-.*?\])`)
)

// requestOf reads the questions from a prompt, as a model must. A provider's prompt has one heading for
// a question on all its tools, and lists the ids to answer at its end.
func requestOf(prompt string) request {
	var r request
	if text := textToImprove.FindStringSubmatch(prompt); text != nil {
		return request{Task: "improve", Area: "improve", Text: text[1]}
	}
	var ids []string
	for _, heading := range questionHeading.FindAllStringSubmatch(prompt, -1) {
		ids, r.Area = append(ids, heading[1]), heading[2]
	}
	if lists := questionList.FindAllStringSubmatch(prompt, -1); lists != nil {
		check(json.Unmarshal([]byte(lists[len(lists)-1][1]), &ids))
	}
	for _, id := range ids {
		r.Questions = append(r.Questions, struct {
			ID string `json:"id"`
		}{id})
	}
	return r
}
