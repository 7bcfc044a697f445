package security

import (
	"github.com/flowvet/flowvet/checks/internal/expect"
	"github.com/flowvet/flowvet/checks/internal/sample"
	"github.com/flowvet/flowvet/internal/spec"
	"github.com/flowvet/flowvet/rules"
	"github.com/flowvet/flowvet/rules/source"
)

// Sockets reports the ways to the network, other than fetch, that the specification forbids.
var Sockets = expect.Check("sockets", "finds WebSocket and XMLHttpRequest", runSockets, []*rules.Rule{ownConnection})

var ownConnection = &rules.Rule{
	Code: "SEC920", Name: "handler-opens-connection", Severity: rules.Warning, Spec: spec.Schemas + "01-schema-format.md",
	Summary: "A handler uses the global `WebSocket` or `XMLHttpRequest`.",
	Help:    "Let FlowMCP send the request, from the tool's path and parameters.",
	Why:     "The specification forbids both, as the schema then no longer tells where data goes. FlowMCP's scanner does not look for them.",
	Bad:     sample.InHook("const socket = new «WebSocket»( 'wss://live.tidewatch.example' )"),
	Good:    sample.InHook("const address = response.WebSocket"),
}

func runSockets(c *expect.Checker) {
	for i := range c.Code.Names {
		name := &c.Code.Names[i]
		isSocket := name.Role == source.Free && (name.Text == "WebSocket" || name.Text == "XMLHttpRequest")
		if isSocket && !isHarmless(c, name) {
			c.Reportf(ownConnection, name.Span, "the module uses the global %s, so its root and path do not tell where requests go", name.Text)
		}
	}
}
