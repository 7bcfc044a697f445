package security

import "testing"

func TestEveryRejectedTextHasAFragment(t *testing.T) {
	for _, text := range rejectedTexts {
		if !holdsRejectedText(text) {
			t.Errorf("%q would never be searched for", text)
		}
	}
}
