package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/flowvet/flowvet/internal/test/testenv"
)

var (
	fencedCode   = regexp.MustCompile("(?ms)^ *````.*?^ *````|^ *```.*?^ *```")
	inlineCode   = regexp.MustCompile("`[^`\n]*`")
	relativeLink = regexp.MustCompile(`\]\(([^):#\s]*)(?:#([^)\s]+))?\)`)
	headingLine  = regexp.MustCompile(`(?m)^#+ (.+)$`)
	notInAnchor  = regexp.MustCompile(`[^\pL\pN _-]`)
)

func TestTheWalkThroughAddingAProvider(t *testing.T) {
	t.Parallel()
	walkGuide(t, "docs/providers.md", "wrote providers/buoynet/grade.json")
}

func TestTheWalkThroughBuildingASelection(t *testing.T) {
	t.Parallel()
	walkGuide(t, "docs/selections.md", "coast: grade A")
}

// walkGuide runs a page in a catalog that nobody has graded, with stand-ins for the APIs and the model.
func walkGuide(t *testing.T, page, result string) {
	e := copyExample(t)
	if err := os.RemoveAll(filepath.Join(e.dir, "../grading-data")); err != nil {
		t.Fatal(err)
	}
	standIns := map[string]string{"--live": "--runner=runner", "--harness": "--evaluator", "claude-code": "evaluator -model example-model"}
	progress := regexp.MustCompile(`(?m)(^\[GRADING\].*\n)+\n`)
	laterProviders := regexp.MustCompile(`(?m)(^(?:  \w+\.\w+ +stable B|wrote providers/\w+/grade\.json).*\n)(?:^(?:  \w+\.\w+ +stable B|wrote providers/).*\n)+`)
	e.walk(page, result, func(command string) string {
		args := strings.Fields(command)
		for i, arg := range args {
			if standIn, found := standIns[arg]; found {
				args[i] = standIn
			}
		}
		if args[0] == "test" {
			args = append(args, standIns["--live"])
		}
		cmd := e.command(args...)
		cmd.Env = append(cmd.Env, "SEAWIND_API_KEY=invented-key")
		out, _ := cmd.Output()
		shown := laterProviders.ReplaceAllString(progress.ReplaceAllString(string(out), ""), "$1...\n")
		if code := cmd.ProcessState.ExitCode(); code != exitOK {
			shown += fmt.Sprintf("# exit code %d\n", code)
		}
		return shown
	})
}

func TestManualLinksLeadSomewhere(t *testing.T) {
	pages := []string{testenv.Repo(t, "README.md")}
	for _, pattern := range []string{"*.md", "rules/*.md"} {
		found, _ := filepath.Glob(filepath.Join(testenv.Repo(t, "docs"), pattern))
		pages = append(pages, found...)
	}
	links := 0
	for _, page := range pages {
		for _, link := range relativeLink.FindAllStringSubmatch(inlineCode.ReplaceAllString(proseOf(t, page), ""), -1) {
			links++
			target, anchor := page, link[2]
			if link[1] != "" {
				target = filepath.Join(filepath.Dir(page), link[1])
			}
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s: %v", page, err)
			} else if anchor != "" && !slices.Contains(anchorsOf(t, target), anchor) {
				t.Errorf("%s: %s has no heading for #%s", page, target, anchor)
			}
		}
	}
	if links < len(pages) {
		t.Errorf("found only %d links in %d pages", links, len(pages))
	}
}

func proseOf(t *testing.T, page string) string {
	return fencedCode.ReplaceAllString(testenv.Read(t, page), "")
}

// anchorsOf names a page's headings as GitHub does.
func anchorsOf(t *testing.T, page string) (anchors []string) {
	for _, heading := range headingLine.FindAllStringSubmatch(proseOf(t, page), -1) {
		anchors = append(anchors, strings.ReplaceAll(notInAnchor.ReplaceAllString(strings.ToLower(heading[1]), ""), " ", "-"))
	}
	return anchors
}
