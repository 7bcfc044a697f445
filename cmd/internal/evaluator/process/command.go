package process

import (
	"fmt"
	"strings"

	"github.com/mattn/go-shellwords"
)

// SplitCommand splits a command line into words, as no shell will see it. Its errors name the command's
// owner, such as "evaluator". On Windows a backslash is part of a path, and escapes nothing.
func SplitCommand(owner, line string, backslashInPaths bool) ([]string, error) {
	parser := shellwords.NewParser()
	if backslashInPaths {
		// No argument can hold a NUL, so it can stand in for the backslash while the line is split.
		line = strings.ReplaceAll(line, `\`, "\x00")
	}
	words, err := parser.Parse(line)
	switch {
	case err != nil:
		return nil, fmt.Errorf("the %s's command has an unclosed quote or an unquoted bracket", owner)
	case parser.Position >= 0:
		return nil, fmt.Errorf("the %s's command is run without a shell, so it cannot hold an unquoted ; & | < or >: put it in a script", owner)
	case len(words) == 0 || words[0] == "":
		return nil, fmt.Errorf("the %s's command is empty", owner)
	}
	for i, word := range words {
		words[i] = strings.ReplaceAll(word, "\x00", `\`)
	}
	return words, nil
}
