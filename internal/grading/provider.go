package grading

import (
	"time"

	"github.com/flowvet/flowvet/internal/lineends"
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

// FileDigest identifies all of the given texts, whatever their line endings and byte-order marks.
// A schema's hash would not do, as it leaves out the handlers.
func FileDigest(texts ...string) string { return fileDigest(lineends.Plain, texts) }

// FormerFileDigest is the one that releases up to 6c979d8 stored, in which a byte-order mark counts.
func FormerFileDigest(texts ...string) string { return fileDigest(lineends.LF, texts) }

// MarkedFileDigest is the one that those releases stored of a text, if its file had a byte-order mark.
func MarkedFileDigest(text string) string {
	return FormerFileDigest(lineends.BOM + lineends.Plain(text))
}

// IsDigestOf reports whether a stored digest is of this text.
func IsDigestOf(stored, text string) bool {
	return stored == FileDigest(text) || stored == MarkedFileDigest(text)
}

func fileDigest(normalize func(string) string, texts []string) string {
	parts := []string{"file"}
	for _, text := range texts {
		parts = append(parts, normalize(text))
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
