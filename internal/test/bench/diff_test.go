//go:build unix

package bench

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/flowvet/flowvet/internal/test/testenv"
)

func commit(b *testing.B, dir string) {
	b.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	for _, command := range []string{"init -q", "add -A", "-c user.name=flowvet -c user.email=flowvet@example.com -c maintenance.auto=false commit -qm Start"} {
		git := exec.Command("git", strings.Fields(command)...)
		git.Dir = dir
		if out, err := git.CombinedOutput(); err != nil {
			b.Fatalf("git %s: %v\n%s", command, err, out)
		}
	}
}

// BenchmarkDiffEveryFile changes the address and the text of every schema in ten times the catalog.
func BenchmarkDiffEveryFile(b *testing.B) {
	flowvet := build(b)
	changed := func(times int) *job {
		dir := multiplied(b, catalog(b), times)
		commit(b, dir)
		for _, file := range modules(b, dir) {
			text := testenv.Read(b, filepath.Join(dir, file))
			testenv.Write(b, dir, map[string]string{file: strings.ReplaceAll(text, "https://", "https://new.") + "\n// Changed.\n"})
		}
		return newJob(dir, flowvet, "diff", "HEAD")
	}
	reportGrowth(b, changed(1), changed(10))
}

// BenchmarkDiffRenames renames and edits schemas that all have the same name, root and tool, so that each is like every other.
func BenchmarkDiffRenames(b *testing.B) {
	flowvet := build(b)
	model := testenv.Read(b, testenv.Repo(b, "testdata/example/catalog/providers/buoynet/waves.mjs"))
	renamed := func(schemas int) *job {
		dir := b.TempDir()
		write := func(name, end string) {
			for i := range schemas {
				namespace := fmt.Sprint("buoynet", i)
				text := strings.Replace(model, "'buoynet'", "'"+namespace+"'", 1) + end
				testenv.Write(b, dir, map[string]string{"providers/" + namespace + "/" + name: text})
			}
		}
		write("waves.mjs", "")
		commit(b, dir)
		if err := os.RemoveAll(filepath.Join(dir, "providers")); err != nil {
			b.Fatal(err)
		}
		write("swell.mjs", "// Renamed.\n")
		return newJob(dir, flowvet, "diff", "HEAD")
	}
	reportGrowth(b, renamed(300), renamed(3000))
}
