//go:build clients

package jsregexp

import (
	"bytes"
	"encoding/json"
	"math/rand/v2"
	"os/exec"
	"slices"
	"strings"
	"testing"
)

const compileInNode = `
const compiles = ( { Pattern, Flags } ) => { try { return Boolean( new RegExp( Pattern, Flags ) ) } catch { return false } }
console.log( JSON.stringify( JSON.parse( require( 'fs' ).readFileSync( 0, 'utf8' ) ).map( compiles ) ) )`

func TestClientNodeCompilesTheSame(t *testing.T) {
	pieces := strings.Fields(`a z 0 1 9 _ - - , ^ $ . | * + ? ( ( ) ) [ [ ] ] { } {1} {2,1} {1,} (?: (?= (?! (?<= (?<! (?<n> (?<m> (?< > (? \ \\ \b \B \d \w \k \k<n>
		\c \cA \x \x41 \u \u0041 \u{41} \u{110000} \ud83d \ude00 \0 \1 \7 \8 \- \/ \n \p{L} \P 😀 é`)
	random := rand.New(rand.NewPCG(1, 2))
	cases := slices.Concat(valid, invalid)
	for range 200_000 {
		c := regexpCase{Flags: []string{"", "", "u", "v"}[random.IntN(4)]}
		for range 1 + random.IntN(7) {
			c.Pattern += pieces[random.IntN(len(pieces))]
		}
		cases = append(cases, c)
	}
	input, _ := json.Marshal(cases)
	node := exec.Command("node", "--eval", compileInNode)
	node.Stdin = bytes.NewReader(input)
	output, err := node.Output()
	var compiles []bool
	if err != nil || json.Unmarshal(output, &compiles) != nil || len(compiles) != len(cases) {
		t.Fatalf("node: %v", err)
	}
	for i, c := range cases {
		err := Check(c.Pattern, c.Flags)
		isUnchecked := c.Flags == "v" && strings.Contains(c.Pattern, "[") || strings.Contains(c.Pattern, `\P{`) ||
			strings.Contains(c.Pattern, "<") && (strings.Contains(c.Pattern, "😀") || strings.Contains(c.Pattern, `\ud`))
		if compiles[i] != (err == nil) && (compiles[i] || !isUnchecked) {
			t.Errorf("/%s/%s: Node compiles it: %v; we say %v", c.Pattern, c.Flags, compiles[i], err)
		}
	}
}
