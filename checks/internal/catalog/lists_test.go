package catalog

import (
	"testing"

	"github.com/flowvet/flowvet/checks"
	"github.com/flowvet/flowvet/checks/internal/sample"
	"github.com/flowvet/flowvet/internal/test/linttest"
	"github.com/flowvet/flowvet/rules"
)

const (
	firstEntry  = "{ slug: 'cuxhaven', berths: 12 },"
	declaration = "sharedLists: [ { ref: 'seaPorts', version: '1.0.0' } ],"
)

var (
	list     = sample.List
	listUser = sample.Schema.Changed("requiredServerParams: [],", declaration).Changed("primitive: 'string()'", "primitive: 'enum({{seaPorts:slug}})'")
)

func TestListFiles(t *testing.T) {
	run(t, []verdict{
		{whole(list), ""},
		{whole(moved(list, "_shared/sea-ports.mjs")), ""},
		{inCatalog("_shared/helpers.mjs", "export const twice = ( n ) => 2 * n"), ""},
		{inCatalog("_lists/_draft.mjs", "export const list = {"), ""},
		{inCatalog("_lists/ports.mjs", "export const list = {"), "SRC001"},
		{inCatalog("_lists/ports.mjs", ""), "LST001"},
		{inCatalog("_lists/ports.mjs", "export default { meta: {}, entries: [] }"), "LST001"},
		{inCatalog("_lists/ports.mjs", "export const list = [ 'a' ]"), "LST001"},
		{inCatalog("_lists/ports.mjs", "export const list = {}"), "LST001 LST006"},
		{inCatalog("_lists/ports.mjs", "export const list = { meta: {}, entries: [ 1 ] }"), "LST002 LST003 LST004 LST006 LST904"},
		{whole(file("anywhere/ports.mjs", list.Changed("berths: 12", "berths: true").Text)), "LST008"},
		{whole(moved(list, "_lists/copy.mjs").Beside(list)), "LST002"},
		{list.Edit(", description: 'The name in a URL.'", ""), "LST005"},
		{list.Edit("optional: true", "optional: 'yes'"), "LST005"},
		{list.Edit("fields: [", "fields: [ { key: 'slug', type: 'string', description: 'Again.' },"), "LST005"},
		{list.Edit("optional: true", "optional: false"), "LST007 LST007"},
		{list.Edit(firstEntry, "{ slug: [ 'cuxhaven' ] },"), "LST008"},
		{list.Edit("export", "// flowvet-ignore-file LST901: tests read it\nexport const size = 3\nexport"), ""},
	})
}

func TestListDependencies(t *testing.T) {
	coasts := moved(list.Changed("seaPorts", "coasts"), "_lists/coasts.mjs")
	on := func(dependency string) rules.Example {
		return list.Beside(coasts).Edit("dependsOn: []", "dependsOn: [ "+dependency+" ]")
	}
	run(t, []verdict{
		{on("{ ref: 'coasts', version: '1.0.0', condition: { field: 'berths', value: 12 } }"), ""},
		{on("{ ref: 'coasts', version: '1.0.0', condition: { field: 'berths', value: '12' } }"), "LST009"},
		{on("{ ref: 'coasts', version: '1.0.0', condition: { field: 'berths' } }"), "LST009"},
		{on("{ ref: 'coasts', version: '2.0.0' }"), "LST009"},
		{on("{ ref: 'coasts' }"), "LST009"},
		{on("'coasts'"), "LST009"},
		{on("{ ref: 'seaPorts', version: '1.0.0' }"), "LST010"},
		// The list that does not parse may be the one that is meant.
		{list.Beside(file("_lists/coasts.mjs", "export const list = {")).Edit("dependsOn: []", "dependsOn: [ { ref: 'coasts', version: '1.0.0' } ]"), "SRC001"},
		{moved(list, "fixtures/ports.mjs").Beside(sample.Schema.In("fixtures")).Edit("dependsOn: []", "dependsOn: [ { ref: 'coasts', version: '1.0.0' } ]"), ""},
	})
}

func TestCodeInLists(t *testing.T) {
	before := func(code string) rules.Example { return list.Edit("export", code+"\nexport") }
	run(t, []verdict{
		{before("// function, async, () => ${x}\n/* await fetch() */ const a = 'it\\'s a function', b = `\\${x}`"), ""},
		{before("const words = { function: 1, class /* a key */ : 2, for: 3 }, word = words.function"), ""},
		{before("const shared = Object.freeze( { berths: -1 } ), text = JSON.stringify( shared )"), ""},
		{list.Changed("export", "const big = { berths: 40 }\nexport").Edit(firstEntry, "{ slug: 'cuxhaven', ...big },"), ""},
		{before("import fs from 'node:fs'"), "SEC204"},
		{before("const now = Date.now()"), "SEC204"},
		{before("class Port {}"), "SEC200"},
		{before("async function load() { await fetch( 'x' ) }"), "SEC200 SEC202 SEC202 SEC204"},
		{before("const a = `${ { b: `${ 1 }` }.b } function`"), "SEC203 SEC203"},
		{before("for( ;; ) {}"), "SEC019"},
		{before("const quote = /'/"), "SEC019"},
		{before("''[ 'con' + 'cat' ]( 'x' )"), "SEC019"},
		{before("// a comment\rfunction hidden() {}"), "SEC200"},
		{list.Edit(firstEntry, "{ slug: 'cuxhaven', berths() {} },"), "SEC200"},
	})
}

func TestASchemaAndItsLists(t *testing.T) {
	user := listUser.Beside(list)
	factory := func(code string) rules.Example {
		return user.Edit("export const main", "export const handlers = ( { sharedLists } ) => {\n"+code+"\nreturn {}\n}\nexport const main")
	}
	run(t, []verdict{
		{whole(user), ""},
		{whole(listUser), "LST900"},
		{whole(listUser.Beside(file("_shared/helpers.mjs", "export const one = 1"))), "LST900"},
		{whole(listUser.Beside(file("_lists/sea-ports.mjs", "export const list = {"))), "SRC001"},
		// A namespace that is a submodule has the lists of the catalog around it.
		{whole(user.Beside(file(".git/HEAD", ""), file("providers/tidewatch/.git", "gitdir: ../../.git/modules/tidewatch"))), ""},
		// FlowMCP takes the nearest folder of lists, also above the root.
		{whole(listUser.In("v4").Beside(list.Changed("'1.0.0'", "'2.0.0'"))), "VAL073"},
		{user.Edit("version: '1.0.0'", "version: '1.0.0', filter: { key: 'slug', in: 'cuxhaven' }"), "VAL074"},
		{factory("sharedLists.seaPorts[ 0 ].slug = 'x'"), "SEC102"},
		{factory("sharedLists.seaPorts = []"), "SEC102"},
		{factory("const ports = sharedLists[ 'seaPorts' ]\nports\n.sort()"), "SEC102"},
		{factory("const ports = sharedLists.seaPorts.slice()\nports.sort()"), ""},
		{factory("let ports = sharedLists.seaPorts\nports = [ ...ports ]\nports.sort()"), ""},
		{factory("const none = sharedLists.seaPorts.length === 0"), ""},
		{factory("{ const sharedLists = { seaPorts: [] }\nsharedLists.seaPorts.push( 1 ) }"), ""},
	})
}

func TestEachSchemaIsToldThatListsAreMissing(t *testing.T) {
	other := listUser.Changed("getTides", "getMoreTides")
	o := linttest.Options(t, checks.All(), map[string]string{listUser.Path: listUser.Text, "providers/tidewatch/more.mjs": other.Text})
	o.Select = []string{"LST", "VAL072"}
	if found := linttest.Findings(t, o); len(found) != 2 || found[0].Path == found[1].Path || found[0].Rule.Code != "LST900" || found[0].Severity != rules.Info {
		t.Errorf("got %v, want a note on each schema", found)
	}
}
