package security

import "testing"

func TestEveryRefusedTextHasATelltale(t *testing.T) {
	for _, text := range refusedTexts {
		if !holdsRefusedText(text) {
			t.Errorf("%q would never be searched for", text)
		}
	}
}
