package request

import "github.com/flowvet/flowvet/checks/internal/code"

// keepsURL reports whether the URL that FlowMCP builds is surely sent, at most with more at its end.
// What is wrong inside it then stays wrong, whatever else the hooks do.
func (c *checker) keepsURL(t *tool) bool {
	if t.MaySet(code.URL) && !t.Pre.KeepsURL {
		return false
	}
	// A library may send a request of its own, which the trace does not see.
	hasLibraries := len(c.Code.Imports) > 0 || len(c.Main.Get("requiredLibraries").Elements()) > 0
	return t.Execute == nil || t.Execute.KeepsURL && !hasLibraries
}
