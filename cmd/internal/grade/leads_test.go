package grade

import (
	"slices"
	"strings"
	"testing"

	"github.com/flowvet/flowvet/internal/test/testenv"
)

func TestASkillsFindingsAreLeadsThoughSilenced(t *testing.T) {
	const skill = "skills/arrival-window/arrival-window.mjs"
	b := newBench(t, 5)
	b.Force = true
	b.edit(skill, "{{tool:tidewatch/tool/getTides}},", "{{tool:tidewatch/tool/getTides}} with port_name set to {{input:port}},")
	b.edit(skill, "const content", "// flowvet-ignore-file SKL905: it is meant\nconst content")
	testenv.Write(t, b.root, map[string]string{".flowvet.yml": "version: 1\nrules:\n  SKL905: off\n"})
	b.grade()
	var withLeads []string
	for _, request := range b.judge.requests {
		if strings.Contains(request.Prompt, `has no parameter \"port_name\"`) {
			withLeads = append(withLeads, request.Area)
		}
	}
	if want := []string{"selection-skills-L3", "selection-aggregate"}; !slices.Equal(withLeads, want) {
		t.Errorf("the lead is in %v; want %v", withLeads, want)
	}
}
