package catalog

import (
	"path"
	"strings"
	"time"
)

// StampLayout is the time.Format layout of the timestamps in an island's file names.
const StampLayout = "2006-01-02T15-04-05Z"

const nameSeparator = "--"

// SnapshotName is a file name of the form <name>--<ts>--<hash8>.<ext>.
type SnapshotName struct {
	Name  string
	Stamp string
	Hash  string
	Ext   string // with its dot
}

// ParseSnapshotName reads a snapshot's file name. It reads from the right, because real names hold "--".
func ParseSnapshotName(file string) (SnapshotName, bool) {
	ext := path.Ext(file)
	rest, hash := cutLastSegment(strings.TrimSuffix(file, ext))
	name, stamp := cutLastSegment(rest)
	if len(ext) < 2 || name == "" || !isHash8(hash) || !isStamp(stamp) {
		return SnapshotName{}, false
	}
	return SnapshotName{Name: name, Stamp: stamp, Hash: hash, Ext: ext}, true
}

func (n SnapshotName) String() string {
	return n.Name + nameSeparator + n.Stamp + nameSeparator + n.Hash + n.Ext
}

// EntryName is a grading entry's file name: <area>[--<persona>--<lens>]--<ts>.json.
type EntryName struct {
	Area    string
	Persona string
	Lens    string
	Stamp   string
}

// ParseEntryName reads a grading entry's file name.
func ParseEntryName(file string) (EntryName, bool) {
	stem, isJSON := strings.CutSuffix(file, ".json")
	rest, stamp := cutLastSegment(stem)
	area, viewpoint, hasViewpoint := strings.Cut(rest, nameSeparator)
	persona, lens, _ := strings.Cut(viewpoint, nameSeparator)
	if !isJSON || area == "" || !isStamp(stamp) || hasViewpoint && (persona == "" || lens == "") {
		return EntryName{}, false
	}
	return EntryName{Area: area, Persona: persona, Lens: lens, Stamp: stamp}, true
}

func (n EntryName) String() string {
	name := n.Area
	if n.Persona != "" {
		name += nameSeparator + n.Persona + nameSeparator + n.Lens
	}
	return name + nameSeparator + n.Stamp + ".json"
}

// SplitMemberID splits "<namespace>.<schema>". It refuses any id that could name a path elsewhere.
func SplitMemberID(id string) (namespace, schema string, ok bool) {
	namespace, schema, _ = strings.Cut(id, ".")
	if namespace == "" || schema == "" || strings.Contains(schema, ".") || strings.ContainsAny(id, "/\\:\x00") {
		return "", "", false
	}
	return namespace, schema, true
}

func cutLastSegment(s string) (rest, last string) {
	at := strings.LastIndex(s, nameSeparator)
	if at < 0 {
		return "", s
	}
	return s[:at], s[at+len(nameSeparator):]
}

func isHash8(s string) bool {
	return len(s) == 8 && strings.Trim(s, "0123456789abcdef") == ""
}

func isStamp(s string) bool {
	if len(s) != len(StampLayout) {
		return false
	}
	_, err := time.Parse(StampLayout, s)
	return err == nil
}
