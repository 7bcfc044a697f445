// Package snapshot checks the names and hashes of an island's history: its snapshots and entries.
package snapshot

import (
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/flowvet/flowvet/internal/grading"
	"github.com/flowvet/flowvet/internal/lineends"
	"github.com/flowvet/flowvet/rules"
	"github.com/flowvet/flowvet/rules/catalog"
	"github.com/flowvet/flowvet/rules/source"
)

// Check reports the SNP rules, on old files as well.
var Check = &rules.Check{
	Analyzer:   &analysis.Analyzer{Name: "snapshot", Doc: "checks the names and hashes of history", Requires: []*analysis.Analyzer{rules.Input}, Run: run},
	Rules:      []*rules.Rule{badName, wrongHash, wrongSkillHash, misordered},
	Kinds:      []catalog.Kind{catalog.Schema, catalog.Skill, catalog.Definition, catalog.About, catalog.Entry},
	Superseded: true,
	Broken:     true,
}

// wholeFile stands for the file as a whole, since a name has no place in the text.
var wholeFile source.Span

func run(pass *analysis.Pass) (any, error) {
	switch file := rules.FileOf(pass); {
	case !file.History:
	case file.Kind == catalog.Entry:
		checkEntry(pass, file)
	default:
		checkSnapshot(pass, file)
	}
	return nil, nil
}

func checkEntry(pass *analysis.Pass, file *rules.File) {
	base := filepath.Base(file.Path)
	switch name, ok := catalog.ParseEntryName(base); {
	case !ok:
		badName.Reportf(pass, wholeFile, "the entry's name is %s; expected <area>[--<persona>--<lens>]--<YYYY-MM-DDTHH-MM-SSZ>.json", source.Quote(base))
	case grading.Area(name.Area).Tier() == "":
		badName.Reportf(pass, wholeFile, "the entry's name starts with %s; expected one of the eleven Areas", source.Quote(name.Area))
	default:
		checkOrder(pass, file, name.Area)
	}
}

func checkSnapshot(pass *analysis.Pass, file *rules.File) {
	base := filepath.Base(file.Path)
	name, ok := catalog.ParseSnapshotName(base)
	if !ok {
		badName.Reportf(pass, wholeFile, "the snapshot's name is %s; expected <name>--<YYYY-MM-DDTHH-MM-SSZ>--<hash8>%s", source.Quote(base), filepath.Ext(base))
		return
	}
	if file.Kind == catalog.Definition && name.Name != file.Selection {
		badName.Reportf(pass, wholeFile, "the snapshot's name starts with %s; expected the selection's id, %s", source.Quote(name.Name), source.Quote(file.Selection))
	}
	checkOrder(pass, file, name.Name)
	if file.Broken() {
		return
	}
	if hash, known := hashOf(file); known && hash != name.Hash && !hasTextHash(file, name.Hash) {
		rule := wrongHash
		if file.Kind == catalog.Skill {
			rule = wrongSkillHash
		}
		rule.Reportf(pass, wholeFile, "the content has the hash %s; expected %s, as in the snapshot's name", hash, name.Hash)
	}
}

// hasTextHash tries the hashes that are over text, which a checkout's line endings would change: an
// About's, and that of the bytes, by which flowvet import names a file that has no value to hash.
func hasTextHash(file *rules.File, hash string) bool {
	return slices.ContainsFunc(lineends.Forms(file.Text), func(text string) bool {
		return source.HashBytes(text) == hash || file.Kind == catalog.About && source.AboutHash(text) == hash
	})
}

func hashOf(file *rules.File) (hash string, known bool) {
	var err error
	switch file.Kind {
	case catalog.About:
		hash = source.AboutHash(file.Text)
	case catalog.Definition:
		hash, err = source.DefinitionHash(file.Document)
	case catalog.Skill:
		hash, err = source.SkillHash(file.Exports.Get("skill"))
	default:
		hash, err = source.SchemaHash(file.Exports.Get("main"))
	}
	return hash, err == nil
}

// checkOrder compares the newest file of a series with the last of the names that start like it.
func checkOrder(pass *analysis.Pass, file *rules.File, series string) {
	if file.Resolver.Superseded(file.Place) {
		return
	}
	names := file.Resolver.List(filepath.Dir(file.Path))
	// "-." is what follows "--" in string order.
	after, _ := slices.BinarySearchFunc(names, series+"-.", func(e catalog.DirEntry, name string) int { return strings.Compare(e.Name, name) })
	if after == 0 {
		return
	}
	if last := names[after-1].Name; last != filepath.Base(file.Path) && strings.HasPrefix(last, series+"--") {
		misordered.Reportf(pass, wholeFile, "this is the newest, but FlowMCP's tools would read %q, which sorts after it", last)
	}
}
