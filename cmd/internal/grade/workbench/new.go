package workbench

import (
	_ "embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/flowvet/flowvet/internal/atomicfile"
	"github.com/flowvet/flowvet/internal/grading"
	"github.com/flowvet/flowvet/internal/island"
	"github.com/flowvet/flowvet/internal/selection"
	"github.com/flowvet/flowvet/internal/suggest"
	"github.com/flowvet/flowvet/rules/catalog"
)

var (
	//go:embed scaffold/definition.json.txt
	definitionScaffold string
	//go:embed scaffold/about.md
	aboutScaffold string
	//go:embed scaffold/overview.mjs.txt
	overviewScaffold string
	//go:embed scaffold/topic.mjs.txt
	topicScaffold string
	//go:embed scaffold/workflow.mjs.txt
	workflowScaffold string
)

// Scaffold describes a selection to create.
type Scaffold struct {
	ID      string
	Persona string // BASE--LENS
	Members []string
	// The names of the L2 and the L3 skill.
	Topic, Workflow string
}

// overviewSkill is the name of the L1 skill.
const overviewSkill = "overview"

func (s Scaffold) checkSkillNames() error {
	for _, name := range []string{s.Topic, s.Workflow} {
		if !isSlug(name) || !namespacePattern.MatchString(name) {
			return fmt.Errorf("%q cannot be a skill's name: expected lower-case letters, digits and hyphens, starting with a letter", name)
		}
	}
	if s.Topic == s.Workflow || s.Topic == overviewSkill || s.Workflow == overviewSkill {
		return fmt.Errorf("the skills would be named %s, %s and %s; expected three different names", overviewSkill, s.Topic, s.Workflow)
	}
	return nil
}

func skillFile(name string) string { return filepath.Join("skills", name, name+".mjs") }

// Created is a new selection.
type Created struct {
	Dir         string
	Files       []string
	Placeholder string // the member that was put in because none was given, or ""
}

// New scaffolds a selection in the catalog. It passes check without an error, and overwrites nothing.
func (w Workspace) New(s Scaffold) (*Created, error) {
	r := catalog.NewResolver(nil)
	if !isSlug(s.ID) {
		return nil, fmt.Errorf("%q cannot be a selection id: expected lower-case letters, digits and hyphens", s.ID)
	}
	if err := s.checkSkillNames(); err != nil {
		return nil, err
	}
	persona, err := grading.ParsePersona(s.Persona)
	if err != nil {
		return nil, fmt.Errorf("--persona: %w", err)
	}
	if err := checkSeparate(r, w.Island, w.Catalog); err != nil {
		return nil, err
	}
	created := &Created{Dir: island.SelectionDir(w.Catalog, s.ID)}
	if len(s.Members) == 0 {
		created.Placeholder = firstMember(r, w.Catalog)
		s.Members = []string{created.Placeholder}
	}
	members, err := memberLines(r, w.Catalog, s.Members)
	if err != nil {
		return nil, err
	}
	title := strings.ToUpper(s.ID[:1]) + strings.ReplaceAll(s.ID[1:], "-", " ")
	fill := strings.NewReplacer("{{id}}", s.ID, "{{title}}", title, "{{base}}", persona.Base, "{{lens}}", persona.Lens,
		"{{members}}", members, "{{topic}}", s.Topic, "{{workflow}}", s.Workflow)
	if taken, _ := os.ReadDir(created.Dir); len(taken) > 0 {
		return nil, fmt.Errorf("%s already exists, and was not changed", created.Dir)
	}
	for _, file := range [][2]string{
		{definitionFile, definitionScaffold}, {selection.AboutFile(s.ID), aboutScaffold},
		{skillFile(overviewSkill), overviewScaffold}, {skillFile(s.Topic), topicScaffold}, {skillFile(s.Workflow), workflowScaffold},
	} {
		name := filepath.Join(island.SelectionDir("", s.ID), file[0])
		if err := createIn(w.Catalog, name, fill.Replace(file[1])); err != nil {
			return nil, fmt.Errorf("cannot create the selection: %w", err)
		}
		created.Files = append(created.Files, filepath.Join(w.Catalog, name))
	}
	return created, nil
}

func isSlug(s string) bool {
	return s != "" && s[0] != '-' && strings.Trim(s, "abcdefghijklmnopqrstuvwxyz0123456789-") == "" && island.CheckName("", s) == nil
}

// firstMember gives an id that resolves, since a definition without a member is malformed.
func firstMember(r *catalog.Resolver, root string) string {
	if r.HasProviders(root) {
		for _, namespace := range r.Namespaces(root) {
			for _, member := range r.Members(root, namespace) {
				if _, _, ok := catalog.SplitMemberID(member.ID); ok {
					return member.ID
				}
			}
		}
	}
	return "namespace.schema"
}

func memberLines(r *catalog.Resolver, root string, ids []string) (string, error) {
	var lines []string
	listed := map[string]bool{}
	for _, id := range ids {
		namespace, _, wellFormed := catalog.SplitMemberID(id)
		quoted, err := jsontext.AppendQuote(nil, id)
		if !wellFormed || err != nil {
			return "", fmt.Errorf("the member %q is not <namespace>.<schema>", id)
		}
		if _, ok := island.Resolve(r, root, id); !ok && r.HasProviders(root) && len(r.Namespaces(root)) > 0 {
			return "", fmt.Errorf("the member %q is not in the catalog %s%s", id, root, memberHint(r, root, namespace, id))
		}
		if !listed[id] {
			listed[id] = true
			lines = append(lines, `        { "schemaId": `+string(quoted)+` }`)
		}
	}
	return strings.Join(lines, ",\n"), nil
}

func memberHint(r *catalog.Resolver, root, namespace, id string) string {
	if len(r.Members(root, namespace)) == 0 {
		if nearest, ok := suggest.Nearest(namespace, r.Namespaces(root)); ok {
			namespace = nearest
		}
	}
	var ids []string
	for _, member := range r.Members(root, namespace) {
		ids = append(ids, member.ID)
	}
	return suggest.Hint(id, ids)
}

// createIn makes a new file, and lets no link lead it out of the root.
func createIn(root, name, text string) error {
	tree, err := os.OpenRoot(root)
	if err != nil {
		return err
	}
	if err := errors.Join(tree.MkdirAll(filepath.Dir(name), fs.ModePerm), tree.Close()); err != nil {
		return err
	}
	return atomicfile.Create(filepath.Join(root, name), []byte(text))
}
