package grading

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"
)

// Inputs is all that the selection Areas judge.
type Inputs struct {
	SelectionHash string
	Name          string
	Description   string
	WhenToUse     string
	PersonaIDs    []string
	Members       []MemberNode // only ID and SchemaHash count
	HasAbout      bool
	About         string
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

// Digests works out what each node depends on:
//
//   - every node: the definition's name, description, whenToUse, personaIds and member ids;
//   - the About: its text, and the names and levels of the skills;
//   - a skill: all of its export, and its predecessors; an L3 also the About, which it must not repeat;
//   - the aggregate: the whole definition, the members' hashes, the About and every skill.
//
// Entries store these digests, so a change to this function makes every graded node pending.
func (in Inputs) Digests() Digests {
	var ids, hashes, outline, skillDigests []string
	for _, m := range in.Members {
		ids = append(ids, m.ID)
		hashes = append(hashes, string(m.SchemaHash))
	}
	slices.Sort(ids)
	frame := digest(in.Name, in.Description, in.WhenToUse, digest(in.PersonaIDs...), digest(ids...))
	// A checkout's line endings are not an edit.
	about := digest(fmt.Sprint(in.HasAbout), strings.ReplaceAll(in.About, "\r\n", "\n"))

	digests := Digests{Skills: map[string]string{}}
	byLevel := slices.Clone(in.Skills)
	slices.SortFunc(byLevel, func(a, b SkillInput) int { return strings.Compare(a.Level+a.ID, b.Level+b.ID) })
	for _, skill := range byLevel {
		var builtOn []string
		for _, predecessor := range in.Predecessors(skill) {
			builtOn = append(builtOn, digests.Skills[predecessor.ID])
		}
		slices.Sort(builtOn)
		if skill.Level == "L3" {
			builtOn = append(builtOn, about)
		}
		digests.Skills[skill.ID] = digest("skill", frame, skill.Name, skill.Level, skill.Text, skill.Rest, digest(builtOn...))
		outline = append(outline, skill.Name, skill.Level)
		skillDigests = append(skillDigests, digests.Skills[skill.ID])
	}
	digests.About = digest("about", frame, about, digest(outline...))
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
