package island

import (
	"fmt"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/flowvet/flowvet/internal/grading"
)

const (
	indexVersion = 2
	indent       = "    "
	lockKey      = "lockSnapshot"
	updatedKey   = "updatedAt"
)

// nodeKeys are the keys of a node that a rebuild owns. Any other, such as a board's backref, stays.
var nodeKeys = []string{"status", "grade", "normalizedScore", "ref", "reason", "detail", "level", "resolvedArtifact", "schemaHash"}

// Index is a selection's or a namespace's index.json as it was read. The zero value stands for a missing file.
type Index struct {
	fields object
}

// ParseIndex reads a selection's index.
func ParseIndex(data []byte) (Index, error) {
	fields, err := parseVersioned(data, "indexVersion", indexVersion)
	return Index{fields}, err
}

// Exists reports whether there was a file.
func (x Index) Exists() bool { return x.fields != nil }

// Lock returns the frozen lock, or nil if there is none.
func (x Index) Lock() (*grading.Lock, error) {
	value := x.fields.get(lockKey)
	if value == nil || value.Kind() == 'n' {
		return nil, nil
	}
	lock, err := grading.ParseLock(value)
	if err != nil {
		return nil, fmt.Errorf("the lockSnapshot is malformed: %w", err)
	}
	return lock, nil
}

// Manifest returns the members as the last rebuild saw them, or nil if they cannot be read.
func (x Index) Manifest() map[string]grading.MemberNode {
	var members map[string]grading.MemberNode
	if grading.DecodeJSON(x.fields.get("members"), &members) != nil {
		return nil
	}
	return members
}

// Rebuild gives the index's next bytes, or nil if it says the same already. With a nil newLock, the lock's bytes stay.
func (x Index) Rebuild(selectionID, namespace string, rollup grading.Rollup, newLock *grading.Lock, now time.Time) ([]byte, error) {
	var b objectBuilder
	members, skills := make(object, len(rollup.Members)), make(object, len(rollup.Skills))
	oldMembers, oldSkills := byName(x.fields.get("members")), byName(x.fields.get("skills"))
	for i, member := range rollup.Members {
		members[i] = field{member.ID, b.merge(member, oldMembers[member.ID], nodeKeys)}
	}
	for i, skill := range rollup.Skills {
		skills[i] = field{skill.ID, b.merge(skill, oldSkills[skill.ID], nodeKeys)}
	}
	b.add("indexVersion", indexVersion)
	b.add("namespace", namespace)
	b.add("selectionId", selectionID)
	b.add(updatedKey, grading.Stamp(now))
	b.add("status", rollup.Status)
	b.add("grade", rollup.Grade)
	b.add("summary", b.merge(rollup.Summary, x.fields.get("summary"), nil))
	b.add("about", b.merge(rollup.About, x.fields.get("about"), nodeKeys))
	// The annex demands a namespace, and FlowMCP's reader then demands this node. The aggregate judges the description.
	b.add("description", b.merge(grading.Node{Status: rollup.Aggregate.Status}, x.fields.get("description"), nodeKeys))
	b.add("skills", jsontext.Value(skills.encode()))
	b.add("selectionAggregate", b.merge(rollup.Aggregate, x.fields.get("selectionAggregate"), nodeKeys))
	b.add("members", jsontext.Value(members.encode()))
	if newLock != nil {
		b.add(lockKey, newLock)
	} else if frozen := x.fields.get(lockKey); frozen != nil {
		b.fields = append(b.fields, field{lockKey, frozen})
	}
	b.add("blockers", rollup.Blockers)
	return b.replace(x.fields)
}
