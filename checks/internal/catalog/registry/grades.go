package registry

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/flowvet/flowvet/checks/internal/sample"
	"github.com/flowvet/flowvet/internal/lineends"
	"github.com/flowvet/flowvet/rules"
)

var withGrade = sample.File{
	Path: "registry.json",
	Text: `{ "schemas": [{ "schemaPath": "providers/tidewatch/tides.mjs", "grade": "A", HASH }] }`,
}.Beside(sample.Schema)

var gradeOfOtherVersion = &rules.Rule{
	Code: "CAT906", Name: "grade-of-another-version", Severity: rules.Info,
	Summary: "A registry records a grade with the SHA-256 of another version of the schema's file.",
	Help:    "Have the schema graded again, and record that grade with the new hash.",
	Why: "The hash says which text earned the grade, and any edit changes it, even one by `--fix`. There is no fix, as a new hash would move the grade " +
		"to a text that nobody judged. Line endings are no edit.",
	Bad:  withGrade.Edit("HASH", `"schemaHash": «"`+fileHash("")+`"»`),
	Good: withGrade.Edit("HASH", `"schemaHash": "`+fileHash(sample.Schema.Text)+`"`),
}

func fileHash(text string) string { return fmt.Sprintf("sha256:%x", sha256.Sum256([]byte(text))) }

// gradedVersion compares the hash beside an entry's grade with its file.
func (c *checker) gradedVersion(e entry, file string) {
	grade, hash := e.value.Get("grade"), e.value.Get("schemaHash")
	if grade.Text() == "" || !strings.HasPrefix(hash.Text(), "sha256:") {
		return
	}
	text, err := c.Resolver.Read(file)
	if err != nil {
		return // that file has its own finding
	}
	if !slices.ContainsFunc(lineends.Forms(text), func(form string) bool { return strings.EqualFold(fileHash(form), hash.Str) }) {
		c.Reportf(gradeOfOtherVersion, hash.Span, "the grade %s is of another version of %s", grade, e.path())
	}
}
