// Package config finds and reads .flowvet.yml. A config can name no command, so a cloned
// repository is safe to lint.
package config

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/flowvet/flowvet/rules"
	"github.com/flowvet/flowvet/rules/source"
	"github.com/flowvet/flowvet/schemas"
)

// FileName is the config file's usual name.
const FileName = ".flowvet.yml"

// FileNames are the names that a config file may have. In a folder with both, the first is read.
var FileNames = []string{FileName, ".flowvet.yaml"}

// Config is one config file. The zero value is the defaults.
type Config struct {
	Path    string
	Shadows string // the config beside it that is not read, if there is one
	// These are absolute, or empty if not set.
	Baseline, Catalog, GradingData string

	options   rules.Options
	exclude   []glob
	overrides []override // the first is the top-level rules, for all files
}

type override struct {
	files      []glob
	severities map[string]rules.Severity
}

// Error is a problem at a place in a config file.
type Error struct {
	Path    string
	Span    source.Span
	At      source.Position
	Message string
}

func (e *Error) Error() string {
	return fmt.Sprintf("%s:%d:%d: %s", e.Path, e.At.Line, e.At.Column, e.Message)
}

type reader struct {
	*Config
	lines    *source.Lines
	known    []*rules.Rule
	problems []error
}

// Parse reads the config at an absolute path. Its error joins one *[Error] for each problem.
func Parse(path, text string, known []*rules.Rule) (*Config, error) {
	r := reader{Config: &Config{Path: path}, lines: source.NewLines(text), known: known}
	root := r.readYAML(text)
	if root == nil || root.Kind == source.Null {
		return r.Config, errors.Join(r.problems...)
	}
	for _, fault := range schemas.Validate("config", root) {
		r.fail(fault.Span, fault.Message)
	}
	if len(r.problems) > 0 {
		return nil, errors.Join(r.problems...)
	}
	r.Baseline = r.path(root.Get("baseline"))
	r.Catalog = r.path(root.Get("catalog"))
	r.GradingData = r.path(root.Get("grading-data"))
	r.exclude = r.globs(root.Get("exclude"))
	r.overrides = []override{{severities: r.severities(root.Get("rules"))}}
	for _, o := range root.Get("overrides").Elements() {
		r.overrides = append(r.overrides, override{files: r.globs(o.Get("files")), severities: r.severities(o.Get("rules"))})
	}
	r.options = rules.Options{Catalog: r.Catalog, AllowedLibraries: texts(root.Get("options", "allowed-libraries")), KeyAliases: map[string][]string{}}
	for _, alias := range root.Get("options", "key-aliases").Properties() {
		r.options.KeyAliases[alias.Key] = texts(alias.Value)
	}
	return r.Config, errors.Join(r.problems...)
}

func (r *reader) fail(at source.Span, message string) {
	r.problems = append(r.problems, &Error{Path: r.Path, Span: at, At: r.lines.Position(at.Start), Message: message})
}

func (r *reader) path(v *source.Value) string {
	if v == nil || filepath.IsAbs(v.Str) {
		return v.Text()
	}
	return filepath.Join(filepath.Dir(r.Path), v.Str)
}

func texts(list *source.Value) []string {
	var out []string
	for _, item := range list.Elements() {
		out = append(out, item.Str)
	}
	return out
}

func (r *reader) globs(list *source.Value) []glob {
	var globs []glob
	for _, item := range list.Elements() {
		if !doublestar.ValidatePattern(item.Str) {
			r.fail(item.Span, fmt.Sprintf("%s is not a valid glob; a bracket or brace is not closed", item))
		} else if strings.HasPrefix(item.Str, "!") {
			r.fail(item.Span, fmt.Sprintf("%s is a negated glob, which is not supported", item))
		}
		globs = append(globs, newGlob(item.Str))
	}
	return globs
}

func (r *reader) severities(table *source.Value) map[string]rules.Severity {
	type setting struct {
		Selector
		severity rules.Severity
	}
	var settings []setting
	for _, field := range table.Properties() {
		selector, err := Select(field.Key, r.known)
		if err != nil {
			r.fail(field.KeySpan, err.Error())
		}
		severity, _ := ParseSeverity(field.Value.Str)
		settings = append(settings, setting{selector, severity})
	}
	slices.SortStableFunc(settings, func(a, b setting) int { return cmp.Compare(a.Specificity, b.Specificity) })
	severities := map[string]rules.Severity{}
	for _, s := range settings {
		for _, rule := range s.Rules {
			if s.Exact || rule.Severity != rules.Off || s.severity == rules.Off {
				severities[rule.Code] = s.SeverityOf(rule, s.severity)
			}
		}
	}
	return severities
}

// Excludes reports whether a file or folder is left out of every check.
func (c *Config) Excludes(path string, isDir bool) bool { return c.matches(c.exclude, path, isDir) }

// Variant is equal for two files exactly when the same overrides apply to them.
func (c *Config) Variant(path string) string {
	variant := make([]byte, len(c.overrides))
	for i, o := range c.overrides {
		if i == 0 || c.matches(o.files, path, false) {
			variant[i] = 1
		}
	}
	return string(variant)
}

// Settings returns new settings for the files of one [Config.Variant].
func (c *Config) Settings(variant string) *rules.Settings {
	settings := &rules.Settings{Options: c.options, Severities: map[string]rules.Severity{}}
	for i, o := range c.overrides {
		if variant[i] == 1 {
			maps.Copy(settings.Severities, o.severities)
		}
	}
	return settings
}
