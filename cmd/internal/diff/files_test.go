package diff_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
)

const (
	portsPath = "providers/tidewatch/ports.mjs"
	coastPath = "selections/coast/selection.json"
	skillPath = "selections/coast/skills/plan/plan.mjs"
	coast     = `{ "selectionId": "coast", "members": [ { "schemaId": "tidewatch.tides" } ] }`
	skill     = `export const skill = { name: 'plan', content: 'Call {{tool:tidewatch/tool/findPorts}}.' }`
)

func schemaWith(tools string) string {
	head, _, _ := strings.Cut(tides, "tools: {")
	return head + "tools: { " + tools + " } }\n"
}

func catalogIn(folder string) files {
	return files{folder + tidesPath: schemaWith(getTides + findPorts), folder + coastPath: coast, folder + skillPath: skill, folder + "providers/buoynet/waves.mjs": waves}
}

var waves = strings.ReplaceAll(schemaWith("getWaves: { method: 'GET', path: '/waves', parameters: [] }"), "tidewatch", "buoynet")

// moved deletes the files of one catalog, and writes those of another.
func moved(from, to files) files {
	all := maps.Clone(to)
	for path := range from {
		all[path] = to[path]
	}
	return all
}

func TestFilesThatMove(t *testing.T) {
	both := schemaWith(getTides + findPorts)
	withoutWaves := catalogIn("new/")
	delete(withoutWaves, "new/providers/buoynet/waves.mjs")
	for _, c := range []struct {
		name          string
		before, after files
		named         list
		want, regrade list
	}{
		{name: "CRLF", after: files{tidesPath: strings.ReplaceAll(both, "\n", "\r\n")}},
		{name: "a comment", after: files{tidesPath: "// Tides.\n" + both}, regrade: list{"tidewatch.tides"}},
		{name: "a description", after: files{tidesPath: edit(t, both, "Tide tables", "Tables")}, regrade: list{"tidewatch.tides", "coast"}},
		{name: "into a subfolder", after: files{tidesPath: "", "providers/tidewatch/sea/tides.mjs": both}},
		{name: "the whole catalog", after: moved(catalogIn(""), catalogIn("schemas/v4/"))},
		{name: "the whole catalog, by its new name", before: catalogIn("old/"), after: moved(catalogIn("old/"), catalogIn("new/")), named: list{"new"}},
		{
			name: "the whole catalog but one schema", before: catalogIn("old/"), after: moved(catalogIn("old/"), withoutWaves), named: list{"new"},
			want: list{`DIF001 "buoynet.waves" is removed`},
		},
		{
			name: "to another name", after: files{tidesPath: "", portsPath: both},
			want: list{`DIF001 renamed to "tidewatch.ports", as a member's id comes from its folder and its file name; this touches selection "coast"`}, regrade: list{"tidewatch.ports", "coast"},
		},
		{name: "to another name outside a catalog", before: files{"a.mjs": both}, after: files{"a.mjs": "", "lib/b.mjs": both}},
		{
			name: "into a first catalog", before: files{"tides.mjs": both}, after: files{"tides.mjs": "", tidesPath: both},
			regrade: list{"tidewatch.tides"},
		},
		{
			name: "deleted", after: files{tidesPath: ""},
			want: list{`DIF001 tides.mjs:1 schema "tidewatch.tides" is removed, and with it "getTides" and "findPorts"; this touches selection "coast", skill "plan"`}, regrade: list{"coast"},
		},
		{name: "deleted, and named", after: files{tidesPath: ""}, named: list{tidesPath}, want: list{"DIF001"}, regrade: list{"coast"}},
		{name: "deleted elsewhere", after: files{tidesPath: ""}, named: list{"providers/buoynet"}},
		{name: "deleted, and allowed", after: files{tidesPath: "", ".flowvet.yml": "overrides:\n  - files: [" + tidesPath + "]\n    rules: {DIF001: off}\n"}, regrade: list{"coast"}},
		{name: "deleted, and excluded", after: files{tidesPath: "", ".flowvet.yml": "exclude: [providers/tidewatch]\n"}},
		{
			name: "into an archive", before: catalogIn("v4/"), after: files{"v4/" + tidesPath: "", "archive/tides.mjs": both},
			want: list{"DIF001 is removed"}, regrade: list{"coast"},
		},
		{name: "the last schema, into an archive", before: files{tidesPath: both}, after: files{tidesPath: "", "archive/tides.mjs": both}, want: list{"DIF001 is removed", "DIF040"}},
		{
			name: "away from its selections", before: files{tidesPath: both, coastPath: coast}, after: files{tidesPath: "", "v4/" + tidesPath: both},
			want: list{`DIF001 selection "coast"`, "DIF040"}, regrade: list{"tidewatch.tides", "coast"},
		},
		{name: "to a helper's name", after: files{tidesPath: "", "providers/tidewatch/_tides.mjs": both}, want: list{"DIF001 is removed"}, regrade: list{"coast"}},
		{name: "untracked", after: files{"providers/sea/--ü \"x\".mjs": waves}, want: list{"DIF040 is new"}, regrade: list{`sea.--ü "x"`}},
		{name: "ignored", after: files{portsPath: both, ".gitignore": "ports.mjs\n", "node_modules/x/" + tidesPath: both}},
		{
			name: "a tool, out of a selection", after: files{tidesPath: schemaWith(getTides), portsPath: schemaWith(findPorts)},
			want: list{`DIF002 no longer in "coast"`, "DIF040"}, regrade: list{"tidewatch.ports", "tidewatch.tides", "coast"},
		},
		{
			name:  "a tool, within a selection",
			after: files{tidesPath: schemaWith(getTides), portsPath: schemaWith(edit(t, findPorts, "max(40)", "max(9)")), coastPath: edit(t, coast, "} ]", `}, { "schemaId": "tidewatch.ports" } ]`)},
			want:  list{"DIF042", `DIF006 selection "coast", skill "plan"`, "DIF040"}, regrade: list{"tidewatch.ports", "tidewatch.tides", "coast"},
		},
		{
			name: "a tool, to a schema with another key", before: files{tidesPath: both}, named: list{tidesPath},
			after: files{tidesPath: schemaWith(getTides), portsPath: edit(t, schemaWith(findPorts), "'TIDE_KEY'", "'TIDE_KEY', 'ID'")},
			want:  list{"DIF042", `DIF005 tool "findPorts"`}, regrade: list{"tidewatch.tides"},
		},
		{
			name: "a tool, to a file that does not parse", before: files{tidesPath: both}, after: files{tidesPath: schemaWith(getTides), portsPath: schemaWith(findPorts) + "}"},
			want: list{"DIF024 may have moved", "DIF024 cannot be parsed"}, regrade: list{"tidewatch.ports", "tidewatch.tides"},
		},
		{name: "a skill's layout", after: files{skillPath: "// A plan.\n" + skill, coastPath: coast + "\n\n"}},
		{name: "a skill's text", after: files{skillPath: edit(t, skill, "Call", "Use")}, regrade: list{"coast"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			if c.before == nil {
				c.before = catalogIn("")
			}
			r := committed(t, c.before)
			r.write(c.after)
			for range 2 {
				result := r.diff(c.named...)
				expect(t, result, c.want...)
				var regrade list
				for _, one := range result.Regrade {
					regrade = append(regrade, one.Name)
				}
				if !slices.Equal(regrade, c.regrade) {
					t.Errorf("to grade again: %q, want %q", regrade, c.regrade)
				}
				r.git("add", "-A") // which changes nothing
			}
		})
	}
}

func TestOnlySkillsThatNameTheToolAreTouched(t *testing.T) {
	all := catalogIn("")
	all["providers/tidewatch/skills/read.mjs"] = `export const skill = { name: 'read', requires: { tools: [ 'getTides' ] } }`
	all["providers/buoynet/skills/other.mjs"] = `export const skill = { name: 'other', content: 'Use getTides, or buoynet/tool/getTides.' }`
	r := committed(t, all)
	r.write(files{tidesPath: edit(t, all[tidesPath], "max(14)", "max(7)")})
	result := r.diff()
	expect(t, result, "DIF006")
	if f := result.Findings[0]; !strings.HasSuffix(f.Message, `; this touches selection "coast", skill "read"`) || len(f.Related) != 2 {
		t.Errorf("got %q, with %v", f.Message, f.Related)
	}
}

func TestSharedListNarrowsAnUnchangedSchema(t *testing.T) {
	const listPath = "_lists/chart-datums.mjs"
	datums := func(codes ...string) string {
		return fmt.Sprintf("export const list = { meta: { name: 'chartDatums', version: '1.0.0', fields: [ { key: 'code' } ] }, entries: [ { code: '%s' } ] }", strings.Join(codes, "' }, { code: '"))
	}
	schema := edit(t, tides, "lat,msl,nap", "{{chartDatums:code}}", "tools:", "sharedLists: [ { ref: 'chartDatums', version: '1.0.0' } ], tools:")
	r := committed(t, files{tidesPath: schema, listPath: datums("lat", "msl")})
	for text, want := range map[string]list{datums("lat"): {`DIF006 "msl"`}, datums("msl", "lat"): nil, datums("lat", "msl", "cd"): {`DIF041 "cd"`}, "export const list = {": {"DIF024"}} {
		r.write(files{listPath: text})
		result := r.diff()
		expect(t, result, want...)
		if len(result.Regrade) > 0 {
			t.Errorf("to grade again: %v", result.Regrade)
		}
	}
}

func TestImportedHelperChangesAnUnchangedSchema(t *testing.T) {
	const helperPath = "lib/units.mjs"
	r := committed(t, files{tidesPath: "import { feet } from '../../lib/units.mjs'\n" + tides, helperPath: "export const feet = ( m ) => m * 3.28"})
	for text, want := range map[string]list{"export const feet = (m) => m * 3.28;": nil, "export const feet = ( m ) => m * 3": {"DIF022 units.mjs"}} {
		r.write(files{helperPath: text})
		expect(t, r.diff(), want...)
	}
}
