package cli

import (
	"errors"
	"fmt"
	"os"
	"regexp"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/flowvet/flowvet/internal/paths"
)

var variableName = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_]*$`)

var lineBreaks = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// namesKeys reports whether --key or --keys was given.
func (r *runnerFlags) namesKeys() bool { return len(r.keyNames)+len(r.keyFiles) > 0 }

// keys reads the keys that --key and --keys name. It takes them out of flowvet's environment, so that an
// evaluator does not inherit them.
func (r *runnerFlags) keys() (map[string]string, error) {
	if r.values != nil {
		return r.values, nil
	}
	var names []string
	for _, list := range r.keyNames { // split here, as the flag parser's errors would quote a key given by mistake
		names = append(names, strings.Split(list, ",")...)
	}
	for i, name := range names {
		if os.Getenv(name) == "" || !variableName.MatchString(name) {
			return nil, describeBadKey(name, i+1)
		}
	}
	for i, path := range r.keyFiles {
		listed, err := readKeyNames(path)
		if err != nil {
			return nil, fmt.Errorf("--keys number %d: %w", i+1, err)
		}
		names = append(names, listed...)
	}
	values := map[string]string{}
	for _, name := range names {
		if value := os.Getenv(name); value != "" {
			values[name] = value
		}
	}
	for name := range values {
		if err := os.Unsetenv(name); err != nil {
			return nil, err
		}
	}
	r.values = values
	return values, nil
}

// describeBadKey repeats only the name of a variable that exists. Any other text may be the key itself, as after
// `--key $MY_KEY` on a variable that is not exported.
func describeBadKey(name string, position int) error {
	const neverValue = "--key takes the name of an environment variable, and never its value"
	_, isSet := os.LookupEnv(name)
	switch holder := variableHolding(name); {
	case !isSet && holder != "":
		return fmt.Errorf("%s; write --key %s, with no $", neverValue, holder)
	case !variableName.MatchString(name):
		return errors.New(neverValue)
	case isSet:
		return fmt.Errorf("--key %s: that environment variable is empty", name)
	}
	return fmt.Errorf("--key number %d: that environment variable is not set; %s", position, neverValue)
}

// variableHolding gives the name of an environment variable with that value, or "".
func variableHolding(value string) string {
	for _, variable := range os.Environ() {
		if name, held, _ := strings.Cut(variable, "="); held == value && held != "" {
			return name
		}
	}
	return ""
}

// readKeyNames reads a file with one name on each line. Its errors quote no line, as the file may be a .env,
// and no path that is not a file, as that may be a key.
func readKeyNames(path string) ([]string, error) {
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("cannot read that file: %w", paths.Cause(err))
	}
	text, _, err := transform.String(unicode.BOMOverride(transform.Nop), string(content))
	if err != nil {
		return nil, err
	}
	var names []string
	for i, line := range strings.Split(lineBreaks.Replace(text), "\n") {
		name, _, _ := strings.Cut(line, "#")
		name = strings.TrimSpace(name)
		if variableName.MatchString(name) {
			names = append(names, name)
		} else if name != "" {
			return nil, fmt.Errorf("line %d of %s is not the name of an environment variable; list one name on each line, and no values", i+1, path)
		}
	}
	return names, nil
}
