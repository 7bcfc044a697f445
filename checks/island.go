package checks

import "github.com/flowvet/flowvet/rules"

func islandChecks() []*rules.Check { return nil }
