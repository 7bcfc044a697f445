// Package evaluator puts questions that take judgment to an outside program, agent or person, and
// checks what comes back. It holds the protocol, the ways to reach an evaluator, and the scheduler.
package evaluator

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/flowvet/flowvet/internal/grading"
)

// Protocol is the version of the request and reply formats.
const Protocol = 1

// The limits on one reply.
const (
	MaxReply       = 4 << 20
	DefaultTimeout = 5 * time.Minute
)

// Request is the JSON object that an evaluator reads.
type Request struct {
	Protocol       int              `json:"protocol"`
	Task           string           `json:"task,omitempty"`
	Area           string           `json:"area"`
	SelectionID    string           `json:"selectionId,omitempty"`
	SkillID        string           `json:"skillId,omitempty"`
	SchemaID       string           `json:"schemaId,omitempty"`
	Tools          []string         `json:"tools,omitempty"`
	Iteration      int              `json:"iteration,omitempty"`
	Persona        *grading.Persona `json:"persona,omitempty"`
	Model          string           `json:"model,omitempty"`
	Text           string           `json:"text,omitempty"` // to improve
	Prompt         string           `json:"prompt"`
	Questions      []Question       `json:"questions,omitzero"`
	ResponseSchema json.RawMessage  `json:"responseSchema"`

	// Subject names what is asked about, the same in every round. Binding changes whenever that thing
	// does, even in a part that the prompt leaves out. Neither is sent; they name a request's file.
	Subject string `json:"-"`
	Binding string `json:"-"`
	// CacheKey, if set, stands for a prompt of which some part may change without voiding the answer.
	CacheKey string `json:"-"`
}

// Question is one thing to judge.
type Question struct {
	ID   string `json:"id"`
	Text string `json:"text"`
}

// An Evaluator carries one request to whoever judges it. It is safe for concurrent use.
type Evaluator interface {
	// Evaluate returns the reply unchecked. The error is a *Failure when the evaluator is at fault.
	Evaluate(ctx context.Context, request *Request) (Output, error)
	// Identity says who answers.
	Identity() Identity
}

// Output is a reply as it arrived.
type Output struct {
	Text  []byte
	Model string // set where the adapter knows better than the reply
	Final bool   // asking again would give the same text
}

// Identity describes an evaluator without its command line, which may hold a key.
type Identity struct {
	Name string
	// Fingerprint changes when the evaluator does. It is empty when that cannot be known.
	Fingerprint string
}

// Grader names the model where there is one, so that the same answers make the same entry however they came.
func (identity Identity) Grader(model string) grading.Grader {
	grader := grading.Grader{Kind: "script", Name: identity.Name, Version: fmt.Sprintf("protocol/%d", Protocol)}
	if identity.Name == ClaudeCode {
		grader.Kind = "llm"
	} else if model != "" {
		grader.Kind, grader.Name = "llm", model
	}
	return grader
}

// encode keeps "<" and "&" as they are, so that a person can read the prompt.
func encode(value any, indent string) ([]byte, error) {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", indent)
	err := encoder.Encode(value)
	return []byte(text.String()), err
}
