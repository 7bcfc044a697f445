package config

import (
	"path/filepath"

	"github.com/flowvet/flowvet/rules"
	"github.com/flowvet/flowvet/rules/catalog"
)

// lookup is what it takes to find a file's config in a run.
type lookup struct {
	named *Config // in place of the nearest, if it is not nil
	known []*rules.Rule
}

type lookupKey struct{}

// ShareLookup lets [IsExcluded] find the same configs as the run that owns the resolver. Call it before any check runs.
func ShareLookup(r *catalog.Resolver, named *Config, known []*rules.Rule) {
	catalog.Memo(r, lookupKey{}, func(*catalog.Resolver) lookup { return lookup{named, known} })
}

// IsExcluded is [Config.Excludes] for a check, which has a file's path but not its config.
func IsExcluded(r *catalog.Resolver, path string) bool {
	shared := catalog.Memo(r, lookupKey{}, func(*catalog.Resolver) lookup { return lookup{} })
	c := shared.named
	if c == nil {
		c, _ = Find(r, filepath.Dir(path), shared.known) // its faults are for the run to report
	}
	return c != nil && c.Excludes(path, false)
}
