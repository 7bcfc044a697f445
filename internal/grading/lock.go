package grading

import (
	"fmt"
	"time"

	"github.com/go-json-experiment/json"
)

// Pin is a hash, a stamp or a path that may be unknown. The empty pin is null in JSON.
type Pin string

// MarshalJSON writes null for the empty pin.
func (p Pin) MarshalJSON() ([]byte, error) {
	if p == "" {
		return []byte("null"), nil
	}
	return json.Marshal(string(p))
}

// Override renames or redescribes a member within one selection.
type Override struct {
	Name        string `json:"name,omitzero"`
	Description string `json:"description,omitzero"`
}

// Lock is an index's lockSnapshot: the members as they were at one moment.
type Lock struct {
	SelectionID      string         `json:"selectionId"`
	SelectionVersion Pin            `json:"selectionVersion"`
	SelectionHash    Pin            `json:"selectionHash"`
	GeneratedAt      string         `json:"generatedAt"`
	Members          []LockedMember `json:"members"`
}

// LockedMember is one member's pins and frozen status.
type LockedMember struct {
	SchemaID      string    `json:"schemaId"`
	SchemaVersion Pin       `json:"schemaVersion"`
	SchemaHash    Pin       `json:"schemaHash"`
	GradingStatus Status    `json:"gradingStatus"`
	Override      *Override `json:"override"`
}

// Freeze pins a definition's snapshot and its members.
func Freeze(selectionID string, definition Snapshot, members []MemberNode, now time.Time) Lock {
	lock := Lock{
		SelectionID: selectionID, SelectionVersion: Pin(definition.Stamp), SelectionHash: Pin(definition.Hash),
		GeneratedAt: Stamp(now),
	}
	for _, m := range members {
		lock.Members = append(lock.Members, LockedMember{
			SchemaID: m.ID, SchemaVersion: m.SchemaVersion, SchemaHash: m.SchemaHash, GradingStatus: m.Status, Override: m.Override,
		})
	}
	return lock
}

// ParseLock reads the value of a lockSnapshot key.
func ParseLock(data []byte) (*Lock, error) {
	var lock Lock
	if err := DecodeJSON(data, &lock); err != nil {
		return nil, DescribeDecodeError(err)
	}
	return &lock, nil
}

// Blocking lists the members that keep the gate shut.
func (l Lock) Blocking() []LockedMember {
	var blocking []LockedMember
	for _, m := range l.Members {
		if m.GradingStatus != Stable {
			blocking = append(blocking, m)
		}
	}
	return blocking
}

// GateOpen reports whether the selection Areas may run: the lock has members, and all were stable at the freeze.
func (l Lock) GateOpen() bool { return len(l.Members) > 0 && len(l.Blocking()) == 0 }

// Namespaces counts the distinct namespaces of the frozen members.
func (l Lock) Namespaces() int {
	ids := make([]string, len(l.Members))
	for i, m := range l.Members {
		ids[i] = m.SchemaID
	}
	return CountNamespaces(ids)
}

// Drift is one way in which a lock differs from the one that would be frozen today.
type Drift struct {
	Member  string `json:"member,omitzero"` // "" for the definition
	Key     string `json:"key"`             // the lock's key that differs; schemaId for a member that came or went
	Message string `json:"message"`
	// Unpinned marks a pin that is null in the lock or unknown today, which proves no change.
	Unpinned bool `json:"-"`
}

// Drift compares the lock with today's. No drift means that freezing anew would change only the time.
func (l Lock) Drift(today Lock) []Drift {
	drifts := pinDrift("", "the definition", "selection", l.SelectionHash, today.SelectionHash, l.SelectionVersion, today.SelectionVersion)
	if l.SelectionID != today.SelectionID {
		drifts = append(drifts, Drift{Key: "selectionId", Message: fmt.Sprintf("the lock is of %q, not of %q", l.SelectionID, today.SelectionID)})
	}
	current := map[string]LockedMember{}
	for _, m := range today.Members {
		current[m.SchemaID] = m
	}
	frozen := map[string]bool{}
	for _, was := range l.Members {
		frozen[was.SchemaID] = true
		if is, kept := current[was.SchemaID]; kept {
			drifts = append(drifts, was.drift(is)...)
		} else {
			drifts = append(drifts, Drift{Member: was.SchemaID, Key: "schemaId", Message: fmt.Sprintf("%q is frozen but no longer a member", was.SchemaID)})
		}
	}
	for _, is := range today.Members {
		if !frozen[is.SchemaID] {
			drifts = append(drifts, Drift{Member: is.SchemaID, Key: "schemaId", Message: fmt.Sprintf("%q became a member after the freeze", is.SchemaID)})
		}
	}
	return drifts
}

func (m LockedMember) drift(is LockedMember) []Drift {
	name := fmt.Sprintf("%q", m.SchemaID)
	drifts := pinDrift(m.SchemaID, name, "schema", m.SchemaHash, is.SchemaHash, m.SchemaVersion, is.SchemaVersion)
	if m.GradingStatus != is.GradingStatus {
		drifts = append(drifts, Drift{Member: m.SchemaID, Key: "gradingStatus",
			Message: fmt.Sprintf("%s was frozen as %s and is now %s", name, m.GradingStatus, is.GradingStatus)})
	}
	if (m.Override == nil) != (is.Override == nil) || m.Override != nil && *m.Override != *is.Override {
		drifts = append(drifts, Drift{Member: m.SchemaID, Key: "override", Message: "the override of " + name + " has changed since the freeze"})
	}
	return drifts
}

// pinDrift reports a changed hash or else a changed version, since a new hash always brings a new version.
func pinDrift(member, name, keyPrefix string, wasHash, isHash, wasVersion, isVersion Pin) []Drift {
	key, was, is := keyPrefix+"Hash", wasHash, isHash
	if was == is {
		key, was, is = keyPrefix+"Version", wasVersion, isVersion
	}
	drift := Drift{Member: member, Key: key, Unpinned: was == "" || is == ""}
	switch {
	case was == is:
		return nil
	case was == "":
		drift.Message = fmt.Sprintf("%s was frozen without a %s", name, key)
	case is == "":
		drift.Message = fmt.Sprintf("%s was frozen with %s %s, and has none to compare today", name, key, was)
	default:
		drift.Message = fmt.Sprintf("%s has changed since the freeze: its %s was %s and is now %s", name, key, was, is)
	}
	return []Drift{drift}
}
