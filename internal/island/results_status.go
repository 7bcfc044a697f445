package island

import (
	"slices"

	"github.com/flowvet/flowvet/internal/grading"
)

// verifyStatus holds the file's own status against the nodes that it lists, which agree with their scores.
func (p *Proof) verifyStatus() {
	var listed []grading.Status
	for _, nodes := range []map[string]grading.Node{p.Schemas, p.Members, p.Skills} {
		for _, node := range nodes {
			listed = append(listed, node.Status)
		}
	}
	for _, node := range []grading.Node{p.About, p.NamespaceAggregate, p.SelectionAggregate} {
		if node.Status != "" {
			listed = append(listed, node.Status)
		}
	}
	if slices.ContainsFunc(p.Blockers, func(b grading.Blocker) bool { return b.Reason == grading.ReasonNoAbout }) {
		listed = append(listed, grading.Blocked)
	}
	given := grading.RollUp(listed)
	// A namespace's rollup does not list its description, About and skills.
	explains := func(unlisted grading.Status) bool { return grading.RollUp(append(listed, unlisted)) == p.Status }
	if given == p.Status || !p.ofSelection && slices.ContainsFunc([]grading.Status{grading.Graded, grading.Blocked, grading.Rejected}, explains) {
		return
	}
	p.fault(aggregateKey, []string{"status"}, "the status is %s, but its nodes give %s", p.Status, given)
}
