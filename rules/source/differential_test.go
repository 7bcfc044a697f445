package source

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

// generator writes data modules. With plain set, they stay within what the fast path reads.
type generator struct {
	*rand.Rand
	plain bool
}

func (g generator) pick(choices ...string) string { return choices[g.IntN(len(choices))] }

func (g generator) space() string {
	return g.pick("", " ", " ", "\n  ", "\r\n\t", " /* c */ ", " // c'\n")
}

func (g generator) string() string {
	quote, text := g.pick(`'`, `"`), ""
	for range g.IntN(4) {
		text += g.pick("a", "Zoë", "😀", "\uff5e", "<&>", " ", "\u2028", `\n`, `\\`, `\/`, `\'`, `\"`, `\u0041`, `\ud83d`, `\ude00`, `\u001f`, "10", "2")
		if !g.plain && g.IntN(6) == 0 {
			text += g.pick(`\x7f`, `\u{1F30A}`, `\v`, "\\\n", `\q`)
		}
	}
	return quote + text + quote
}

func (g generator) scalar() string {
	if !g.plain && g.IntN(5) == 0 {
		return g.pick("0x1F", "1_000", ".5", "+3", "0b11", "text", "count", "9007199254740993")
	}
	return g.pick(g.string(), g.string(), "true", "false", "null", "0", "-0", "1e21", "1.50", "-1e-7", "123456789012345678901",
		fmt.Sprint(g.IntN(1000)), fmt.Sprint(g.NormFloat64()*1e5))
}

func (g generator) value(depth int) string {
	var parts []string
	switch kind := g.IntN(10); {
	case depth == 0 || kind < 2:
		return g.scalar()
	case kind < 5:
		for range g.IntN(4) {
			parts = append(parts, g.space()+g.value(depth-1)+g.space())
		}
		return "[" + g.join(parts, "...list") + "]"
	case kind < 8 || g.plain:
		for range g.IntN(5) {
			key := g.pick("a", "b", "$c", "_d", "class", "get", g.string(), g.string())
			parts = append(parts, g.space()+key+g.space()+":"+g.space()+g.value(depth-1)+g.space())
		}
		return "{" + g.join(parts, g.pick("...shared", "text", "7: 1", "[text]: 2", "gone: undefined")) + "}"
	}
	return g.pick(
		"`a\r\n${"+g.scalar()+"}\\${${text}`",
		g.pick("1 + 2 + ", "")+g.string()+" + "+g.scalar()+" + "+g.scalar(),
		"JSON.stringify("+g.value(depth-1)+g.pick("", ", null, 2", `, null, '\t'`)+")",
	)
}

func (g generator) join(parts []string, computed string) string {
	if !g.plain && g.IntN(3) == 0 {
		parts = append(parts, computed)
		g.Shuffle(len(parts), func(i, j int) { parts[i], parts[j] = parts[j], parts[i] })
	}
	if len(parts) == 0 {
		return g.space()
	}
	return strings.Join(parts, ",") + g.pick("", ",")
}

func generatedModules(n int) []string {
	modules := make([]string, n)
	for i := range modules {
		g := generator{rand.New(rand.NewPCG(uint64(i), 1)), i%2 == 0}
		modules[i] = "const text = 'x'; const count = 3\nconst list = [ 1, 'b' ]\nconst shared = { a: 0, z: [] }\n" +
			"export const main = { data:" + g.value(4) + "}" + g.pick("", ";", "\n") + g.space()
	}
	return modules
}

func TestFastPathReadsLatinKeysAndHexEscapes(t *testing.T) {
	for literal, isFast := range map[string]bool{
		`{ Straße: 1, é1: 2, 'é1': 3 }`: true, `{ a: '\x19\xe9\xFF' }`: true,
		`{ 1é: 1 }`: false, `{ é×: 1 }`: false, `{ é\u0061: 1 }`: false, `{ 名: 1 }`: false, `{ é }`: false,
		`{ a: '\x1' }`: false, `{ a: '\x+1' }`: false,
	} {
		text := "export const main = " + literal
		requireSameBothWays(t, text)
		reader := literalReader{builder: newBuilder(), text: text}
		if got := len(reader.constants()) == 1; got != isFast {
			t.Errorf("%s: read by the fast path: %v; want %v", literal, got, isFast)
		}
	}
}

func TestFastPathAgreesWithFullParser(t *testing.T) {
	for i, text := range generatedModules(1000) {
		requireSameBothWays(t, text)
		reader := literalReader{builder: newBuilder(), text: text}
		reader.constants()
		if i%2 == 0 && reader.at != len(text) {
			t.Fatalf("the fast path gave up on plain data: %q", text)
		}
	}
}
