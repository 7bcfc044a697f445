package checks

import "github.com/flowvet/flowvet/rules"

func reviewChecks() []*rules.Check { return nil }
