package diff

import (
	"path/filepath"
	"slices"

	"github.com/flowvet/flowvet/internal/change"
)

// likeness is one way to know a schema again.
type likeness struct {
	// keys are what an index files a schema under, the most telling first. Only those that share one are scored.
	keys  func(*change.Schema) []key
	score func(was, is *change.Schema) int // 0 if they are not alike
}

type key struct{ field, value, name string }

// likenesses are tried in turn, each on the schemas that are left.
var likenesses = []likeness{
	{func(s *change.Schema) []key { return []key{{value: s.Path}} }, always},
	{idKeys, sameID},
	{func(s *change.Schema) []key { return []key{{value: s.Digest}} }, always},
	{toolKeys, sameTools},
}

// declaredKeys are the fields of main of which a renamed schema keeps at least one.
var declaredKeys = []string{"namespace", "root", "name"}

func always(_, _ *change.Schema) int { return 1 }

func idKeys(s *change.Schema) []key {
	if s.ID == "" {
		return nil
	}
	return []key{{"catalog", s.Root, s.ID}, {"text", s.Digest, s.ID}, {name: s.ID}}
}

// sameID prefers the same catalog, and then the same text, where several have moved.
func sameID(was, is *change.Schema) int {
	switch {
	case was.Root == is.Root:
		return 3
	case was.Digest == is.Digest:
		return 2
	}
	return 1
}

func toolKeys(s *change.Schema) []key {
	stem := filepath.Base(s.Path)
	keys := []key{{"file in namespace", s.Declared["namespace"], stem}}
	for _, field := range declaredKeys {
		for _, name := range s.Names {
			if value := s.Declared[field]; value != "" {
				keys = append(keys, key{field, value, name})
			}
		}
	}
	return append(keys, key{field: "file", name: stem})
}

// sameTools knows a renamed file by most of its tools and one of its names.
func sameTools(was, is *change.Schema) int {
	sameStem := filepath.Base(was.Path) == filepath.Base(is.Path)
	shares := func(field string) bool { return was.Declared[field] != "" && was.Declared[field] == is.Declared[field] }
	switch {
	case was.IsBroken || is.IsBroken:
		if sameStem && (was.ID == "" || is.ID == "") {
			return 1
		}
		return 0
	case !slices.ContainsFunc(declaredKeys, shares):
		return 0
	}
	common := 0
	for _, name := range was.Names {
		if slices.Contains(is.Names, name) {
			common++
		}
	}
	if 2*common > len(was.Names) || sameStem && shares("namespace") {
		return 1 + common
	}
	return 0
}

// partners has the other version of each schema that has been paired.
type partners map[*change.Schema]*change.Schema

func (p partners) has(s *change.Schema) bool { return p[s] != nil }

// match pairs each earlier schema that is left with the later one that is most like it.
func (p partners) match(before, after []*change.Schema, l likeness, mayMove func(was, is *change.Schema) bool) {
	index := map[key][]*change.Schema{}
	for _, is := range slices.DeleteFunc(slices.Clone(after), p.has) {
		for _, k := range l.keys(is) {
			index[k] = append(index[k], is)
		}
	}
	for _, was := range slices.DeleteFunc(slices.Clone(before), p.has) {
		var best *change.Schema
		most := 0
		for _, is := range p.candidates(index, l.keys(was)) {
			if score := l.score(was, is); score > most && mayMove(was, is) {
				best, most = is, score
			}
		}
		if best != nil {
			p[was], p[best] = best, was
		}
	}
}

// candidates gives the first few unpaired schemas under each key, which keeps the search linear where thousands share one.
func (p partners) candidates(index map[key][]*change.Schema, keys []key) (found []*change.Schema) {
	const mostPerKey = 32
	isFound := map[*change.Schema]bool{}
	for _, k := range keys {
		listed := index[k]
		var unpaired []*change.Schema
		end := 0
		for ; end < len(listed) && len(unpaired) < mostPerKey; end++ {
			if !p.has(listed[end]) {
				unpaired = append(unpaired, listed[end])
			}
		}
		index[k] = listed[end-len(unpaired):] // no later search passes the paired ones again
		copy(index[k], unpaired)
		for _, s := range unpaired {
			if !isFound[s] {
				isFound[s] = true
				found = append(found, s)
			}
		}
	}
	return found
}
