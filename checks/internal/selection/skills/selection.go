package skills

import (
	"iter"
	"maps"
	"path/filepath"
	"strings"

	"github.com/flowvet/flowvet/checks/internal/expect"
	"github.com/flowvet/flowvet/checks/internal/inventory"
	"github.com/flowvet/flowvet/checks/internal/selection/definition"
	"github.com/flowvet/flowvet/internal/notation"
	"github.com/flowvet/flowvet/internal/selection"
	"github.com/flowvet/flowvet/rules/source"
)

// selectionChecker checks a selection in module form.
type selectionChecker struct {
	*expect.Checker
	export expect.Object
	in     *scope
}

func checkSelection(base *expect.Checker) {
	c := selectionChecker{base, expect.Describe("the selection", base.Exports.Get("selection")), newScope(base)}
	c.Exported(malformedSelection, "selection")
	if !c.Is(malformedSelection, c.export, source.Object) {
		return
	}
	for _, key := range []string{"namespace", "name", "description"} {
		v := c.NonBlank(malformedSelection, c.export, key)
		if key != "description" && strings.Contains(v.Text(), "/") {
			c.Reportf(slashRule, v.Span, "%s is %s; remove the slash, as it is one part of the id namespace/selection/name", key, v)
		}
	}
	if c.NonBlank(malformedSelection, c.export, "version") != nil {
		version(base, selectionVersion, c.export)
	}
	c.NonBlank(noSelectionTrigger, c.export, "whenToUse")
	c.in.members = newMembers()
	c.in.members.addModule(c.export.Value)
	isEmpty := !c.export.Open
	for _, kind := range []string{"tool", "resource", "prompt", "skill"} {
		list := c.export.Get(kind + "s")
		// One that is not an array has its own finding.
		isEmpty = isEmpty && (expect.Absent(list) || (list.Kind == source.Array || list.Kind == source.Object) && len(list.Items)+len(list.Fields) == 0 && !list.Open)
		if kind == "skill" {
			c.skills(list)
		} else if !expect.Absent(list) {
			c.ids(kind)
		}
	}
	if isEmpty {
		c.Reportf(noMembers, c.export.At, "the selection has no tool, skill, resource or prompt")
	}
}

func (c selectionChecker) ids(kind string) {
	for _, v := range c.Required(malformedSelection, c.export, kind+"s", source.Array).Elements() {
		switch {
		case !v.Known():
		case !strings.Contains(v.Text(), "/"):
			c.Reportf(slashRule, v.Head(), "an item of %ss is %s; expected a whole id, as namespace/%s/name", kind, v, kind)
		case checkID(c.Checker, v, kind):
			if cause := c.in.misplaced(kind, v.Str); cause != "" {
				c.Reportf(unresolvedID, v.Span, "%s", cause)
			} else if where, names := c.missing(kind, v.Str); where != "" {
				c.Typof(unresolvedID, v.Span, c.Typo(notation.PlainName(v.Str), names),
					"%s has no %s %s", where, kind, source.Quote(notation.PlainName(v.Str)))
			}
		}
	}
}

// missing also knows the prompts that have a file of their own, and those of agents.
func (c selectionChecker) missing(kind, text string) (where string, names iter.Seq[string]) {
	if id, ok := inventory.ParseID(text); ok && kind == "prompt" && c.in.root != "" {
		return inventory.ScopeAt(c.Resolver, c.in.root).Missing(id)
	}
	return c.in.missing(kind, text)
}

// skills takes an array of ids, names and whole skills, or an object of names and files.
func (c selectionChecker) skills(list *source.Value) {
	if expect.Absent(list) {
		return
	}
	if list.Kind != source.Array && list.Kind != source.Object {
		c.Wrong(malformedSelection, c.export, "skills", "an array")
		return
	}
	if n := len(list.Items) + len(list.Fields); n > selection.MaxSkills {
		c.Reportf(definition.TooManySkills, c.export.Field("skills").KeySpan, "the selection has %d skills; expected at most %d", n, selection.MaxSkills)
	}
	all := *peersIn(c.Resolver, filepath.Join(filepath.Dir(c.Path), "skills"))
	all.hasSkillReference = maps.Clone(all.hasSkillReference)
	all.complete = !list.Open && c.Selection != ""
	for _, item := range list.Items {
		all.complete = all.complete && item.Known()
		all.add("", item)
	}
	for _, field := range list.Fields {
		all.add(field.Key, field.Value)
	}
	c.in.peers = &all
	for _, item := range list.Items {
		c.skill(item)
	}
	for _, field := range list.Fields {
		if strings.Contains(field.Key, "/") {
			if expect.Absent(field.Value) { // a reference to a skill elsewhere
				continue
			}
			c.Reportf(slashRule, field.KeySpan, "the skill %s is defined here; expected its name, without a slash", source.Quote(field.Key))
		} else if name := c.skill(field.Value); name != "" && name != field.Key {
			c.Reportf(otherName, field.KeySpan, "the skill is registered as %s; expected %s, its own name", source.Quote(field.Key), source.Quote(name))
		}
	}
}

// skill checks one entry, and returns the name that a skill defined by it gives itself.
func (c selectionChecker) skill(entry *source.Value) string {
	switch {
	case strings.HasSuffix(entry.Text(), ".mjs"):
		return c.skillFile(entry)
	case entry.Is(source.String):
		c.skillReference(entry)
	case !c.Is(malformedSelection, expect.Describe("an item of skills", entry), source.Object):
	case entry.Get("file") != nil:
		if file := c.NonEmpty(definition.SkillNotModule, expect.Describe("the skill", entry), "file"); file != nil {
			return c.skillFile(file)
		}
	default:
		c.Reportf(inlineSkill, entry.Head(), "the skill is written inline, and is checked like a skill's file")
		return checkSkill(c.Checker, expect.Describe("the skill", entry), c.in).Text()
	}
	return ""
}

func (c selectionChecker) skillReference(v *source.Value) {
	if strings.Contains(v.Str, "/") && !checkID(c.Checker, v, "skill") {
		return
	}
	name, candidates := notation.PlainName(v.Str), c.in.peersOf(v.Str)
	if _, exists := candidates.hasSkillReference[name]; !exists && candidates.complete {
		c.Typof(unresolvedID, v.Span, c.Typo(name, maps.Keys(candidates.hasSkillReference)),
			"%s has no skill %s", candidates.where, source.Quote(name))
	}
}

func (c selectionChecker) skillFile(file *source.Value) string {
	if !strings.HasSuffix(file.Str, ".mjs") {
		c.Reportf(definition.SkillNotModule, file.Span, "skill file %s is not a module; expected a path that ends in .mjs", file)
		return ""
	}
	path, err := selection.SkillPath(c.Resolver, filepath.Dir(c.Path), file.Str)
	if err != nil {
		c.Reportf(definition.SkillNotFound, file.Span, "skill file %s %v; expected a path from the selection's folder", file, err)
		return ""
	}
	return nameIn(c.Resolver, path)
}
