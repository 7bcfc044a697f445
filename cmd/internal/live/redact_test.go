package live

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"html"
	"net/url"
	"strings"
	"testing"
)

const awkwardKey = `Zq7/Wx+9 "K<3&é\Jv=0Tb5`

func spellings(key string) []string {
	quoted, _ := json.Marshal(key)
	twice, _ := json.Marshal(string(quoted[1 : len(quoted)-1]))
	var everyByte, everyRune strings.Builder
	for i := range len(key) {
		fmt.Fprintf(&everyByte, "%%%02x", key[i])
	}
	for _, r := range key {
		fmt.Fprintf(&everyRune, `\u%04X`, r)
	}
	return []string{
		key, url.QueryEscape(key), url.PathEscape(key), url.QueryEscape(url.QueryEscape(key)), everyByte.String(), html.EscapeString(key),
		string(quoted[1 : len(quoted)-1]), string(twice[1 : len(twice)-1]), strings.ReplaceAll(string(quoted[1:len(quoted)-1]), "/", `\/`), everyRune.String(),
		base64.RawStdEncoding.EncodeToString([]byte(key)), base64.RawURLEncoding.EncodeToString([]byte(key)),
		url.QueryEscape(base64.RawStdEncoding.EncodeToString([]byte(key))), base64.RawStdEncoding.EncodeToString([]byte(url.QueryEscape(key))),
		strings.ToUpper(key), strings.ToLower(key), fmt.Sprintf("%x", key), fmt.Sprintf("%X", key),
	}
}

func TestEachSpellingIsRedacted(t *testing.T) {
	for _, key := range []string{awkwardKey, "0123456789abcdef", "k3y?"} {
		r := newRedactor(map[string]string{"KEY": key})
		for _, spelling := range spellings(key) {
			if got := r.redact("sent (" + spelling + ") to us"); got != "sent ([redacted]) to us" {
				t.Errorf("%s gives %s", spelling, got)
			}
		}
	}
}

func TestAKeyInsideBase64IsRedacted(t *testing.T) {
	r := newRedactor(map[string]string{"KEY": awkwardKey})
	for _, user := range []string{"a:", "ab:", "abc:"} {
		got := r.redact(base64.StdEncoding.EncodeToString([]byte(user + awkwardKey + ":x")))
		before, after, found := strings.Cut(got, redacted)
		if !found || len(before) > (len(user)*8+5)/6 || len(after) > 6 {
			t.Errorf("after %q: %s", user, got)
		}
	}
}

func TestACutLeavesNoPartOfAKey(t *testing.T) {
	r := newRedactor(map[string]string{"KEY": awkwardKey})
	for _, spelling := range spellings(awkwardKey) {
		for limit := range len(spelling) {
			if got := r.excerpt(spelling+" and more", limit); got != cut("[redacted] and more", limit) {
				t.Fatalf("our cut of %s at %d gives %s", spelling, limit, got)
			}
		}
	}
	const key = "sk-live-4eC39HqLyjWDarjtT1zdp7dc"
	r = newRedactor(map[string]string{"KEY": key})
	for text, want := range map[string]string{
		"the runner's cut: " + key[:3]:            "the runner's cut: [redacted]",
		`{"cut":"` + key[:5] + `…"}`:              `{"cut":"[redacted]…"}`,
		key[len(key)-4:] + " ends standard error": "[redacted] ends standard error",
		`..."` + key[9:19] + `"... is not JSON`:   `..."[redacted]"... is not JSON`,
		"a task-list, 100% \\u00e9 &amp; more":    "a task-list, 100% \\u00e9 &amp; more",
	} {
		if got := r.redact(text); got != want {
			t.Errorf("%s gives %s, want %s", text, got, want)
		}
	}
}
