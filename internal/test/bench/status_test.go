//go:build unix

package bench

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/flowvet/flowvet/checks/view"
	"github.com/flowvet/flowvet/internal/grading"
	"github.com/flowvet/flowvet/internal/test/testenv"
	"github.com/flowvet/flowvet/rules/source"
)

// graded copies a catalog, has the stand-ins grade each schema that is ready, exports the grades, and keeps no island.
func graded(b *testing.B, flowvet, from string) string {
	dir := b.TempDir()
	if err := os.CopyFS(dir, os.DirFS(from)); err != nil {
		b.Fatal(err)
	}
	island := "--grading-data=" + b.TempDir()
	grade := append(gradeCommand(b, flowvet), island)
	for _, file := range modules(b, dir) {
		for _, key := range view.Read(source.Parse(source.Module, testenv.Read(b, filepath.Join(dir, file)))).ServerParams {
			b.Setenv(key.Str, "invented-key-0123456789")
			grade = append(grade, "--key", key.Str)
		}
	}
	newJob(dir, grade...).run(b)
	newJob(dir, flowvet, "export", island).run(b)
	return dir
}

// multipliedWithGrades is [multiplied], with each schema's committed result moved to its copies.
func multipliedWithGrades(b *testing.B, dir string, times int) string {
	out := multiplied(b, dir, times)
	modulesOf := map[string][]string{}
	for _, file := range modules(b, dir) {
		namespace, rest, _ := strings.Cut(strings.TrimPrefix(file, "providers/"), "/")
		modulesOf[namespace] = append(modulesOf[namespace], rest)
	}
	digest := func(root, namespace, file string) string {
		return grading.FileDigest(testenv.Read(b, filepath.Join(root, "providers", namespace, file)))
	}
	for namespace, files := range modulesOf {
		proof, err := os.ReadFile(filepath.Join(dir, "providers", namespace, "grade.json"))
		if err != nil {
			continue // nothing of it was graded
		}
		for i := range times {
			name := fmt.Sprintf("%s-%d", namespace, i)
			changes := []string{`"namespace": "` + namespace + `"`, `"namespace": "` + name + `"`}
			for _, file := range files {
				changes = append(changes, digest(dir, namespace, file), digest(out, name, file))
			}
			testenv.Write(b, out, map[string]string{"providers/" + name + "/grade.json": strings.NewReplacer(changes...).Replace(string(proof))})
		}
	}
	return out
}

// passing counts the schemas that meet the job's requirement.
func passing(b *testing.B, j *job) int {
	cmd := exec.Command(j.command[0], append(j.command[1:], "--format=json")...)
	cmd.Dir = j.dir
	out, _ := cmd.Output() // it exits with 1 if a schema's committed result is a block
	var report struct {
		Requirement struct {
			Schemas    int
			Shortfalls []any
		}
	}
	if err := json.Unmarshal(out, &report); err != nil {
		b.Fatal(err)
	}
	return report.Requirement.Schemas - len(report.Requirement.Shortfalls)
}

// BenchmarkRequire compares status --require with check on the same catalog, with and without its grades, and with itself on ten.
func BenchmarkRequire(b *testing.B) {
	flowvet, ungraded := build(b), catalog(b)
	dir := graded(b, flowvet, ungraded)
	require := func(dir string) *job {
		return newJob(dir, flowvet, "status", "--require=B", "--grading-data="+b.TempDir())
	}
	once, ten := require(dir), require(multipliedWithGrades(b, dir, 10))
	check, checkUngraded := newJob(dir, flowvet, "check"), newJob(ungraded, flowvet, "check")
	passed, passedAtTen := passing(b, once), passing(b, ten)
	if passed == 0 || passedAtTen != 10*passed {
		b.Fatalf("%d schemas pass in one catalog, and %d in ten", passed, passedAtTen)
	}
	race(b, check, checkUngraded, once, ten)
	b.ReportMetric(float64(passed), "schemas")
	b.ReportMetric(once.ms(), "ms")
	b.ReportMetric(ten.peakMiB, "MiB-at-10")
	for unit, pair := range map[string][2]*job{"x-check": {once, check}, "x-check-ungraded": {once, checkUngraded}, "x-at-10": {ten, once}} {
		b.ReportMetric(pair[0].timesAsLong(pair[1]), unit)
		b.ReportMetric(pair[0].cpuMS()/pair[1].cpuMS(), "cpu-"+unit)
	}
}
