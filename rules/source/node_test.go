//go:build clients

package source

import (
	"encoding/json"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// hashInNode imports the modules that this test generated, and prints each one's canonical form and hash.
const hashInNode = `
import { createHash } from 'node:crypto'
import { readFileSync } from 'node:fs'
const canonical = ( v ) => Array.isArray( v ) ? '[' + v.map( canonical ) + ']'
    : v === null || typeof v !== 'object' ? JSON.stringify( v )
    : '{' + Object.keys( v ).sort().filter( ( k ) => v[k] !== undefined ).map( ( k ) => JSON.stringify( k ) + ':' + canonical( v[k] ) ) + '}'
const results = []
for( const text of JSON.parse( readFileSync( 0, 'utf8' ) ) ) {
    const { main } = await import( 'data:text/javascript;base64,' + Buffer.from( text ).toString( 'base64' ) )
    results.push( [ canonical( main ), createHash( 'sha256' ).update( canonical( main ) ).digest( 'hex' ).slice( 0, 8 ) ] )
}
console.log( JSON.stringify( results ) )`

func resultsInNode(t *testing.T, modules []string) [][2]string {
	t.Helper()
	input, _ := json.Marshal(modules)
	var stderr strings.Builder
	node := exec.Command("node", "--input-type=module", "--eval", hashInNode)
	node.Stdin, node.Stderr = strings.NewReader(string(input)), &stderr
	output, err := node.Output()
	var results [][2]string
	if err != nil || json.Unmarshal(output, &results) != nil || len(results) != len(modules) {
		t.Fatalf("node: %v\n%s", err, &stderr)
	}
	return results
}

func TestClientNodeAgrees(t *testing.T) {
	modules := slices.AppendSeq(generatedModules(2000), maps.Keys(computedModules))
	results := resultsInNode(t, modules)
	for i, text := range modules {
		main := mainOf(t, text)
		if hash, err := Hash8(main); canonical(main) != results[i][0] || hash != results[i][1] {
			t.Fatalf("%q (%v)\nours %s\nNode %s", text, err, canonical(main), results[i][0])
		}
	}
}

func TestClientNodeComputesTheSame(t *testing.T) {
	programs := generatedPrograms(3000)
	results, known := resultsInNode(t, programs), 0
	for i, text := range programs {
		main := mainOf(t, text)
		hash, err := Hash8(main)
		if err != nil {
			continue
		}
		known++
		if canonical(main) != results[i][0] || hash != results[i][1] {
			t.Fatalf("%s\nours %s\nNode %s", text, canonical(main), results[i][0])
		}
	}
	t.Logf("%d of %d programs are known", known, len(programs))
	if known < len(programs)*9/10 {
		t.Error("too few are known")
	}
}

func TestClientNodeChecksTheSame(t *testing.T) {
	path := filepath.Join(t.TempDir(), "module.mjs")
	for _, marked := range slices.Concat(unloadable, loadable) {
		text := unmark(marked)
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		output, err := exec.Command("node", "--check", path).CombinedOutput()
		if err != nil && !strings.Contains(string(output), "SyntaxError") {
			t.Fatalf("node: %v\n%s", err, output)
		}
		if f := Parse(Module, text); f.Broken() != (err != nil) {
			t.Errorf("%s: Node refuses it: %v; we say %v", text, err != nil, f.Problems)
		}
	}
}
