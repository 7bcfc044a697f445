package trace

import (
	"regexp"
	"strings"
	"sync"

	"github.com/flowvet/flowvet/internal/js/flow"
)

// This file holds the variables of a GraphQL request against those that its query declares.

var (
	// A head with a string, a comment or a directive in it is not read.
	queryHead = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^\s*query\s*\w*\s*\(([^()"#@]*)\)\s*\{`)
	})
	requiredVariable = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(\w+)\s*:[\s\w\[\]!]*![\s,]*$`)
	})
)

// checkGraphQL checks an object that is sent as JSON, and gives the flaws of that text.
func (t *tracer) checkGraphQL(body value) (flaws origin) {
	query, variables := body.own("query"), body.own("variables")
	if !query.exact || !variables.isPlainObject() || body.own("operationName").kind != absent {
		return flaws
	}
	head := queryHead().FindStringSubmatch(query.word)
	if head == nil {
		return flaws
	}
	for declaration := range strings.SplitSeq(head[1], "$") {
		if required := requiredVariable().FindStringSubmatch(declaration); required != nil && variables.own(required[1]).kind == absent {
			_, flaws = t.flaw(flow.VariableNotGiven, body.object.find("variables").site, "", required[1])
		}
	}
	return flaws
}
