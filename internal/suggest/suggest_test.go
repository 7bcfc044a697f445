package suggest

import "testing"

func TestNearest(t *testing.T) {
	candidates := []string{"gauge-station-12", "gauge-station-21", "tides", "Ports"}
	for word, want := range map[string]string{
		"gauge-statoin-21": "gauge-station-21", "agugestation-12": "gauge-station-12", "tdies": "tides", "ports": "Ports",
		"tide": "tides", "tides": "", "weather": "", "gauge-and-weir-12": "",
	} {
		if got, _ := Nearest(word, candidates); got != want {
			t.Errorf("%s: got %q, want %q", word, got, want)
		}
	}
}

func TestBudgetAllowsOneSearchOfAnySize(t *testing.T) {
	var b Budget
	if !b.Allows(1_000_000) || b.Allows(1) {
		t.Error("want the first search, and none after it")
	}
}
