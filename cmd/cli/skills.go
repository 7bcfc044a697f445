package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/flowvet/flowvet/cmd/internal/grade/prompt"
	"github.com/flowvet/flowvet/internal/atomicfile"
	"github.com/flowvet/flowvet/internal/lint/report"
)

func (a *app) skillsCommand() *cobra.Command {
	var force bool
	cmd := &cobra.Command{
		Use:   "skills DIR",
		Short: "Write Claude Code skills that grade and improve a catalog",
		Long: `Write start-grade, evaluate and apply-improvement for each of the eleven Areas, and eligibility-evaluate,
as DIR/<name>/SKILL.md. They grade and improve selections and providers through grade --emit and --consume.`,
		Example: "  flowvet skills .claude/skills",
		Args:    one("folder, such as .claude/skills"),
		RunE:    func(_ *cobra.Command, args []string) error { return a.writeSkills(a.absolute(args[0]), force) },
	}
	cmd.Flags().BoolVar(&force, "force", false, "replace skills that differ from what would be written")
	return cmd
}

// writeSkills writes all or nothing, since the skills of a triad name each other.
func (a *app) writeSkills(dir string, force bool) error {
	skills, err := prompt.Triads()
	if err != nil {
		return err
	}
	pathOf := func(skill prompt.SkillFile) string { return filepath.Join(dir, skill.Name, "SKILL.md") }
	var due []prompt.SkillFile
	for _, skill := range skills {
		text, err := os.ReadFile(pathOf(skill))
		switch {
		case err == nil && string(text) == skill.Text:
			continue
		case err == nil && !force:
			return fmt.Errorf("%s differs from what would be written, so nothing was written; --force replaces it", pathOf(skill))
		case err != nil && !errors.Is(err, fs.ErrNotExist):
			return err
		}
		due = append(due, skill)
	}
	for _, skill := range due {
		if err := os.MkdirAll(filepath.Dir(pathOf(skill)), 0o777); err != nil {
			return err
		}
		if err := atomicfile.Replace(pathOf(skill), []byte(skill.Text)); err != nil {
			return err
		}
	}
	fmt.Fprintf(a.stdout, "Wrote %s to %s; %d were up to date.\n", report.Count(len(due), "skill"), a.shown(dir), len(skills)-len(due))
	return nil
}
