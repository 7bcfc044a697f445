// Package prompt writes what flowvet asks an evaluator: the prompt of each Area, the eligibility review,
// and the Claude Code skills that are made from the same templates.
package prompt

import (
	"crypto/sha256"
	"embed"
	"encoding/json"
	"fmt"
	"strings"
	"sync"
	"text/template"

	"github.com/flowvet/flowvet/internal/grading"
	"github.com/flowvet/flowvet/internal/secret"
)

//go:embed templates/*.tmpl
var templateFiles embed.FS

var templates = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("").Option("missingkey=error").Funcs(fenceFuncs("")).ParseFS(templateFiles, "templates/*.tmpl"))
})

// render fills a template twice. The tag on the delimiters is a hash of the first result, which holds all
// the data, so no data can contain it. Unlike a random tag, it gives the same prompt for the same input.
func render(name string, input any) (string, error) {
	untagged, err := execute(name, input, "")
	if err != nil {
		return "", err
	}
	sum := sha256.Sum256([]byte(untagged))
	return execute(name, input, fmt.Sprintf("%x", sum[:12]))
}

// digest identifies a filled template, whatever the line endings of its data.
func digest(name string, input any) (string, error) {
	untagged, err := execute(name, input, "")
	return grading.FileDigest(untagged), err
}

func execute(name string, input any, tag string) (string, error) {
	set, err := templates().Clone()
	if err != nil {
		return "", err
	}
	var text strings.Builder
	if err := set.Funcs(fenceFuncs(tag)).ExecuteTemplate(&text, name, input); err != nil {
		return "", fmt.Errorf("write the prompt: %w", err)
	}
	return secret.Mask(text.String()), nil // an evaluator is often another company's service
}

// fenceFuncs are the only way for a catalog's text into a prompt.
func fenceFuncs(tag string) template.FuncMap {
	data := func(label, text string) string {
		text = strings.TrimRight(strings.ToValidUTF8(text, "\uFFFD"), "\r\n")
		return fmt.Sprintf("<data-%s name=%q>\n%s\n</data-%s>", tag, label, text, tag)
	}
	jsonData := func(indent string) func(string, any) (string, error) {
		return func(label string, value any) (string, error) {
			var text strings.Builder
			encoder := json.NewEncoder(&text)
			encoder.SetEscapeHTML(false)
			encoder.SetIndent("", indent)
			err := encoder.Encode(value)
			return data(label, text.String()), err
		}
	}
	return template.FuncMap{"tag": func() string { return "data-" + tag }, "data": data, "jsonData": jsonData(" "), "jsonLine": jsonData("")}
}
