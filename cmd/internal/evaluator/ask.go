package evaluator

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
)

// faultsListed bounds what a reply full of faults adds to a prompt or a message.
const faultsListed = 10

// A reply is a decoded answer to one kind of request.
type reply interface {
	// schema names the JSON Schema that the text must satisfy before it is decoded.
	schema() string
	// faults lists what no schema can say: how the reply fails to fit this request.
	faults(request *Request) []string
}

// envelope is what every reply may hold.
type envelope struct {
	Model   string `json:"model"`
	Blocker string `json:"blocker"`
	Reason  string `json:"reason"`
}

// ask evaluates a request, and once more with the faults listed if the reply has any. What asking again
// cannot fix (a crash, a time-out, a cut-off reply, a blocker) costs one call only.
func ask[R reply](ctx context.Context, evaluator Evaluator, request *Request) (result R, model string, err error) {
	attempt := *request
	for first := true; ; first = false {
		output, err := evaluator.Evaluate(ctx, &attempt)
		if err != nil {
			return result, "", err
		}
		decoded, sent, failure := decode[R](output.Text, request)
		switch {
		case failure == nil:
			return decoded, cmp.Or(output.Model, strings.TrimSpace(sent.Model), request.Model), nil
		case failure.Cause != Invalid || output.Final:
			return result, "", failure
		case !first:
			return result, "", fail(Invalid, "%s (asked twice)", failure.Detail)
		}
		attempt.Prompt += "\n## Your earlier reply was refused\n\nReply again in full, without these faults: " + failure.Detail + "\n"
	}
}

func decode[R reply](text []byte, request *Request) (R, envelope, *Failure) {
	var decoded, none R
	var sent envelope
	text, failure := extractJSON(text, mayBeReply(none.schema(), request))
	if failure != nil {
		return none, sent, failure
	}
	text, faults := conform(none.schema(), text)
	if len(faults) > 0 {
		return none, sent, invalid(faults)
	}
	if err := cmp.Or(json.Unmarshal(text, &sent), json.Unmarshal(text, &decoded)); err != nil {
		return none, sent, fail(Invalid, "%v", err)
	}
	if sent.Blocker != "" {
		return none, sent, fail(Blocked, "%s, because %s", excerpt(sent.Blocker), excerpt(sent.Reason))
	}
	if faults := decoded.faults(request); len(faults) > 0 {
		return none, sent, invalid(faults)
	}
	return decoded, sent, nil
}

func invalid(faults []string) *Failure {
	if len(faults) > faultsListed {
		faults = append(faults[:faultsListed:faultsListed], fmt.Sprintf("and %d more", len(faults)-faultsListed))
	}
	return fail(Invalid, "%s", strings.Join(faults, "; "))
}

// coverageFaults holds the answered ids against the questions: each once, and no other.
func coverageFaults(request *Request, answered []string, notAsked func(id string) string) []string {
	var faults []string
	times := map[string]int{}
	for _, id := range answered {
		times[id]++
		asked := slices.ContainsFunc(request.Questions, func(q Question) bool { return q.ID == id })
		switch {
		case !asked && times[id] == 1:
			faults = append(faults, fmt.Sprintf("%s %s", excerpt(id), notAsked(id)))
		case asked && times[id] == 2:
			faults = append(faults, fmt.Sprintf("%q is answered more than once", id))
		}
	}
	for _, question := range request.Questions {
		if times[question.ID] == 0 {
			faults = append(faults, fmt.Sprintf("%q has no answer", question.ID))
		}
	}
	return faults
}
