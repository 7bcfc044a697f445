package report

import "testing"

func TestSARIFMessagesDoubleTheirBraces(t *testing.T) {
	if got, want := plainMessage(`nothing fills "{{CITY}}" or {0}`), `nothing fills "{{{{CITY}}}}" or {{0}}`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
