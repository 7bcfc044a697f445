package schemas

import "github.com/flowvet/flowvet/internal/grading"

// providerReply names the schema of a reply on a provider's schema: an evaluator's reply that may hold a veto.
const providerReply = "provider-reply"

func replyWithVeto() ([]byte, error) {
	type object = map[string]any
	var reply object
	if err := grading.DecodeJSON(Text("evaluator-reply"), &reply); err != nil {
		return nil, err
	}
	text := object{"type": "string", "pattern": `\S`, "x-expected": "text that is not blank"}
	reply["properties"].(object)["veto"] = object{
		"type": []string{"object", "null"}, "additionalProperties": false, "required": []string{"triggeredBy", "evidence", "reasoning"},
		"properties": object{
			// The fourth trigger, a key that goes to another company, needs proof, so only a rule raises it.
			"triggeredBy": object{"enum": []string{"malicious-module", "illegal-content", "ai-security-veto"}},
			"evidence":    text,
			"reasoning":   text,
		},
	}
	return grading.EncodeJSON(reply)
}
