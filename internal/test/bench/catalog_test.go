//go:build unix

package bench

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/flowvet/flowvet/internal/test/testenv"
)

// catalog is the folder in FLOWVET_CATALOG, or else a generated one of about the public one's size.
func catalog(b *testing.B) string {
	if dir := os.Getenv("FLOWVET_CATALOG"); dir != "" {
		return dir
	}
	dir := b.TempDir()
	model := testenv.Read(b, testenv.Repo(b, "testdata/example/catalog/providers/buoynet/waves.mjs"))
	head, rest, _ := strings.Cut(model, "    tools: {\n")
	tool, handlers, _ := strings.Cut(rest, "\n    }\n}\n")
	for i := range 364 {
		namespace := fmt.Sprint("buoynet", i/2)
		var tools []string
		for j := range 8 {
			tools = append(tools, strings.Replace(tool, "getWaves", fmt.Sprintf("getWaves%dx%d", i, j), 1))
		}
		text := strings.Replace(head, "'buoynet'", "'"+namespace+"'", 1) + "    tools: {\n" + strings.Join(tools, ",\n") + "\n    }\n}\n"
		if i%5 < 2 {
			text += strings.Replace(handlers, "getWaves", fmt.Sprintf("getWaves%dx0", i), 1)
		}
		testenv.Write(b, dir, map[string]string{fmt.Sprintf("providers/%s/waves%d.mjs", namespace, i): text})
	}
	return dir
}

func modules(b *testing.B, dir string) []string {
	names, err := doublestar.Glob(os.DirFS(dir), "providers/**/*.mjs")
	if err != nil || len(names) == 0 {
		b.Fatalf("no schemas in %s: %v", dir, err)
	}
	return names
}

// importing is the baseline: Node only imports the files, the least that a checker which runs them can do.
func importing(b *testing.B, dir string, files ...string) *job {
	if _, err := exec.LookPath("node"); err != nil {
		b.Skip("the baseline needs Node")
	}
	const script = `import { pathToFileURL } from 'node:url'
for( const file of process.argv.slice( 1 ) ) await import( pathToFileURL( file ) )`
	return newJob(dir, append([]string{"node", "--input-type=module", "--eval", script}, files...)...)
}

func reportAgainstNode(b *testing.B, flowvet, node *job) {
	race(b, flowvet, node)
	b.ReportMetric(node.timesAsLong(flowvet), "x-faster")
	b.ReportMetric(flowvet.ms(), "flowvet-ms")
	b.ReportMetric(node.ms(), "node-ms")
	b.ReportMetric(flowvet.peakMiB, "MiB")
}

func BenchmarkCatalog(b *testing.B) {
	dir := catalog(b)
	reportAgainstNode(b, newJob(dir, build(b), "check"), importing(b, dir, modules(b, dir)...))
}

// BenchmarkEarlier compares the command with the one in FLOWVET_EARLIER, such as a release's.
func BenchmarkEarlier(b *testing.B) {
	path := os.Getenv("FLOWVET_EARLIER")
	if path == "" {
		b.Skip("set FLOWVET_EARLIER to the absolute path of an earlier flowvet")
	}
	dir := catalog(b)
	now, earlier := newJob(dir, build(b), "check"), newJob(dir, path, "check")
	race(b, now, earlier)
	b.ReportMetric(now.timesAsLong(earlier), "x-as-long")
	b.ReportMetric(now.ms(), "ms")
	b.ReportMetric(earlier.ms(), "earlier-ms")
	b.ReportMetric(now.peakMiB, "MiB")
	b.ReportMetric(earlier.peakMiB, "earlier-MiB")
}

func BenchmarkOneFile(b *testing.B) {
	dir, flowvet := catalog(b), build(b)
	files := modules(b, dir)
	size := func(file string) int { return len(testenv.Read(b, filepath.Join(dir, file))) }
	neighbours := map[string]int{}
	for _, file := range files {
		neighbours[filepath.Dir(file)] += size(file)
	}
	crowded := slices.MaxFunc(files, func(a, b string) int { return cmp.Compare(neighbours[filepath.Dir(a)], neighbours[filepath.Dir(b)]) })
	slices.SortStableFunc(files, func(a, b string) int { return cmp.Compare(size(a), size(b)) })
	for _, c := range [][2]string{{"median", files[len(files)/2]}, {"largest", files[len(files)-1]}, {"largest-namespace", crowded}} {
		b.Run(c[0], func(b *testing.B) { reportAgainstNode(b, newJob(dir, flowvet, "check", c[1]), importing(b, dir, c[1])) })
	}
}

// multiplied copies a catalog's namespaces under new names into one root.
func multiplied(b *testing.B, dir string, times int) string {
	out := b.TempDir()
	for _, file := range modules(b, dir) {
		text := testenv.Read(b, filepath.Join(dir, file))
		namespace, rest, _ := strings.Cut(strings.TrimPrefix(file, "providers/"), "/")
		for i := range times {
			name := fmt.Sprintf("%s-%d", namespace, i)
			renamed := strings.NewReplacer("namespace: '"+namespace+"'", "namespace: '"+name+"'", `namespace: "`+namespace+`"`, `namespace: "`+name+`"`)
			testenv.Write(b, out, map[string]string{"providers/" + name + "/" + rest: renamed.Replace(text)})
		}
	}
	return out
}

func BenchmarkScale(b *testing.B) {
	dir, flowvet := catalog(b), build(b)
	once, ten, hundred := newJob(dir, flowvet, "check"), newJob(multiplied(b, dir, 10), flowvet, "check"), newJob(multiplied(b, dir, 100), flowvet, "check")
	race(b, once, ten, hundred)
	b.ReportMetric(ten.timesAsLong(once), "x-at-10")
	b.ReportMetric(hundred.timesAsLong(once), "x-at-100")
	b.ReportMetric(hundred.peakMiB, "MiB-at-100")
}

// reportGrowth compares a job with one of ten times its size. Linear growth is 10 or less.
func reportGrowth(b *testing.B, small, large *job) {
	race(b, small, large)
	b.ReportMetric(large.timesAsLong(small), "x-for-10x")
	b.ReportMetric(large.ms(), "ms")
	b.ReportMetric(large.peakMiB, "MiB")
}

func BenchmarkManyFindings(b *testing.B) {
	flowvet := build(b)
	for _, layout := range [][2]string{{"one-line", " "}, {"many-lines", "\n"}} {
		sized := func(findings int, format string) *job {
			var text strings.Builder
			for i := range findings {
				fmt.Fprintf(&text, "é%d: 1,%s", i, layout[1])
			}
			dir := testenv.Write(b, b.TempDir(), map[string]string{"providers/a/a.mjs": "export const main = { " + text.String() + " }"})
			return newJob(dir, flowvet, "check", "--all", "--format", format)
		}
		for _, format := range []string{"text", "sarif"} {
			b.Run(layout[0]+"/"+format, func(b *testing.B) { reportGrowth(b, sized(5_000, format), sized(50_000, format)) })
		}
	}
}
