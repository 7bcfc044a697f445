package checks

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
)

const (
	checksPackage = "github.com/flowvet/flowvet/checks"
	checkType     = "github.com/flowvet/flowvet/rules.Check"
)

// The test reads the source, as a package that nothing imports is not in the test's binary.
func TestEveryCheckIsInAll(t *testing.T) {
	for _, name := range unlistedChecks(t, os.DirFS(".")) {
		t.Errorf("checks.All leaves out %s", name)
	}
}

func TestAnUnlistedCheckIsFound(t *testing.T) {
	const head = `package p; import ("github.com/flowvet/flowvet/rules"; "` + checksPackage + `/internal/a");`
	got := unlistedChecks(t, fstest.MapFS{
		"checks.go": {Data: []byte(head + `func All() []*rules.Check { return append(a.Group, a.Listed) }`)},
		"internal/a/a.go": {Data: []byte(head + `func New() *rules.Check { return nil }
			var Listed, Second, member = New(), New(), New()
			var Group = []*rules.Check{member}`)},
		"internal/b/c/c.go": {Data: []byte(head + `var Built = a.New(); var private = &rules.Check{}; var other = 1`)},
	})
	if want := []string{"internal/a.Second", "internal/b/c.Built", "internal/b/c.private"}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

// declaration is a package's variable or function. Each name in it starts with an import path.
type declaration struct {
	types []string // in a variable's type, or a function's results
	calls []string // the function that gives a variable its value
	uses  []string
}

// unlistedChecks names the variables and functions that give checks, and that All does not reach.
func unlistedChecks(t *testing.T, files fs.FS) []string {
	declared := readDeclarations(t, files)
	var givesChecks func(name string) bool
	givesChecks = func(name string) bool {
		return slices.Contains(declared[name].types, checkType) || slices.ContainsFunc(declared[name].calls, givesChecks)
	}
	reached := map[string]bool{}
	var reach func(name string)
	reach = func(name string) {
		if reached[name] || !givesChecks(name) {
			return
		}
		reached[name] = true
		for _, used := range declared[name].uses {
			reach(used)
		}
	}
	reach(checksPackage + ".All")
	var unlisted []string
	for name := range declared {
		if below, ok := strings.CutPrefix(name, checksPackage+"/"); ok && givesChecks(name) && !reached[name] {
			unlisted = append(unlisted, below)
		}
	}
	slices.Sort(unlisted)
	return unlisted
}

func readDeclarations(t *testing.T, files fs.FS) map[string]declaration {
	declared := map[string]declaration{}
	err := fs.WalkDir(files, ".", func(name string, _ fs.DirEntry, err error) error {
		if err != nil || path.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go") {
			return err
		}
		text, err := fs.ReadFile(files, name)
		if err != nil {
			return err
		}
		syntax, err := parser.ParseFile(token.NewFileSet(), name, text, parser.SkipObjectResolution)
		if err != nil {
			return err
		}
		file := goFile{pkg: path.Join(checksPackage, path.Dir(name)), imports: map[string]string{}, declared: declared}
		ast.Inspect(syntax, file.read)
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return declared
}

type goFile struct {
	pkg      string
	imports  map[string]string
	declared map[string]declaration
}

func (f goFile) read(node ast.Node) bool {
	switch n := node.(type) {
	case *ast.ImportSpec:
		imported := strings.Trim(n.Path.Value, `"`)
		name := path.Base(imported)
		if n.Name != nil {
			name = n.Name.Name
		}
		f.imports[name] = imported
	case *ast.FuncDecl:
		if n.Recv == nil && n.Type.Results != nil {
			f.declared[f.pkg+"."+n.Name.Name] = declaration{types: f.namesIn(n.Type.Results), uses: f.namesIn(n.Body)}
		}
		return false
	case *ast.ValueSpec:
		for i, name := range n.Names {
			d := declaration{types: f.namesIn(n.Type)}
			if i < len(n.Values) {
				f.addValue(&d, n.Values[i])
			}
			f.declared[f.pkg+"."+name.Name] = d
		}
		return false
	}
	return true
}

func (f goFile) addValue(d *declaration, value ast.Expr) {
	d.uses = f.namesIn(value)
	switch v := value.(type) {
	case *ast.UnaryExpr:
		f.addValue(d, v.X)
	case *ast.CompositeLit:
		d.types = f.namesIn(v.Type)
	case *ast.CallExpr:
		if literal, ok := v.Fun.(*ast.FuncLit); ok {
			d.types = f.namesIn(literal.Type)
		} else {
			d.calls = f.namesIn(v.Fun)
		}
	}
}

// namesIn leaves out a name of which only a field is used, as in Check.Analyzer.
func (f goFile) namesIn(node ast.Node) []string {
	if node == nil {
		return nil
	}
	var names []string
	ast.Inspect(node, func(node ast.Node) bool {
		switch n := node.(type) {
		case *ast.SelectorExpr:
			if pkg, ok := n.X.(*ast.Ident); ok && f.imports[pkg.Name] != "" {
				names = append(names, f.imports[pkg.Name]+"."+n.Sel.Name)
			}
			return false
		case *ast.Ident:
			names = append(names, f.pkg+"."+n.Name)
		}
		return true
	})
	return names
}
