package judged

import (
	"github.com/flowvet/flowvet/rules"
	"github.com/flowvet/flowvet/rules/catalog"
)

// Live holds what `test` makes of the calls.
var Live = &rules.Check{Kinds: []catalog.Kind{catalog.Schema}}
