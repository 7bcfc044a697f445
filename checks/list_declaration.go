package checks

import (
	"github.com/flowvet/flowvet/checks/internal/schema/manifest"
	"github.com/flowvet/flowvet/checks/internal/schema/outputs"
	"github.com/flowvet/flowvet/checks/internal/schema/parameters"
	"github.com/flowvet/flowvet/checks/internal/schema/request"
	"github.com/flowvet/flowvet/checks/internal/schema/testcases"
	"github.com/flowvet/flowvet/checks/internal/schema/tools"
	"github.com/flowvet/flowvet/rules"
)

// declarationChecks read what a schema declares.
var declarationChecks = []*rules.Check{
	manifest.Check, manifest.Conventions, tools.Check, tools.Names, parameters.Check, request.Check, outputs.Check,
	testcases.Check, testcases.Coverage,
}
