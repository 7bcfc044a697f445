package secret

import (
	"strings"
	"testing"
)

// body makes the secret part of a token at run time, so that no scanner finds one in this repository.
func body(length int) string { return strings.Repeat("Q7K2M9X4B5", 10)[:length] }

func TestEveryFormatIsFoundWhereverItStands(t *testing.T) {
	for _, f := range formats {
		for prefix := range strings.FieldsSeq(f.prefixes) {
			for _, before := range []string{"", "Bearer ", "?key=", `\n`, "%20", "a-rather-long-name-of-a-key_", strings.Repeat(" ", 19)} {
				text := before + prefix + body(f.min) + "', more"
				if found := Find(text); len(found) != 1 || found[0].Kind != f.kind || found[0].Start != len(before) {
					t.Errorf("%q: %v", text, found)
				}
				if got, want := Mask(text), before+prefix+strings.Repeat("*", f.min)+"', more"; got != want {
					t.Errorf("got %q, want %q", got, want)
				}
			}
			if short := prefix + body(f.min/2); Find(short+strings.Repeat(" ", shortest)) != nil {
				t.Errorf("%q is too short for a token", short)
			}
		}
	}
}

func TestTheShortestTokenIsFoundAtEveryOffset(t *testing.T) {
	token := "AKIA" + body(16)
	for spaces := range 2 * shortest {
		gap := strings.Repeat(" ", spaces)
		if found := Find(gap + token + " " + gap + token); len(found) != 2 {
			t.Errorf("after %d spaces: %v", spaces, found)
		}
	}
}

func TestLookalikesAreLeftAlone(t *testing.T) {
	for _, text := range []string{
		"ghp_" + strings.Repeat("x", 36), "AKIA" + body(9) + "EXAMPLE", "task-" + body(40), "ASIA" + body(30), "ASIAPacificRegionsAb",
		"sk-learn-is-a-library-for-machine-learning-in-python", "pk_live_" + body(24), "0x" + strings.Repeat("a1", 32), "sk-proj-your_key_goes_here_" + body(20),
	} {
		if found := Find(text); found != nil {
			t.Errorf("%q: %v", text, found)
		}
	}
}

func TestHideMasksWhatIsLeftOfAToken(t *testing.T) {
	text := "key: 'ghp_" + body(36) + "'"
	file := In(text, Find(text))
	for _, shown := range []string{body(12), strings.ToLower(body(36)), body(36)[20:]} {
		if got, want := file.Hide("it is "+shown+"…"), "it is "+strings.Repeat("*", len(shown))+"…"; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
