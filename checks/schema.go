package checks

import (
	"github.com/flowvet/flowvet/checks/internal/handlers"
	"github.com/flowvet/flowvet/checks/internal/lists"
	"github.com/flowvet/flowvet/checks/internal/manifest"
	"github.com/flowvet/flowvet/checks/internal/outputs"
	"github.com/flowvet/flowvet/checks/internal/parameters"
	"github.com/flowvet/flowvet/checks/internal/request"
	"github.com/flowvet/flowvet/checks/internal/resources"
	"github.com/flowvet/flowvet/checks/internal/security"
	"github.com/flowvet/flowvet/checks/internal/skills"
	"github.com/flowvet/flowvet/checks/internal/testcases"
	"github.com/flowvet/flowvet/checks/internal/tools"
	"github.com/flowvet/flowvet/rules"
)

// schemaChecks are those of the schemas specification.
func schemaChecks() []*rules.Check {
	return []*rules.Check{
		manifest.Check, manifest.Conventions, tools.Check, tools.Unique, parameters.Check, request.Check, outputs.Check,
		handlers.Check, security.Check, security.Data, testcases.Check, testcases.Coverage, lists.Check, resources.Check, skills.Check,
	}
}
