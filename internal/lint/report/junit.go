package report

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"io"

	"github.com/flowvet/flowvet/rules"
)

type junitCounts struct {
	Tests    int `xml:"tests,attr"`
	Failures int `xml:"failures,attr"`
	Errors   int `xml:"errors,attr"`
}

type junitDocument struct {
	XMLName xml.Name `xml:"testsuites"`
	Name    string   `xml:"name,attr"`
	junitCounts
	Suites []*junitSuite `xml:"testsuite"`
}

type junitSuite struct {
	Name string `xml:"name,attr"`
	junitCounts
	Skipped int         `xml:"skipped,attr"`
	Cases   []junitCase `xml:"testcase"`
}

type junitCase struct {
	Name    string        `xml:"name,attr"`
	Class   string        `xml:"classname,attr"`
	File    string        `xml:"file,attr,omitempty"`
	Line    int           `xml:"line,attr,omitempty"`
	Failure *junitOutcome `xml:"failure"`
	Error   *junitOutcome `xml:"error"`
	Skipped *junitOutcome `xml:"skipped"`
	Output  string        `xml:"system-out,omitempty"`
}

type junitOutcome struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

// junit writes a suite for each file with findings, and a case for each finding.
func (r *Report) junit(w io.Writer) error {
	document := junitDocument{Name: "flowvet", Suites: []*junitSuite{r.junitRun()}}
	paths, byPath, seen := r.repositoryPaths(), map[string]*junitSuite{}, map[[2]string]int{}
	for i := range r.Findings {
		f := &r.Findings[i]
		suite := byPath[f.Path]
		if suite == nil {
			suite = &junitSuite{Name: Safe(paths(f.Path))}
			byPath[f.Path] = suite
			document.Suites = append(document.Suites, suite)
		}
		name := fmt.Sprintf("%s %s at %d:%d", f.Rule.Code, f.Rule.Name, f.Start.Line, f.Start.Column)
		key := [2]string{f.Path, name}
		if seen[key]++; seen[key] > 1 { // readers keep one case of a name
			name += fmt.Sprintf(" (%d)", seen[key])
		}
		c := junitCase{Name: name, Class: suite.Name, File: suite.Name, Line: f.Start.Line}
		outcome := &junitOutcome{
			Message: Safe(f.Message),
			Text:    fmt.Sprintf("%s: %s %s %s\n%s", r.place(f.Location), f.Severity, f.Rule.Code, Safe(f.Message), f.Rule.Help),
		}
		if f.Severity >= cmp.Or(r.FailOn, rules.Error) {
			c.Failure = outcome
			suite.Failures++
		} else {
			c.Skipped = outcome
			suite.Skipped++
		}
		suite.Cases = append(suite.Cases, c)
	}
	for _, suite := range document.Suites {
		suite.Tests = len(suite.Cases)
		document.Tests += suite.Tests
		document.Failures += suite.Failures
		document.Errors += suite.Errors
	}
	encoded, err := xml.MarshalIndent(document, "", "  ")
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(w, "%s%s\n", xml.Header, encoded)
	return err
}

// junitRun has the summary and the checks that failed. So a clean report has a case too, without which some readers reject it.
func (r *Report) junitRun() *junitSuite {
	suite := &junitSuite{Name: "flowvet", Cases: []junitCase{{Name: "summary", Class: "flowvet", Output: r.Summary() + "\n" + r.leftOutNote()}}}
	for _, err := range r.Errors {
		suite.Errors++
		suite.Cases = append(suite.Cases, junitCase{
			Name: fmt.Sprintf("incomplete (%d)", suite.Errors), Class: "flowvet", Error: &junitOutcome{Message: Safe(err.Error())},
		})
	}
	return suite
}
