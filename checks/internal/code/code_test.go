package code

import (
	"fmt"
	"testing"

	"github.com/flowvet/flowvet/checks/view"
	"github.com/flowvet/flowvet/internal/js/flow"
	"github.com/flowvet/flowvet/internal/js/trace"
	"github.com/flowvet/flowvet/rules/source"
)

const kiln = `export const main = { root: 'https://kiln.example', tools: { list: { method: 'POST', path: '/firings', parameters: [
    { position: { key: 'glaze', value: '{{USER_PARAM}}', location: 'query' } }
] } } }
`

func TestWhatHooksDoWithTheRequest(t *testing.T) {
	for hooks, want := range map[string]string{
		`preRequest: ( { struct, payload } ) => ( { struct, payload } )`:                            "",
		`preRequest: ( { struct, payload } ) => { struct.url += payload.glaze; return { struct } }`: "reads sets-url",
		`preRequest: ( { struct } ) => ( { struct: { ...struct, url: 'https://other.example' } } )`: "sets-url discards-url",
		`preRequest: ( { struct } ) => { struct.body.page = 1; return {} }`:                         "sets-body",
		`preRequest: ( all ) => Reflect.sign( all )`:                                                "reads sets-url sets-body",
		`preRequest: Reflect.sign`: "reads sets-url sets-body",
		`executeRequest: ( { payload } ) => ( { response: fetch( payload.url ) } )`:                                         "",
		`executeRequest: ( { payload: { userParams } } ) => ( { response: { ...userParams } } )`:                            "reads discards-url",
		`executeRequest: ( { payload } ) => ( { response: [ payload.glaze ] } )`:                                            "misreads discards-url",
		`postRequest: ( { response, payload } ) => ( { response: response.filter( ( f ) => f.glaze === payload.glaze ) } )`: "reads",
	} {
		file := source.Parse(source.Module, kiln+"export const handlers = () => ( { list: { "+hooks+" } } )")
		h := HooksOf(trace.Module(file), &view.Read(file).Tools[0])
		var got []string
		for i, is := range []bool{h.MayRead("glaze"), h.Misreads("glaze"), h.MaySet(flow.URL), h.MaySet(flow.Body), h.Discards(flow.URL)} {
			if is {
				got = append(got, []string{"reads", "misreads", "sets-url", "sets-body", "discards-url"}[i])
			}
		}
		if fmt.Sprint(got) != "["+want+"]" {
			t.Errorf("%s: got %v, want [%s]", hooks, got, want)
		}
	}
}
