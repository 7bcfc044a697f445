package catalog

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/flowvet/flowvet/internal/test/testenv"
)

const stamp = "2026-06-01T08-00-00Z"

func tree(t *testing.T, paths ...string) string {
	files := map[string]string{".git/HEAD": ""}
	for _, path := range paths {
		path, text, _ := strings.Cut(path, "=")
		files[path] = text
	}
	return testenv.Write(t, t.TempDir(), files)
}

func TestLocate(t *testing.T) {
	root := tree(t, "providers/x/a.mjs", "providers/checkout/.git/HEAD")
	for path, want := range map[string]Place{
		"providers/tide/deep/--levels.mjs":                              {Kind: Schema, Namespace: "tide", Schema: "--levels"},
		"providers/tide/levels/schema/levels--" + stamp + "--abc.mjs":   {Kind: Schema, Namespace: "tide", Schema: "levels", History: true},
		"providers/tide/v2/schema/levels.mjs":                           {Kind: Schema, Namespace: "tide", Schema: "levels"},
		"providers/tide/levels/tools/get/_gradings/x.json":              {Kind: Entry, Namespace: "tide", Schema: "levels", Tool: "get", History: true},
		"providers/tide/skills/read.mjs":                                {Kind: Skill, Namespace: "tide", Skill: "read"},
		"providers/tide/_shared/util.mjs":                               {Kind: Script, Namespace: "tide"},
		"providers/tide/grade.json":                                     {Kind: Proof, Namespace: "tide"},
		"providers/tide/namespace.json":                                 {Kind: Removed, Namespace: "tide"},
		"providers/selections/a.mjs":                                    {Kind: Schema, Namespace: "selections", Schema: "a"},
		"selections/coast/selection.json":                               {Kind: Definition, Selection: "coast"},
		"selections/coast/selection/coast.json":                         {Kind: Definition, Selection: "coast", History: true},
		"selections/coast/daily.mjs":                                    {Kind: ModuleSelection, Selection: "coast"},
		"selections/coast/resources/about/coast-about.md":               {Kind: About, Selection: "coast"},
		"selections/coast/resources/about/README.md":                    {Selection: "coast"},
		"selections/coast/skills/go/go--" + stamp + "--0123abcd.mjs":    {Kind: Skill, Selection: "coast", Skill: "go", History: true},
		"selections/coast/skills/go/_gradings/area--" + stamp + ".json": {Kind: Entry, Selection: "coast", Skill: "go", History: true},
		"selection.lock.json":                                           {Kind: Removed},
		"deploy/namespace.json":                                         {Kind: Script},
		"providers/checkout/lib/a.mjs":                                  {Kind: Script},
	} {
		want.Path = filepath.Join(root, path)
		if want.Namespace+want.Selection != "" {
			want.Root = root
		}
		if got := NewResolver(nil).Locate(want.Path); got != want {
			t.Errorf("%s:\n got %+v\nwant %+v", path, got, want)
		}
	}
}

func TestExportsDecideTheKind(t *testing.T) {
	for file, want := range map[string]Kind{
		"lone.mjs=export const main = { namespace: 'a' }":       Schema,
		"lone.mjs=export const main = { namespace: 'a' ":        Schema,
		"lone.mjs=export const main = async () => {}":           Script,
		"lone.mjs=this is not JavaScript":                       Script,
		"providers/a/b.mjs=export const schema = {}":            Schema,
		"providers/a/b.mjs=export const skill = {}":             Skill,
		"providers/a/b.mjs=export const list = {}":              List,
		"selections/a/tools/b.mjs=const main={};export {main}":  Script,
		"selections/a/b.mjs=export const main = { tools: {} } ": Schema,
	} {
		name, _, _ := strings.Cut(file, "=")
		if got, _ := NewResolver(nil).Parse(filepath.Join(tree(t, file), name)); got.Kind != want {
			t.Errorf("%s: kind %d, want %d", file, got.Kind, want)
		}
	}
}

func walked(t *testing.T, root string, paths ...string) string {
	t.Helper()
	for i, path := range paths {
		paths[i] = filepath.Join(root, path)
	}
	found, err := NewResolver(nil).Walk(paths, nil)
	if err != nil {
		t.Fatal(err)
	}
	var names []string
	for _, p := range found.Files {
		if !found.Strays[p.Path] {
			names = append(names, filepath.Base(p.Path))
		}
	}
	return strings.Join(names, " ")
}

func TestWalk(t *testing.T) {
	root := tree(t, ".gitignore=/data/*\n*.draft.mjs\r\n!keep.draft.mjs\nbuild/\n{a}.mjs",
		"v4/providers/x/a.mjs", "v4/providers/x/b.draft.mjs", "v4/providers/x/keep.draft.mjs", "v4/providers/x/build/c.mjs",
		"v4/providers/y/.gitignore=d.mjs", "v4/providers/y/d.mjs", "v4/providers/.old/e.mjs", "v4/node_modules/f.mjs",
		"archive/g.mjs", "data/providers/z/index.json")
	for path, want := range map[string]string{
		".":                    "a.mjs keep.draft.mjs",
		"archive":              "g.mjs",
		"data":                 "index.json",
		"v4/providers/x/build": "c.mjs",
		"v4/providers/y/d.mjs": "d.mjs",
	} {
		if got := walked(t, root, path); got != want {
			t.Errorf("%s: %q, want %q", path, got, want)
		}
	}
	if got := walked(t, root, "archive/g.mjs", ".", "v4"); got != "g.mjs a.mjs keep.draft.mjs" {
		t.Errorf("overlapping paths: %q", got)
	}
}

func TestLinks(t *testing.T) {
	outside := tree(t, "secret.mjs", "ns/secret.mjs")
	root := tree(t, "providers/x/a.mjs")
	for link, target := range map[string]string{
		"providers/x/in.mjs": "a.mjs", "providers/x/loop": "..", "providers/x/self.mjs": "self.mjs",
		"providers/x/out.mjs": filepath.Join(outside, "secret.mjs"), "providers/away": filepath.Join(outside, "ns"),
	} {
		if err := os.Symlink(target, filepath.Join(root, link)); err != nil {
			t.Skip(err)
		}
	}
	if got := walked(t, root, "."); got != "a.mjs in.mjs" {
		t.Errorf("walked %q", got)
	}
	for id, want := range map[string]bool{"x.in": true, "x.out": false, "away.secret": false} {
		if _, ok := NewResolver(nil).Member(root, id); ok != want {
			t.Errorf("%s resolves: %v", id, ok)
		}
	}
}

func TestMembers(t *testing.T) {
	root := tree(t, "providers/a/sub/deep.mjs", "providers/a/Mu\u0308hle.mjs", "providers/a/skills/s.mjs", "providers/b/lists/_gradings/x.json",
		"providers/b/skills/schema/skills--"+stamp+"--00000000.mjs", "providers/b/bare/_gradings/x.json",
		"providers/b/old/schema/old--"+stamp+"--ffffffff.mjs", "providers/b/old/schema/old--2026-07-01T00-00-00Z--00000000.mjs",
		"providers/b/old/schema/old--2027-01-01T00-00-00Z--00000000.tmp")
	for id, want := range map[string]string{
		"a.deep": "true deep.mjs", "a.M\u00fchle": "true Mu\u0308hle.mjs", "b.bare": "true .", "b.old": "true old--2026-07-01T00-00-00Z--00000000.mjs",
		"b.lists": "true .", "b.skills": "true skills--" + stamp + "--00000000.mjs",
		"a.sub": "false .", "a.s": "false .", "A.deep": "false .", "a.sub/deep": "false .", "...a": "false .",
	} {
		m, ok := NewResolver(nil).Member(root, id)
		if got := fmt.Sprint(ok, " ", filepath.Base(m.Path)); got != want {
			t.Errorf("%s: %s, want %s", id, got, want)
		}
	}
}

func TestOverlayAndReads(t *testing.T) {
	root := tree(t)
	unsaved := filepath.Join(root, "providers", "new", "a.mjs")
	r := NewResolver(map[string]string{unsaved: "text"})
	for range 2 { // the second time from memory
		view := r.Tracking()
		if m, _ := view.Member(root, "new.a"); m.Path != unsaved || !slices.Contains(view.Reads(), filepath.Dir(unsaved)) {
			t.Errorf("member %+v, reads %v", m, view.Reads())
		}
	}
}

func TestNames(t *testing.T) {
	if got, _ := ParseSnapshotName("--pnl--routes--" + stamp + "--0123abcd.mjs"); got != (SnapshotName{"--pnl--routes", stamp, "0123abcd", ".mjs"}) {
		t.Errorf("got %+v", got)
	}
	for _, bad := range []string{"a.mjs", "--" + stamp + "--0123abcd.mjs", "a--" + stamp + "--0123ABCD.mjs", "a--2026-13-01T08-00-00Z--0123abcd.mjs"} {
		if _, ok := ParseSnapshotName(bad); ok {
			t.Errorf("%s is accepted", bad)
		}
	}
}

func FuzzNames(f *testing.F) {
	f.Add("a--b--" + stamp + "--0123abcd.mjs")
	f.Add("area--base--lens--" + stamp + ".json")
	f.Add("tide.levels")
	f.Fuzz(func(t *testing.T, name string) {
		if parsed, ok := ParseSnapshotName(name); ok && parsed.String() != name {
			t.Fatalf("%q reads as %+v", name, parsed)
		}
		if parsed, ok := ParseEntryName(name); ok && parsed.String() != name {
			t.Fatalf("%q reads as %+v", name, parsed)
		}
		if namespace, schema, ok := SplitMemberID(name); ok && filepath.Dir(filepath.Join(namespace, schema)) != namespace {
			t.Fatalf("%q leads elsewhere", name)
		}
	})
}
