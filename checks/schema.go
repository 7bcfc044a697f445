package checks

import "github.com/flowvet/flowvet/rules"

func schemaChecks() []*rules.Check { return nil }
