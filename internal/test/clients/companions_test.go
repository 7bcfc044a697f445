//go:build clients

package clients

import (
	"strings"
	"testing"

	"github.com/flowvet/flowvet/internal/test/testenv"
)

func TestClientsSeeListsRegistriesAgentsAndPrompts(t *testing.T) {
	s := newRepository(t)
	s.copyIn("testdata/example/catalog", "catalog")
	s.write(map[string]string{
		"go.mod":  "module example.test/agent\n\ngo 1.26\n",
		"main.go": "package main\n\nimport \"embed\"\n\n//go:embed all:catalog\nvar catalog embed.FS\n\nfunc main() {}\n",

		"catalog/_lists/ports.mjs":                      "export const ports = {}",
		"catalog/registry.json":                         `{ "schemaSpec": "latest" }`,
		"catalog/agents/pilot/agent.mjs":                "export const agent = { version: 'flowmcp/4.0.0' }",
		"catalog/providers/tidewatch/prompts/about.mjs": "export const content = ''",
	})
	codes := []string{"LST001", "CAT007", "AGT001", "PRM012"}
	s.expect(1, codes, "go", "vet", "-vettool="+build(t, "flowvet-vet"), ".")

	s.run("git", "add", "-A")
	_, entry, _ := strings.Cut(testenv.Read(t, testenv.Repo(t, ".pre-commit-hooks.yaml")), "entry: flowvet ")
	entry, _, _ = strings.Cut(entry, "\n")
	s.expect(1, codes, build(t, "flowvet"), strings.Fields(entry)...)
}
