package security

import "testing"

func TestTheSearchForSkillPlaceholdersMissesNoSpelling(t *testing.T) {
	for written, want := range map[string]bool{
		`{ a: 'See {{tool:getTides}}.' }`:           true,
		`{ a: '{{', b: '{{ input:port }}' }`:        true,
		`{ a: '{{\ttool:getTides}}' }`:              true,
		`{ a: '\u007b{tool:getTides}}' }`:           true,
		`{ a: '{{USER_PARAM}}{{skill:plan}}' }`:     true,
		`{ a: '{{USER_PARAM}}', b: '{{list:id}}' }`: false,
	} {
		if got := mayHaveSkillPlaceholder(written); got != want {
			t.Errorf("%s: got %v, want %v", written, got, want)
		}
	}
}
