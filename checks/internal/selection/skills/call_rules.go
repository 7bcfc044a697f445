package skills

import (
	"github.com/flowvet/flowvet/checks/internal/sample"
	"github.com/flowvet/flowvet/rules"
)

func callsTides(text string) rules.Example {
	schema := sample.Schema.Changed("'string()'", "'enum(cuxhaven,helgoland,delfzijl)'")
	return skill.Beside(schema).Edit(contentLine, "content: '"+text+"'")
}

var refusedArgument = &rules.Rule{
	Code: "SKL904", Name: "refused-argument-value", Severity: rules.Warning, Spec: chapter, UnsafeFixable: true,
	Summary: "A step of a skill gives a tool's parameter a quoted value that its `z` refuses.",
	Help:    "Write a value that the parameter accepts.",
	Why: "An agent that follows the step gets a validation error. A step is a paragraph, a list's item with what is nested in it, or a section such as \"Step 2\". " +
		"Only English that plainly passes a value is read, as after \"with\", \"pass\" or \"set\". A pattern such as \"YYYY-MM-DD\" is not a value.",
	Bad:  callsTides(`Call {{tool:getTides}} with port "«Hamburg»".`),
	Good: callsTides(`Call {{tool:getTides}} with port "cuxhaven".`),
}

var unknownArgument = &rules.Rule{
	Code: "SKL905", Name: "unknown-argument", Severity: rules.Warning, Spec: chapter, UnsafeFixable: true,
	Summary: "A step of a skill passes a name that the tool does not take.",
	Help:    "Write the parameter's key as the schema has it.",
	Why: "An agent that follows the step makes a call that fails, or that lacks the argument. Steps are read as for SKL904. The name must be plainly an identifier: " +
		"in snake_case or camelCase, or written as code. It is not reported if it is an input of the skill, a field that this tool or an earlier one returns, " +
		"a parameter of another tool in the step, or a term in the tool's own declaration.",
	Bad:  callsTides("Call {{tool:getTides}} with «port_name» set to {{input:port}}."),
	Good: callsTides("Call {{tool:getTides}} with port set to {{input:port}}."),
}
