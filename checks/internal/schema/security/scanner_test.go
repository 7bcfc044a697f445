package security

import "testing"

func TestEveryRefusedTextHasATelltale(t *testing.T) {
	for _, text := range refusedTexts {
		if !holdsAny(text, telltales) {
			t.Errorf("%q would never be searched for", text)
		}
	}
}
