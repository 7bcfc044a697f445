package clients

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/flowvet/flowvet/internal/test/testenv"
)

func TestGoVet(t *testing.T) {
	tool := "-vettool=" + build(t, "flowvet-vet")
	s := newShell(t)
	s.copyIn("testdata/example/catalog", "catalog")
	s.copyIn("testdata/broken", "unembedded")
	s.write(map[string]string{
		"go.mod":  "module example.test/agent\n\ngo 1.26\n",
		"main.go": "package main\n\nimport \"embed\"\n\n//go:embed all:catalog\nvar catalog embed.FS\n\nfunc main() {}\n",
	})
	s.run("go", "vet", tool, ".")

	const definition = "catalog/selections/coast/selection.json"
	clean := testenv.Read(t, filepath.Join(s.dir, definition))
	s.replace(definition, `"flowmcp/4.0.0"`, `"4.0.0"`)
	s.expect(1, []string{"selection.json:5:16: error DEF002"}, "go", "vet", tool, ".")
	s.run("go", "vet", tool, "-fix", ".")
	if testenv.Read(t, filepath.Join(s.dir, definition)) != clean {
		t.Error("-fix did not restore the definition")
	}

	s.write(map[string]string{"old.go": "package main\n\nconst schema = \"spec/namespace" + ".schema.json\"\n"})
	s.expect(1, []string{"old.go:3:22: error OLD002"}, "go", "vet", tool, ".")
}

func TestARuleOfOnesOwn(t *testing.T) {
	repo := testenv.Repo(t, ".")
	s := newShell(t)
	s.copyIn("testdata/ownrule", ".")
	// This module's own requirements stand in for go mod tidy, which may use the network.
	requirements := strings.Replace(testenv.Read(t, filepath.Join(repo, "go.mod")), "module github.com/flowvet/flowvet", "module example.test/teamvet", 1)
	s.write(map[string]string{"go.mod": requirements, "go.sum": testenv.Read(t, filepath.Join(repo, "go.sum"))})
	s.run("go", "mod", "edit", "-require=github.com/flowvet/flowvet@v0.0.0", "-replace=github.com/flowvet/flowvet="+repo)
	s.run("go", "build", "-o", "teamvet.exe", ".")
	s.run("go", "test", ".")

	teamvet := filepath.Join(s.dir, "teamvet.exe")
	s.copyIn("testdata/broken", "catalog")
	s.expect(1, []string{`tides.mjs:8:11: error TEAM001 the tags lack "reviewed"`, "DEF006"}, teamvet, "check", "--format", "short", "catalog")
	s.expect(0, []string{"missing-team-tag"}, teamvet, "explain", "TEAM001")
}

func TestTheReadmesFirstCommand(t *testing.T) {
	command := strings.Fields(codeBlock(t, "README.md", "go run ./cmd/flowvet check"))
	output := shell{t: t, dir: testenv.Repo(t, ".")}.expect(1, nil, build(t, "flowvet"), command[3:]...)
	if shown := codeBlock(t, "README.md", "VAL050"); !strings.Contains(output, shown) {
		t.Errorf("the README shows\n%s\nbut the output is\n%s", shown, output)
	}
}
