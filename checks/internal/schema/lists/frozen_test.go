package lists_test

import (
	"testing"

	"github.com/flowvet/flowvet/checks/internal/schema/lists"
	"github.com/flowvet/flowvet/rules"
	"github.com/flowvet/flowvet/rules/rulestest"
)

func TestAListIsFollowedToWhereItIsChanged(t *testing.T) {
	for _, body := range []string{
		`const { seaPorts } = sharedLists; seaPorts.«sort»()`,
		`const last = ( list ) => list.«pop»(); last( sharedLists.seaPorts )`,
		`«sharedLists».seaPorts.sort()`,
		`const name = 'seaPorts'; «sharedLists»[ name ].sort()`,
		`for( const i of [ 0 ] ) { «sharedLists».seaPorts[ i ].rank *= 2 }`,
		`const first = sharedLists.seaPorts[ 0 ]; delete «first».slug; Object.assign( «first», { a: 1 } )`,
		`const first = { ...sharedLists.seaPorts[ 0 ] }; first.slug = 'x'; const seen = {}; seen[ sharedLists.seaPorts[ 0 ].slug ] = 1`,
		`const ports = sharedLists.seaPorts.filter( Boolean ); ports.sort(); sharedLists.seaPorts.map( String ).sort()`,
		`const { seaPorts } = sharedLists; [ ...seaPorts ].sort(); seaPorts.slice().sort()`,
		`let { seaPorts } = sharedLists; seaPorts = seaPorts.filter( Boolean ); seaPorts.sort()`,
		`let { seaPorts } = sharedLists; if( Object.isFrozen( seaPorts ) ) { seaPorts = [ ...seaPorts ] } seaPorts.sort()`,
		`const sorted = ( list ) => Object.isFrozen( list ) ? list.toSorted() : list.sort(); sorted( sharedLists.seaPorts )`,
		`const { seaPorts } = sharedLists; try { seaPorts.sort() } catch {}`,
	} {
		rulestest.Expect(t, []*rules.Check{lists.Changes}, "SEC102", rules.Example{
			Path: "providers/tidewatch/tides.mjs",
			Text: "export const main = { sharedLists: [ { ref: 'seaPorts', version: '1.0.0' } ], tools: { getTides: {} } }\n" +
				"export const handlers = ( { sharedLists } ) => ( { getTides: { postRequest: () => { " + body + "; return {} } } } )",
		})
	}
}
