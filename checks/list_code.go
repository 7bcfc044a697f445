package checks

import (
	"github.com/flowvet/flowvet/checks/internal/schema/handlers"
	"github.com/flowvet/flowvet/checks/internal/schema/security"
	"github.com/flowvet/flowvet/rules"
)

// codeChecks read a module's code.
var codeChecks = []*rules.Check{
	handlers.Check, handlers.Faults, security.Check, security.Data, security.Secrets, security.Sockets, security.Scanner,
}
