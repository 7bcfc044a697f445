package assist

import (
	"slices"
	"strings"
	"testing"

	"github.com/flowvet/flowvet/checks"
	"github.com/flowvet/flowvet/internal/notation"
	"github.com/flowvet/flowvet/internal/test/linttest"
	"github.com/flowvet/flowvet/rules"
)

// soundValues has a value for each key. A «part» stands for an object with the keys that the editor offers there.
var soundValues = map[string]string{
	"position.key": "'port'", "position.value": "'{{USER_PARAM}}'", "position.location": "'query'",
	"z.primitive": "'string()'", "z.options": "[ 'optional()' ]",
	"output.mimeType": "'application/json'", "output.schema": "{ type: 'array' }",
	"preload.enabled": "true", "preload.ttl": "60", "preload.description": "'The tides of each port.'",
	"meta.isReadOnly": "true", "meta.isConcurrencySafe": "true", "meta.isDestructive": "false",
	"meta.searchHint": "'tides'", "meta.aliases": "[]", "meta.alwaysLoad": "false",
	"resource.description": "'The ports.'", "resource.origin": "'project'", "resource.name": "'ports.db'", "resource.database": "'ports.db'",
	"resource.url": "'https://tidewatch.example/ports'", "resource.path": "'ports.db'", "resource.addon": "'toolkit'",
	"resource.parseConfig": "{}", "resource.queries": "{ all: «query» }",
	"query.sql": "'SELECT 1'", "query.description": "'All ports.'", "query.parameters": "[]", "query.output": "«output»",
	"query.tests": "[ { _description: 'All' } ]",
}

const skeleton = `export const main = {
    namespace: 'tidewatch', name: 'Tides', description: 'Tide tables for North Sea ports.', version: '4.0.0',
    docs: [ 'https://tidewatch.example/docs' ], termsOfService: 'https://tidewatch.example/terms', root: 'https://api.tidewatch.example',
    resources: { ports: «resource» },
    tools: { getTides: {
        method: 'GET', path: '/tides', description: 'High and low water at a port.', output: «output», preload: «preload», meta: «meta»,
        parameters: [ { position: «position», z: «z» } ],
        tests: [ { _description: 'One', port: 'a' }, { _description: 'Two', port: 'b' }, { _description: 'Three', port: 'c' } ]
    } }
}`

// writeSchema fills the skeleton, with a resource of one source and mode. The key named wrong gets a value that fits no key.
func writeSchema(source, mode, wrong string) string {
	own := map[string]string{"resource.source": "'" + source + "'", "resource.mode": "'" + mode + "'", wrong: "-1"}
	if source == "markdown" && wrong != "resource.name" {
		own["resource.name"] = "'ports.md'"
	}
	text := skeleton
	for _, part := range []string{"resource", "query", "output", "preload", "meta", "position", "z"} {
		var fields []string
		for _, key := range offeredKeys(part, source) {
			value, ok := own[part+"."+key]
			if !ok {
				value = soundValues[part+"."+key]
			}
			fields = append(fields, key+": "+value)
		}
		text = strings.ReplaceAll(text, "«"+part+"»", "{ "+strings.Join(fields, ", ")+" }")
	}
	return text
}

func offeredKeys(part, source string) []string {
	if part == "resource" {
		return append([]string{"source", "description"}, resourceKinds[source].keys...)
	}
	return keys[part]
}

func faultsIn(t *testing.T, schema string) (faults []string) {
	options := linttest.Options(t, checks.All(), map[string]string{"providers/tidewatch/tides.mjs": schema})
	for _, finding := range linttest.Findings(t, options) {
		if finding.Severity >= rules.Warning {
			faults = append(faults, finding.Message)
		}
	}
	return faults
}

// This fails once the rules require a key that the editor does not offer, or refuse one that it does.
func TestTheOfferedKeysMakeASoundSchema(t *testing.T) {
	for _, source := range notation.ResourceSources {
		modes := resourceKinds[source].modes
		if modes == nil {
			modes = []string{""}
		}
		for _, mode := range modes {
			if faults := faultsIn(t, writeSchema(source, mode, "")); faults != nil {
				t.Errorf("%s %s: %q", source, mode, faults)
			}
		}
		for _, key := range resourceKinds[source].keys {
			if !slices.Contains(keys["resource"], key) {
				t.Errorf("%s is not among a resource's keys", key)
			}
		}
	}
}

// The keywords of an output's schema are left out, as the rules list only those that it must not have.
func TestTheRulesKnowEachKey(t *testing.T) {
	try := func(part, source string) {
		mode := append(slices.Clone(resourceKinds[source].modes), "")[0]
		for _, key := range offeredKeys(part, source) {
			if faultsIn(t, writeSchema(source, mode, part+"."+key)) == nil {
				t.Errorf("with the source %s, no rule reads %s.%s", source, part, key)
			}
		}
	}
	for _, part := range []string{"query", "output", "preload", "meta", "position", "z"} {
		try(part, "sqlite")
	}
	for _, source := range notation.ResourceSources {
		try("resource", source)
	}
}
