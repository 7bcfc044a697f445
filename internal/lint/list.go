package lint

import "github.com/flowvet/flowvet/rules/catalog"

// List finds the files that [Run] would check, and the folders, configs and .gitignore files that
// decide which those are. A faulty config excludes nothing; Run reports it.
func List(o Options) (found *catalog.Found, reads []string, err error) {
	resolver := catalog.NewResolver(o.Overlay).Tracking()
	policy, err := newPolicy(o, resolver)
	if err != nil {
		return nil, nil, err
	}
	found, err = resolver.Walk(o.Paths, policy.excludes)
	return found, resolver.Reads(), err
}
