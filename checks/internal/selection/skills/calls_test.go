package skills

import (
	"strconv"
	"strings"
	"testing"

	"github.com/flowvet/flowvet/checks/internal/sample"
	"github.com/flowvet/flowvet/rules"
	"github.com/flowvet/flowvet/rules/rulestest"
)

var ports = sample.File{Path: "providers/tidewatch/ports.mjs", Text: `export const main = { namespace: 'tidewatch', tools: {
    findPorts: {
        description: 'Ports near a place. Ask for tide_gauge among the extras.',
        parameters: [
            { position: { key: 'kind', value: '{{USER_PARAM}}' }, z: { primitive: 'enum(SEA,RIVER)', options: [] } },
            { position: { key: 'status', value: '{{USER_PARAM}}' }, z: { primitive: 'enum(open,closed)', options: [] } },
            { position: { key: 'maxradiuskm', value: '{{USER_PARAM}}' }, z: { primitive: 'number()', options: [ 'max(500)' ] } },
            { position: { key: 'day', value: '{{USER_PARAM}}' }, z: { primitive: 'string()', options: [ 'regex(^[0-9-]{10}$)' ] } },
            { position: { key: 'extras', value: '{{USER_PARAM}}' }, z: { primitive: 'string()', options: [] } },
            { position: { key: 'reply_format', value: 'json' }, z: { primitive: 'string()', options: [] } }
        ],
        output: { schema: { type: 'array', items: { type: 'object', properties: { port_id: { type: 'string' }, status: { type: 'string' } } } } }
    },
    getBerths: { parameters: [
        { position: { key: 'portid', value: '{{USER_PARAM}}' }, z: { primitive: 'string()', options: [] } },
        { position: { key: 'kind', value: '{{USER_PARAM}}' }, z: { primitive: 'enum(QUAY,BUOY)', options: [] } }
    ] }
} }`}

// In the steps, FIND and BERTHS are the tools' placeholders, and ´ is a backtick.
func expectInSteps(t *testing.T, rule *rules.Rule, steps ...string) {
	t.Helper()
	for _, text := range steps {
		text = strings.NewReplacer("FIND", "{{tool:findPorts}}", "BERTHS", "{{tool:getBerths}}", "´", "`").Replace(text)
		template := "`" + strings.NewReplacer("`", "\\`", "\n", "\r\n").Replace(text) + "`"
		for _, literal := range []string{template, strconv.Quote(text)} {
			t.Run(text, func(t *testing.T) {
				rulestest.Expect(t, []*rules.Check{Check}, rule.Code, skill.Beside(ports).Edit(contentLine, "content: "+literal))
			})
		}
	}
}

func TestRefusedValues(t *testing.T) {
	expectInSteps(t, refusedArgument,
		`Call FIND with kind "«FIELD»".`,
		`Call FIND with ´kind´ ´«FIELD»´ and status ‘«shut»’.`,
		`Call FIND for {{input:port}}, with kind set to “«sea»” and the day '«tomorrow»'.`,
		`Call ´findPorts´ with ´kind=«FIELD»´, ´maxradiuskm: «900»´.`,
		`Call findPorts (kind: "SEA" or "«LAKE»").`,
		`Call FIND with {"maxradiuskm": 5, "kind": "«FIELD»"}.`,
		`Call FIND. Set the **kind** parameter to "«FIELD»".`,
		`Pass "«FIELD»" as kind to FIND.`,
		`If there is no port, call FIND with the coordinates from step 1 and kind "«FIELD»".`,
		`Call FIND with kind "SEA", then BERTHS with kind "«SEA»".`,
		`Call FIND to list the ports with kind "«FIELD»".`,
		`If step 1 did not find one, widen it: use FIND, kind "«FIELD»".`,
		`Search FIND for kind "«FIELD»".`,
		"1. Call FIND with:\n   - status: \"open\".\n   - kind: \"«FIELD»\"\n2. Write kind \"x\".",
		"## Step 1\n\nCall FIND.\n\nParameters:\n\n- ´kind´: ´«FIELD»´\n",
		"Call FIND with\n´´´json\n{\n  \"kind\": \"«FIELD»\"\n}\n´´´\n",
	)
}

func TestUnknownNames(t *testing.T) {
	expectInSteps(t, unknownArgument,
		`Call FIND with «radius_km» 50.`,
		"\n\nCall FIND with «radius_km» 50.\n",
		`Call FIND with kind "SEA" and a ´«radius»´ of 50.`,
		`Call FIND with kind, day and «radius_km».`,
		`Call FIND with «minDepth» set to {{input:port}}, «size»=3.`,
		`Call ´findPorts({ kind: "SEA", «depth»: 5 })´.`,
		`Call FIND (kind "SEA", «min_depth» 5).`,
		`Call FIND to find the nearest, with «radius_km» 50.`,
		`Call FIND for the next 3 days with ´«radius_km»´ 50.`,
		`| 1 | FIND | «radius_km»=50 |`,
		`Call FIND. Set «radius_km» to 50.`,
		`Call FIND, and pass its port_id as ´«harbour_id»´ to BERTHS.`,
		"- Call FIND\n  with kind \"SEA\",\n  «radius_km»: 50\n- Report radius_km 5.",
	)
}

func TestProseAndTrueCallsGetNothing(t *testing.T) {
	for _, rule := range []*rules.Rule{refusedArgument, unknownArgument} {
		expectInSteps(t, rule,
			`Call FIND with kind "SEA", maxradiuskm "50" and day "YYYY-MM-DD".`,
			`Call FIND with kind "{{input:port}}", day ´today´ and reply_format "json".`,
			`Call FIND with extras ´tide_gauge´, ´wind_gauge´ or ´wave_buoy´.`,
			`Call FIND with kind "SEA", and keep those with status "Open" and depth_m 5.`,
			`Call FIND with the place saved as home_port. Pass the result as port_list to the next skill.`,
			`Join FIND with ´site_id´ = 5. Output parameters: ´depth_m´: the depth.`,
			`Call FIND with kind ´type´ of the ship.`,
			`Call FIND for ports with depth_m 5.`,
			`Call FIND with kind "SEA" to get name, depth_m: 5 and status "Open".`,
			`Call FIND with kind "SEA", not kind "FIELD". Never pass radius_km 5.`,
			`Do not call FIND with kind "FIELD". Calling FIND with radius_km 5 fails.`,
			`Call FIND. Set ´risk_level´ to "high" if none is open.`,
			`Call FIND, then BERTHS with the port_id of the first.`,
			`Call BERTHS, passing ´harbour_key´ as ´portid´, or pass ´the_port´ to ´portid´.`,
			`Call BERTHS, then pass kind "SEA" to FIND.`,
			`Call FIND, then {{resource:charts}} with chart_no 5, then call drawMap with zoom_level 3.`,
			`Call FIND with extras: { "depth_m": 5, "kind": "any" }.`,
			`Call FIND with the ship's eBay iPhone 5 and the pilot's radius 50.`,
			"Call FIND to retrieve:\n- depth_m: the depth\n- status: \"Open\"",
			"Call FIND. It returns\n´´´\n{ \"depth_m\": 5, \"status\": \"Open\" }\n´´´",
			"1. Call FIND.\n2. Pass radius_km 5 to the map.",
		)
	}
}

// A panic in the rule would cost a skill all of its other findings.
func FuzzSteps(f *testing.F) {
	f.Add("\n## Step 1\n\n- Call {{tool:a}} with:\n  - `kind=\"x\"`, a_b set to 5 and { \"c\": [1] } as the d parameter.\n")
	f.Add("{{tool:a}} (kind 'x' or “y”), pass `a_b` to kind, and report it. Do not set e_f")
	f.Fuzz(func(t *testing.T, content string) {
		for _, step := range steps(content) {
			tokens := tokenize(content, step, false)
			for i := range tokens {
				if tokens[i].kind == placeholder {
					tokens[i].tools = []*signature{{}}
				}
			}
			for _, a := range readArguments(tokens, func(name string) bool { return name == "kind" }) {
				if !strings.HasPrefix(content[a.name.start:], a.name.text) || a.list == nil || len(a.tools) == 0 {
					t.Errorf("%+v", a)
				}
			}
		}
	})
}
