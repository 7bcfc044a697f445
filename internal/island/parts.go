package island

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/flowvet/flowvet/internal/grading"
	"github.com/flowvet/flowvet/internal/lineends"
	"github.com/flowvet/flowvet/internal/selection"
	"github.com/flowvet/flowvet/rules/catalog"
	"github.com/flowvet/flowvet/rules/source"
)

// SkillID names the folder under skills/ that holds the snapshots and entries of the skill that a
// definition's skills[].file names: the one in that path, else the file's own name.
func SkillID(ref string) string {
	parts := strings.Split(filepath.ToSlash(filepath.Clean(ref)), "/")
	file := parts[len(parts)-1]
	if len(parts) == 3 && parts[0] == "skills" {
		return parts[1]
	} else if name, ok := catalog.ParseSnapshotName(file); ok {
		return name.Name
	}
	return strings.TrimSuffix(file, ".mjs")
}

func blocked(reason, detail string) grading.Standing {
	return grading.Standing{Node: grading.Node{Status: grading.Blocked, Reason: reason, Detail: detail}}
}

func (s *Selection) readAbout(r *catalog.Resolver, path string, found bool) {
	s.About.Area = grading.AboutSelection
	if !found {
		s.About.Standing = blocked(grading.ReasonNoAbout, "")
		s.Stops = []grading.CascadeStop{{Kind: grading.StopNoAbout, Detail: "the selection has no About"}}
		return
	}
	_, file := r.Parse(path)
	s.About.Path, s.About.Hash = path, source.AboutHash(file.Text)
	snapshot, _ := catalog.ParseSnapshotName(filepath.Base(path))
	if slices.ContainsFunc(lineends.Forms(file.Text), func(text string) bool { return source.AboutHash(text) == snapshot.Hash }) {
		s.About.Hash = snapshot.Hash // a checkout may have changed its line endings
	}
	s.Inputs.HasAbout, s.Inputs.About, s.formerAbout = true, strings.TrimPrefix(file.Text, lineends.BOM), file.Text
	s.Inputs.Personas = selection.PersonaSection(file)
	var lacking []string
	for _, section := range selection.Sections(file) {
		if !section.Valid() {
			lacking = append(lacking, section.Title)
		}
	}
	switch {
	case file.Broken():
		s.Stops = []grading.CascadeStop{{Kind: grading.StopInvalidAbout, Detail: "the About cannot be read: " + file.Problems[0].Message}}
	case selection.Conflicts(file) != nil:
		s.Stops = []grading.CascadeStop{{Kind: grading.StopInvalidAbout, Detail: "the About has an unresolved merge conflict"}}
	case lacking != nil:
		s.Stops = []grading.CascadeStop{{Kind: grading.StopInvalidAbout, Detail: "missing or empty in the About: " + strings.Join(lacking, ", ")}}
	}
}

func (s *Selection) readSkills(r *catalog.Resolver, dir string, definition *source.Value) {
	listed := map[string]bool{}
	for _, ref := range selection.SkillFiles(definition) {
		part := Part{SkillID: strings.ToValidUTF8(SkillID(ref.Text()), "\ufffd")}
		if ref == nil || listed[part.SkillID] {
			continue
		}
		listed[part.SkillID] = true
		input := grading.SkillInput{ID: part.SkillID}
		path, err := selection.SkillPath(r, dir, ref.Str)
		if err == nil {
			err = CheckName("skill id", part.SkillID)
		}
		if err != nil {
			part.Standing = blocked(grading.ReasonValidationFailed, "its file "+ref.String()+" "+err.Error())
		} else {
			input = part.readSkill(r, path)
		}
		s.Skills, s.Inputs.Skills = append(s.Skills, part), append(s.Inputs.Skills, input)
	}
}

func (p *Part) readSkill(r *catalog.Resolver, path string) grading.SkillInput {
	_, file := r.Parse(path)
	export := file.Exports.Get("skill")
	skill := selection.ReadSkill(path, export)
	p.Path = path
	p.Hash, _ = hashOrStandIn(file, source.SkillHash, export)
	var hasLevel bool
	if p.Area, hasLevel = grading.SkillArea(skill.Level); !hasLevel {
		p.Standing = blocked(grading.ReasonValidationFailed, "it has no valid level")
	} else if !skill.Known {
		p.Standing = blocked(grading.ReasonValidationFailed, "its name or text cannot be known without running it")
	}
	rest, exact := hashOrStandIn(file, func(v *source.Value) (string, error) { return source.Hash8(v) }, export)
	p.formerRest = rest
	if !exact || isComputed(file) { // the digests that are stored know such a skill by its bytes
		rest, p.formerRest = standIn(file), source.HashBytes(lineends.LF(file.Text))
	}
	return grading.SkillInput{
		ID: p.SkillID, Name: cmp.Or(skill.Name, p.SkillID), Level: skill.Level, Rest: rest,
		Text: skill.Description + "\n" + skill.WhenToUse + "\n" + skill.Content,
	}
}

// formerDigests lists those that earlier releases would have stored of today's files.
func (s *Selection) formerDigests() []grading.Digests {
	marked := s.Inputs
	marked.About, marked.Skills = s.formerAbout, slices.Clone(marked.Skills)
	for i, skill := range s.Skills {
		marked.Skills[i].Rest = skill.formerRest
	}
	if marked.About == s.Inputs.About && slices.Equal(marked.Skills, s.Inputs.Skills) {
		return []grading.Digests{s.Inputs.FormerDigests()}
	}
	return []grading.Digests{s.Inputs.FormerDigests(), marked.FormerDigests(), marked.Digests()}
}

// derive gives each part its digest, and its node from the island's entries.
func (s *Selection) derive(v View) {
	digests, former, dir := s.Inputs.Digests(), s.formerDigests(), SelectionDir(v.Root, s.ID)
	derive := func(p *Part, in string, aliases []string, areas ...grading.Area) {
		p.Digest = digests.Of(p.Area, p.SkillID)
		subject := grading.Subject{Hash: p.Hash, Aliases: aliases, Digest: p.Digest, Snapshots: snapshotsIn(v.Resolver, p.Path)}
		for _, earlier := range former {
			subject.FormerDigests = append(subject.FormerDigests, earlier.Of(p.Area, p.SkillID))
		}
		var entries grading.History
		if v.Root != "" && selection.Reachable(v.Resolver, v.Root, dir) {
			entries = history(v.Resolver, dir, in, areas...)
		}
		entries = grading.WithCommitted(entries, v.committedPart(s.ID, p, strings.TrimPrefix(filepath.ToSlash(in[len(dir):]), "/")), subject)
		if standing := grading.Derive(entries, subject); p.Status != grading.Blocked || standing.Status == grading.Rejected {
			p.Standing = standing
		}
	}
	// The specification leaves open which hash binds another tool's entry for an About or a skill.
	definition := []string{s.Definition.Hash}
	aboutHashes := slices.Clone(definition)
	for _, text := range lineends.Forms(s.formerAbout) {
		aboutHashes = append(aboutHashes, source.HashBytes(text), source.AboutHash(text))
	}
	derive(&s.About, aboutDir(dir), aboutHashes, grading.AboutSelection)
	for i := range s.Skills {
		if skill := &s.Skills[i]; CheckName("skill id", skill.SkillID) == nil {
			derive(skill, skillDir(dir, skill.SkillID), definition, grading.SkillsL1, grading.SkillsL2, grading.SkillsL3)
		}
	}
	derive(&s.Aggregate, dir, nil, grading.SelectionAggregate)
}
