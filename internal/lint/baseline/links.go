package baseline

import (
	"path/filepath"

	"github.com/flowvet/flowvet/internal/paths"
	"github.com/flowvet/flowvet/rules"
	"github.com/flowvet/flowvet/rules/source"
)

// Linked is a baseline to which a file is the same file through any linked folder.
type Linked struct {
	*Baseline
	real *paths.RealCache
}

// LoadLinked is [Load] for a [Linked].
func LoadLinked(path string, actual *paths.RealCache) (*Linked, error) {
	b, err := Load(path)
	if err != nil {
		return nil, err
	}
	b.path = actual.Folders(path)
	dir := filepath.Dir(b.path)
	counts, spans := make(map[key]int, len(b.counts)), make(map[key]source.Span, len(b.spans))
	names := map[string]string{}
	for k, count := range b.counts {
		span := b.spans[k]
		if _, known := names[k.File]; !known {
			names[k.File] = k.File
			if name, err := filepath.Rel(dir, actual.Folders(filepath.Join(dir, k.File))); err == nil && !filepath.IsAbs(k.File) {
				names[k.File] = filepath.ToSlash(name)
			}
		}
		k.File = names[k.File]
		counts[k] += count
		if span.End > spans[k].End {
			spans[k] = span
		}
	}
	b.counts, b.spans = counts, spans
	return &Linked{b, actual}, nil
}

// ClaimAt is [Baseline.Claim] for a finding as if it were in the file at path.
func (b *Linked) ClaimAt(f rules.Finding, path string) bool {
	f.Path = b.real.Folders(path)
	return b.Claim(&f)
}
