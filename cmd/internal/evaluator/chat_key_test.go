package evaluator

import "testing"

func TestAKeyThatAnErrorHasCutIsHidden(t *testing.T) {
	const value = "invented-Aa1Bb2Cc3Dd4Ee5Ff6Gg7"
	key, err := newAPIKey(value)
	if err != nil {
		t.Fatal(err)
	}
	for text, want := range map[string]string{
		"bad key " + value[:20] + "...": "bad key [key]...",
		"…" + value[8:]:                 "…[key]",
		"an invented-key":               "an invented-key",
	} {
		if got := key.hide(text); got != want {
			t.Errorf("%s gives %s, want %s", text, got, want)
		}
	}
}
