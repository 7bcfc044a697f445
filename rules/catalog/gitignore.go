package catalog

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// ignoreRule is one line of a .gitignore.
type ignoreRule struct {
	dir      string // where the file is, with a final separator
	pattern  string
	anchored bool
	negated  bool
	dirsOnly bool
}

type ignoreRules []ignoreRule

// with adds the rules of a folder's .gitignore.
func (rules ignoreRules) with(r *Resolver, dir string) ignoreRules {
	text, err := r.Read(filepath.Join(dir, ".gitignore"))
	if err != nil || r.shared.visible != nil {
		return rules
	}
	rules = slices.Clip(rules)
	for line := range strings.Lines(strings.TrimPrefix(text, "\ufeff")) {
		line = strings.TrimRight(line, "\r\n")
		if !strings.HasSuffix(line, `\ `) {
			line = strings.TrimRight(line, " ")
		}
		if line == "" || line[0] == '#' {
			continue
		}
		rule := ignoreRule{dir: strings.TrimSuffix(dir, string(filepath.Separator)) + string(filepath.Separator)}
		line, rule.negated = strings.CutPrefix(line, "!")
		line, rule.dirsOnly = strings.CutSuffix(line, "/")
		rule.anchored = strings.Contains(line, "/")
		// To git, braces are plain characters, and a/** is what a holds but not a itself.
		rule.pattern = strings.NewReplacer(`\{`, `\{`, `\}`, `\}`, "{", `\{`, "}", `\}`).Replace(strings.TrimPrefix(line, "/"))
		if strings.HasSuffix(rule.pattern, "/**") {
			rule.pattern += "/*"
		}
		if doublestar.ValidatePattern(rule.pattern) {
			rules = append(rules, rule)
		}
	}
	return rules
}

func (rules ignoreRules) ignore(path string, isDir bool) bool {
	name := filepath.Base(path)
	for _, rule := range slices.Backward(rules) {
		subject := name
		if rule.anchored {
			subject = filepath.ToSlash(strings.TrimPrefix(path, rule.dir))
		}
		if (isDir || !rule.dirsOnly) && matches(rule.pattern, subject) {
			return !rule.negated
		}
	}
	return false
}

// ignoreRulesFor gathers the rules in force inside a folder that the user named. If they would
// hide that folder or all that it holds, as they often do an island, none apply.
func ignoreRulesFor(r *Resolver, named string) ignoreRules {
	dirs := []string{named}
	if top := RepositoryRoot(named); top != "" {
		for dir := named; dir != top; {
			dir = filepath.Dir(dir)
			dirs = append(dirs, dir)
		}
	}
	var rules ignoreRules
	for _, dir := range slices.Backward(dirs) {
		if rules.ignore(dir, true) {
			return nil
		}
		rules = rules.with(r, dir)
	}
	if rules.ignore(filepath.Join(named, "any folder"), true) {
		return nil
	}
	return rules
}
