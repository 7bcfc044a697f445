package grading

import (
	"strings"
	"time"
)

// How long evidence stays fresh. Age revokes no grade: `status` warns, and `grade` repeats the live tests.
const (
	TestsStayFresh = 14 * 24 * time.Hour
	TermsStayFresh = 30 * 24 * time.Hour
)

// The reasons for which live tests block a schema.
const (
	ReasonTooFewTests = "fewer-than-two-tests"
	ReasonAPIDown     = "api-down"
)

// VetoKeyMismatch is the one veto that a rule raises. The evaluator raises the others.
const VetoKeyMismatch = "api-key-domain-mismatch"

// ProviderPersona is the viewpoint on a namespace's skills and About, unless the user names another.
// The other provider Areas have no persona, and only name its base as their context.
var ProviderPersona = Persona{Base: "schema-maintainer", Lens: "documentation-dx-reviewer"}

// FileDigest identifies all of the given texts. A schema's hash would not do, as it leaves out the handlers.
func FileDigest(texts ...string) string {
	parts := []string{"file"}
	for _, text := range texts {
		parts = append(parts, strings.ReplaceAll(text, "\r\n", "\n")) // a checkout's line endings are not an edit
	}
	return digest(parts...)
}

// asStatusRecord leaves out the keys that would make a blocked entry look like a grading.
func (e *Entry) asStatusRecord() any {
	type record struct {
		FormatVersion int     `json:"formatVersion"`
		Digest        string  `json:"digest"`
		Detail        string  `json:"detail"`
		Origin        *Origin `json:"origin,omitzero"`
	}
	return struct {
		SchemaID       string    `json:"schemaId"`
		SkillID        string    `json:"skillId,omitzero"`
		Area           Area      `json:"area"`
		SchemaHash     string    `json:"schemaHash"`
		Tier           Tier      `json:"gradingTier"`
		Blocked        bool      `json:"blocked"`
		BlockedReason  string    `json:"blockedReason"`
		Gradings       []Grading `json:"gradings"`
		AggregateGrade *Grade    `json:"aggregateGrade"`
		Record         record    `json:"flowvet"`
	}{
		SchemaID: e.SchemaID, SkillID: e.SkillID, Area: e.Area, SchemaHash: e.SchemaHash, Tier: e.Tier,
		Blocked: true, BlockedReason: e.BlockedReason, Record: record{e.Record.FormatVersion, e.Record.Digest, e.Record.Detail, e.Record.Origin},
	}
}

// RestsOn reports whether flowvet wrote the entry about the text with this digest. A nil entry rests on nothing.
func (e *Entry) RestsOn(digest string) bool {
	return e != nil && e.Record != nil && e.Record.Digest == digest
}
