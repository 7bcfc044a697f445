package rulestest_test

import (
	"fmt"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/flowvet/flowvet/rules"
	"github.com/flowvet/flowvet/rules/rulestest"
)

// recorder keeps the failure that a test would have had.
type recorder struct {
	testing.TB
	failure string
}

func (r *recorder) Errorf(format string, args ...any) { r.failure = fmt.Sprintf(format, args...) }
func (r *recorder) Fatal(args ...any)                 { r.Fatalf("%s", fmt.Sprint(args...)) }
func (r *recorder) Fatalf(format string, args ...any) {
	r.Errorf(format, args...)
	runtime.Goexit()
}

func TestWhatExpectFails(t *testing.T) {
	const path = "providers/a/b.mjs"
	noKinds := &rules.Check{Rules: check.Rules, Analyzer: check.Analyzer}
	for name, tt := range map[string]struct {
		check                   *rules.Check
		code, path, value, want string
	}{
		"right range":     {check, "TEAM002", path, "«'Draft'»", ""},
		"near miss":       {check, "TEAM002", path, "'Tides'", ""},
		"wrong range":     {check, "TEAM002", path, "'«Draft»'", "want:"},
		"surplus finding": {check, "TEAM002", path, "'Draft'", "still named"},
		"missing finding": {check, "TEAM002", path, "«'Tides'»", "want:"},
		"unknown code":    {check, "TEAM020", path, "'Tides'", "in no check's Rules"},
		"no kinds":        {noKinds, "TEAM002", path, "'Tides'", "no Kinds"},
		"no path":         {check, "TEAM002", "", "'Tides'", "no Path"},
	} {
		r := &recorder{TB: t}
		var test sync.WaitGroup
		test.Go(func() {
			rulestest.Expect(r, []*rules.Check{tt.check}, tt.code, rules.Example{Path: tt.path, Text: "export const main = { name: " + tt.value + " }"})
		})
		test.Wait()
		if (r.failure == "") != (tt.want == "") || !strings.Contains(r.failure, tt.want) {
			t.Errorf("%s: the failure is %q, want %q", name, r.failure, tt.want)
		}
	}
}
