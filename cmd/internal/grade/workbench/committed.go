package workbench

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/flowvet/flowvet/internal/grading"
	"github.com/flowvet/flowvet/internal/island"
	"github.com/flowvet/flowvet/rules/catalog"
)

// ExportedGrade is what a selection's or a namespace's grade.json says, and what that is worth today.
type ExportedGrade struct {
	Status      grading.RollupStatus `json:"status"`
	Grade       grading.Grade        `json:"grade"`
	GeneratedAt string               `json:"generatedAt"`
	State       island.ProofState    `json:"state,omitzero"` // of its grade; absent if it has no result for the whole
	Why         string               `json:"why,omitzero"`
}

// exportedGrade is nil if there is no grade.json. An invalid one has no grade.
func exportedGrade(c *island.Committed) *ExportedGrade {
	if c == nil {
		return nil
	}
	whole := c.Whole()
	e := &ExportedGrade{c.Proof.Status, cmp.Or(c.Proof.Grade, grading.GradeNone), c.Proof.GeneratedAt, whole.State, whole.Why}
	if e.State == island.Invalid {
		e.Status, e.Grade = grading.RollupPending, grading.GradeNone
	} else if c.Proof.Results == nil {
		e.State = island.Unverified
	}
	return e
}

func (e *ExportedGrade) String() string {
	said := fmt.Sprintf("%s, grade %s, at %s", e.Status, e.Grade, e.GeneratedAt)
	switch e.State {
	case "":
		return said
	case island.Invalid:
		return "invalid, so it has no grade"
	case island.Stale:
		return said + ", stale as " + e.Why
	}
	return said + ", " + string(e.State)
}

// Beside adds to today's state a committed grade that does not count. The receiver may be nil.
func (e *ExportedGrade) Beside(today string) string {
	switch {
	case e == nil, e.State == "", e.State == island.Current:
		return today
	case e.Grade.IsLetter():
		return fmt.Sprintf("%s, and the committed %s is %s", today, e.Grade, e.State)
	}
	return fmt.Sprintf("%s, and grade.json is %s", today, e.State)
}

// committedNamespace is nil if there is no catalog, or no grade.json.
func (w Workspace) committedNamespace(r *catalog.Resolver, name string) *island.Committed {
	if w.Catalog == "" {
		return nil
	}
	return island.CommittedNamespace(r, w.Catalog, name)
}

// faultsOf lists what makes a grade.json, or a result in it, invalid.
func faultsOf(c *island.Committed, terminal Terminal) (faults []string) {
	if c != nil {
		for _, fault := range c.Faults {
			faults = append(faults, terminal.Path(c.Path)+": "+fault.Message)
		}
	}
	return faults
}

// UncountedResult is a schema's committed result that is unverified or invalid.
type UncountedResult struct {
	grading.Node
	State island.ProofState `json:"state"`
}

func (u *UncountedResult) String() string {
	if u.State == island.Invalid {
		return "its result in grade.json is invalid"
	}
	return strings.TrimSpace(fmt.Sprintf("grade.json says %s %s", u.Status, u.Grade)) + ", unverified"
}

// uncounted looks for such a result of an ungraded schema in its namespace's grade.json, and then in the selection's, which may be nil.
func (w Workspace) uncounted(r *catalog.Resolver, m island.MemberState, ofSelection *island.Proof) *UncountedResult {
	if _, found := island.Resolve(r, w.Catalog, m.ID); !found || m.Status != grading.Pending || m.Reason == grading.ReasonChanged {
		return nil
	}
	switch committed := island.CommittedSchema(r, w.Catalog, m.ID); committed.State {
	case island.Invalid:
		return &UncountedResult{grading.Node{Status: grading.Pending}, island.Invalid}
	case island.Unverified:
		return &UncountedResult{committed.Node, island.Unverified}
	}
	if node := cmp.Or(ofSelection, &island.Proof{}).Members[m.ID]; cmp.Or(node.Status, grading.Pending) != grading.Pending {
		return &UncountedResult{node, island.Unverified}
	}
	return nil
}
