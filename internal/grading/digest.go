package grading

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"

	"github.com/flowvet/flowvet/internal/lineends"
)

// Inputs is all that the selection Areas judge.
type Inputs struct {
	SelectionHash string
	Name          string
	Description   string
	WhenToUse     string
	PersonaIDs    []string
	Members       []MemberNode // only ID, SchemaHash and Override count
	HasAbout      bool
	About         string
	Personas      string // the About's section on them
	Skills        []SkillInput
}

// SkillInput is one skill of a selection.
type SkillInput struct {
	ID    string // its folder under skills/
	Name  string // by which other skills refer to it
	Level string
	Text  string // its description, whenToUse and content
	Rest  string // a hash that covers its other keys
}

// Digests holds one digest for each node. A node whose digest is that of its entry need not be graded again.
type Digests struct {
	About     string
	Skills    map[string]string // by id
	Aggregate string
}

// Of picks the digest of the About, the aggregate or a skill.
func (d Digests) Of(area Area, skillID string) string {
	switch area {
	case AboutSelection:
		return d.About
	case SelectionAggregate:
		return d.Aggregate
	}
	return d.Skills[skillID]
}

// Predecessors lists the skills whose grades a skill's grading builds on: those
// one level up that name it or, if none does, all of that level.
func (in Inputs) Predecessors(skill SkillInput) []SkillInput {
	above := map[string]string{"L2": "L1", "L3": "L2"}[skill.Level]
	var all, naming []SkillInput
	for _, other := range in.Skills {
		if above == "" || other.Level != above {
			continue
		}
		all = append(all, other)
		if strings.Contains(other.Text, skill.Name) {
			naming = append(naming, other)
		}
	}
	if naming != nil {
		return naming
	}
	return all
}

// Digests works out what each node depends on, which is what its prompt shows:
//
//   - every node: the definition's name, description, whenToUse and personaIds, and each member's schema;
//   - the About: its text, and the names and levels of the skills;
//   - a skill: all of its export, its predecessors, and the About, of which an L1 sees only the personas;
//   - the aggregate: the whole definition, the About and every skill.
//
// Entries store these digests, so a change to this function makes every graded node pending.
func (in Inputs) Digests() Digests {
	var members []string
	for _, m := range in.Members {
		override := cmp.Or(m.Override, &Override{})
		members = append(members, digest(m.ID, string(m.SchemaHash), override.Name, override.Description))
	}
	about := in.aboutDigest()
	return in.digests(members, map[string]string{"L1": textDigest(in.HasAbout, in.Personas), "L2": about, "L3": about})
}

// FormerDigests are those that entries of rubric version 1 hold, and by which they keep their grades. There,
// only the aggregate depended on the members' schemas, and of the skills only an L3 on the About.
func (in Inputs) FormerDigests() Digests {
	var ids []string
	for _, m := range in.Members {
		ids = append(ids, m.ID)
	}
	return in.digests(ids, map[string]string{"L3": in.aboutDigest()})
}

func (in Inputs) aboutDigest() string { return textDigest(in.HasAbout, in.About) }

// textDigest does not take a checkout's line endings for an edit.
func textDigest(exists bool, text string) string {
	return digest(fmt.Sprint(exists), lineends.LF(text))
}

// digests takes what every node sees of each member, and what a skill of each level sees of the About.
func (in Inputs) digests(members []string, aboutByLevel map[string]string) Digests {
	var hashes, outline, skillDigests []string
	for _, m := range in.Members {
		hashes = append(hashes, string(m.SchemaHash))
	}
	slices.Sort(members)
	frame := digest(in.Name, in.Description, in.WhenToUse, digest(in.PersonaIDs...), digest(members...))

	digests := Digests{Skills: map[string]string{}}
	byLevel := slices.Clone(in.Skills)
	slices.SortFunc(byLevel, func(a, b SkillInput) int { return strings.Compare(a.Level+a.ID, b.Level+b.ID) })
	for _, skill := range byLevel {
		var builtOn []string
		for _, predecessor := range in.Predecessors(skill) {
			builtOn = append(builtOn, digests.Skills[predecessor.ID])
		}
		slices.Sort(builtOn)
		if about, seen := aboutByLevel[skill.Level]; seen {
			builtOn = append(builtOn, about)
		}
		digests.Skills[skill.ID] = digest("skill", frame, skill.Name, skill.Level, skill.Text, skill.Rest, digest(builtOn...))
		outline = append(outline, skill.Name, skill.Level)
		skillDigests = append(skillDigests, digests.Skills[skill.ID])
	}
	digests.About = digest("about", frame, in.aboutDigest(), digest(outline...))
	digests.Aggregate = digest("aggregate", in.SelectionHash, digest(hashes...), digests.About, digest(skillDigests...))
	return digests
}

func digest(parts ...string) string {
	sum := sha256.New()
	for _, part := range parts {
		fmt.Fprintf(sum, "%d:%s", len(part), part)
	}
	return hex.EncodeToString(sum.Sum(nil)[:16])
}
