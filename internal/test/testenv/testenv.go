// Package testenv finds the data that tests use, inside the repository and outside it.
package testenv

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"
)

// Catalog is the public catalog's schemas/v4.0.0 folder. The test is skipped without it.
func Catalog(tb testing.TB) string { return fromEnv(tb, "FLOWVET_CATALOG") }

// Runtime is a folder of flowmcp-core, with its dependencies installed. The test is skipped without it.
func Runtime(tb testing.TB) string { return fromEnv(tb, "FLOWVET_RUNTIME") }

func fromEnv(tb testing.TB, name string) string {
	tb.Helper()
	dir := os.Getenv(name)
	if dir == "" {
		tb.Skipf("%s is not set", name)
	}
	return dir
}

// Reference is a path in testdata/reference.
func Reference(tb testing.TB, path string) string {
	tb.Helper()
	return Repo(tb, filepath.Join("testdata", "reference", path))
}

// ReferenceJSON decodes a file in testdata/reference.
func ReferenceJSON(tb testing.TB, path string, into any) {
	tb.Helper()
	if err := json.Unmarshal([]byte(Read(tb, Reference(tb, path))), into); err != nil {
		tb.Fatal(err)
	}
}

// Repo is a path in this repository.
func Repo(tb testing.TB, path string) string {
	tb.Helper()
	dir := startDir
	for {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			return filepath.Join(dir, path)
		}
		if dir == filepath.Dir(dir) {
			tb.Fatalf("no go.mod at or above %s", startDir)
		}
		dir = filepath.Dir(dir)
	}
}

// Read once, as tests may change the working folder.
var startDir, _ = os.Getwd()

// Read returns a file's text.
func Read(tb testing.TB, path string) string {
	tb.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		tb.Fatal(err)
	}
	return string(data)
}

// Write creates files below dir, by slash-separated path, and returns dir.
func Write(tb testing.TB, dir string, files map[string]string) string {
	tb.Helper()
	for name, text := range files {
		path := filepath.Join(dir, filepath.FromSlash(name))
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			tb.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			tb.Fatal(err)
		}
	}
	return dir
}
