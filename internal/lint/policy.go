package lint

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/flowvet/flowvet/internal/lint/config"
	"github.com/flowvet/flowvet/rules"
	"github.com/flowvet/flowvet/rules/catalog"
)

// policy combines the flags with each file's config.
type policy struct {
	Options
	resolver          *catalog.Resolver
	known             []*rules.Rule
	fixed             *config.Config // from --config
	selected, ignored []config.Selector

	mutex      sync.Mutex
	firstError error
	shadowed   map[string]bool // configs that were passed over for one beside them
}

func newPolicy(o Options, resolver *catalog.Resolver) (_ *policy, err error) {
	p := &policy{Options: o, resolver: resolver, known: rules.Of(o.Checks), shadowed: map[string]bool{}}
	if p.selected, err = p.selectors("--select", o.Select); err != nil {
		return nil, err
	}
	if p.ignored, err = p.selectors("--ignore", o.Ignore); err != nil {
		return nil, err
	}
	if o.Config != "" {
		p.fixed, err = config.Load(resolver, o.Config, p.known)
	}
	config.ShareLookup(resolver, p.fixed, p.known)
	return p, err
}

func (p *policy) selectors(flag string, words []string) ([]config.Selector, error) {
	var selectors []config.Selector
	for _, word := range words {
		selector, err := config.Select(strings.TrimSpace(word), p.known)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", flag, err)
		}
		selectors = append(selectors, selector)
	}
	return selectors, nil
}

// configOf gives the defaults in place of a faulty config, and keeps the fault for err.
func (p *policy) configOf(dir string) *config.Config {
	if p.fixed != nil {
		return p.fixed
	}
	found, err := config.Find(p.resolver, dir, p.known)
	if err == nil && found.Shadows == "" {
		return found
	}
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if err == nil {
		p.shadowed[found.Shadows] = true
		return found
	}
	if p.firstError == nil {
		p.firstError = err
	}
	return &config.Config{}
}

func (p *policy) err() error {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	return p.firstError
}

func (p *policy) excludes(path string, isDir bool) bool {
	if isDir && slices.Contains(p.Paths, path) {
		return p.configOf(path).Excludes(path, true)
	}
	return p.configOf(filepath.Dir(path)).Excludes(path, isDir)
}

func (p *policy) settings(path string) *rules.Settings {
	type key struct{ config, variant string }
	c := p.configOf(filepath.Dir(path))
	variant := c.Variant(path)
	return catalog.Memo(p.resolver, key{c.Path, variant}, func(*catalog.Resolver) *rules.Settings {
		settings := c.Settings(variant)
		for _, rule := range p.known {
			selected, ignored := best(p.selected, rule), best(p.ignored, rule)
			switch {
			case len(p.selected) > 0 && selected.Rules == nil, ignored.Rules != nil && ignored.Specificity >= selected.Specificity:
				settings.Severities[rule.Code] = rules.Off
			case selected.Exact && settings.Severity(rule) == rules.Off:
				settings.Severities[rule.Code] = rule.Severity
				if rule.Severity == rules.Off {
					settings.Severities[rule.Code] = rules.Warning
				}
			}
		}
		return settings
	})
}

// best is the most specific selector that has a rule, or the zero one.
func best(selectors []config.Selector, rule *rules.Rule) config.Selector {
	var found config.Selector
	for _, s := range selectors {
		if s.Specificity > found.Specificity && slices.Contains(s.Rules, rule) {
			found = s
		}
	}
	return found
}
