package trace

import (
	"github.com/grafana/sobek/ast"

	"github.com/flowvet/flowvet/internal/js/flow"
)

// readAbsent gives the undefined of something that the module's own code has not passed on or put there.
// That is usual, so it becomes a fact only where it throws or is sent.
func (t *tracer) readAbsent(k key, owner string) value {
	if k.site == nil {
		return value{kind: undefined}
	}
	return value{kind: undefined, missing: t.missingSlab.New(missingRead{kind: flow.Absent, site: k.site, owner: owner, name: k.name, by: t.hookName})}
}

// readAbsentField is readAbsent for a field of a known object.
func (t *tracer) readAbsentField(r *record, k key) value {
	v := t.readAbsent(k, "")
	if v.missing != nil {
		v.missing.in = r
	}
	return v
}

// noResult gives the undefined of a function that ends without a value.
func (t *tracer) noResult(end ast.Node) value {
	if t.frame.tail {
		return value{kind: undefined}
	}
	return t.readAbsent(key{site: end}, flow.Result)
}

// isGivenWrongly tells a read of what FlowMCP does not give from one of what the module's own code lacks.
func (m *missingRead) isGivenWrongly() bool { return m.kind != flow.Absent }

// matters reports whether a use is worth a fact.
func (u *use) matters() bool {
	return u.isGivenWrongly() || len(u.Throws) > 0 || u.Sent || u.name == flow.Response
}
