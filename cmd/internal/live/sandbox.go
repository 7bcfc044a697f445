package live

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/flowvet/flowvet/internal/paths"
)

// sandbox is what our script is told about one schema, and what Node lets it read. It never grants a
// catalog's folder as a whole, which may hold a .env.
type sandbox struct {
	Runtime      string   `json:"runtime"`
	File         string   `json:"file"`
	Catalog      string   `json:"catalog"`
	Lists        string   `json:"lists"`
	LibraryBases []string `json:"libraryBases"`
	TimeoutMs    int64    `json:"timeoutMs"`

	readable []string
}

func newSandbox(s *Schema) (*sandbox, error) {
	runtime, err := findRuntime(s)
	if err != nil {
		return nil, err
	}
	box := &sandbox{Runtime: runtime.entry, File: realPath(s.Path), Catalog: realPath(cmp.Or(s.root, filepath.Dir(s.Path)))}
	box.readable = []string{box.File, runtime.dir}
	box.allowPackagesFrom(runtime.dir)
	for _, specifier := range s.imports {
		if path := realPath(filepath.Join(filepath.Dir(box.File), specifier)); isModule(path) && paths.Within(box.Catalog, path) {
			box.readable = append(box.readable, path)
		}
	}
	box.allowLibraries(s.libraries, runtime)
	return box, box.allowLists(s.lists)
}

func isModule(path string) bool { return filepath.Ext(path) == ".mjs" && isFile(path) }

func (b *sandbox) allowLists(lists sharedLists) error {
	for _, file := range lists.files {
		if lists.path(file) == "" || !isModule(realPath(lists.path(file))) {
			return fmt.Errorf("its handlers need the shared list %s, which is not in %s", file, cmp.Or(lists.dir, "a folder _lists above the schema"))
		}
		b.Lists = realPath(lists.dir)
		b.readable = append(b.readable, filepath.Join(b.Lists, file), realPath(lists.path(file)))
	}
	return nil
}

// allowLibraries looks where FlowMCP's CLI does: in its folder of allowed libraries, beside the runtime, and from the schema.
func (b *sandbox) allowLibraries(libraries []string, runtime *flowRuntime) {
	starts := []string{runtime.dir, filepath.Dir(b.File)}
	if allowed := allowedLibraries(); paths.IsDir(allowed) {
		starts = slices.Insert(starts, 0, realPath(allowed))
	}
	for _, library := range libraries {
		name := packageOf(library)
		for _, start := range starts {
			if base := findPackage(start, name); base != "" && filepath.IsLocal(name) {
				installed := realPath(filepath.Join(base, "node_modules", name))
				b.LibraryBases = append(b.LibraryBases, base)
				b.readable = append(b.readable, installed)
				b.allowPackagesFrom(base)
				b.allowPackagesFrom(installed)
				break
			}
		}
	}
	b.LibraryBases = append(b.LibraryBases, runtime.dir) // Node's own modules need a base too
}

// allowedLibraries is the folder in which FlowMCP's CLI keeps libraries, or "".
func allowedLibraries() string {
	home, err := os.UserHomeDir()
	if err != nil {
		return ""
	}
	var config struct {
		Path string `json:"allowedLibrariesPath"`
	}
	text, err := os.ReadFile(filepath.Join(home, ".flowmcp", "config.json"))
	if err != nil || json.Unmarshal(text, &config) != nil || config.Path == "" { // the CLI also falls back on its default
		return filepath.Join(home, ".flowmcp", "allowed-libraries")
	}
	if config.Path == "~" || strings.HasPrefix(config.Path, "~/") {
		return filepath.Join(home, config.Path[1:])
	}
	return config.Path
}

// packageOf gives "@scope/name" for "@scope/name/part", and "name" for "name/part".
func packageOf(specifier string) string {
	segments := strings.Split(specifier, "/")
	if strings.HasPrefix(specifier, "@") && len(segments) > 1 {
		return segments[0] + "/" + segments[1]
	}
	return segments[0]
}

// allowPackagesFrom grants each node_modules that Node searches from a folder.
func (b *sandbox) allowPackagesFrom(start string) {
	for _, dir := range upwards(start) {
		packages := filepath.Join(dir, "node_modules")
		if resolved := realPath(packages); paths.IsDir(packages) && filepath.Base(resolved) == "node_modules" {
			b.readable = append(b.readable, packages, resolved)
		}
	}
}

// outermost drops each path that another holds. Some versions of Node fail on grants that overlap.
func outermost(all []string) []string {
	var kept []string
	for _, path := range slices.Sorted(slices.Values(all)) {
		if !slices.ContainsFunc(kept, func(dir string) bool { return paths.Within(dir, path) }) {
			kept = append(kept, path)
		}
	}
	return kept
}
