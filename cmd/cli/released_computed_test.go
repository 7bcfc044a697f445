package cli

import "testing"

func TestReleasedIslandKeepsTheGradesOfComputedModules(t *testing.T) {
	p := unpackReleased(t, "6c979d8/computed.txtar")
	released := decodeReleased[any](t, p.files["status.json"])
	expectSameMeaning(t, "status", released, decodeReleased[any](t, p.flowvet("status", "--format", "json")))
	p.flowvet("index")
	expectSameMeaning(t, "status after index", released, decodeReleased[any](t, p.flowvet("status", "--format", "json")))
	p.expectHistoryKept()
	for _, f := range p.findings("check", ".", "records") {
		if f.severity == "error" || f.code == "SRC003" {
			t.Errorf("the release wrote this file, and now it has a finding: %s", f.key())
		}
	}
}
