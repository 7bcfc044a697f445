package workbench

import (
	"fmt"
	"slices"
	"strings"

	"github.com/flowvet/flowvet/internal/grading"
	"github.com/flowvet/flowvet/internal/island"
)

// exportedNamespace gives the namespace's grade if it has one, and else says how each schema stands.
func exportedNamespace(n *island.Namespace) string {
	var nodes []namedNode
	for _, m := range n.Schemas {
		nodes = append(nodes, namedNode{m.Unit().Schema, m.Node})
	}
	if !n.Grade().IsLetter() {
		slices.SortStableFunc(nodes, func(a, b namedNode) int { return strings.Compare(string(b.Status), string(a.Status)) }) // stable comes first
		return strings.Join(groupByState(append(nodes, namedNode{"the namespace", n.Aggregate.Node})), "; ")
	}
	return rollupState(n.Status(), string(n.Grade()), nodes)
}

func exportedSelection(s *island.Selection, isStale bool) string {
	var nodes []namedNode
	for _, m := range s.Members {
		nodes = append(nodes, namedNode{m.ID, m.Node})
	}
	nodes = append(nodes, namedNode{grading.PartName(""), s.Rollup.About})
	for _, skill := range s.Rollup.Skills {
		nodes = append(nodes, namedNode{grading.PartName(skill.ID), skill.Node})
	}
	grade := string(s.Rollup.Grade)
	if isStale {
		grade += " but stale"
	}
	return rollupState(s.Rollup.Status, grade, nodes)
}

type namedNode struct {
	name string
	grading.Node
}

// rollupState follows a letter with the nodes that are not stable.
func rollupState(status grading.RollupStatus, grade string, nodes []namedNode) string {
	unstable := slices.DeleteFunc(nodes, func(node namedNode) bool { return node.Status == grading.Stable })
	return strings.Join(slices.Insert(groupByState(unstable), 0, fmt.Sprintf("%s, grade %s", status, grade)), "; ")
}

// groupByState gives a phrase for each state, such as "stable B (currents, tides)", in the order of their first nodes.
func groupByState(nodes []namedNode) (phrases []string) {
	var states []string
	names := map[string][]string{}
	for _, node := range nodes {
		state := string(node.Status)
		switch {
		case node.Status.HasGrade():
			state += " " + string(node.Grade)
		case node.Reason == grading.ReasonChanged:
			state = "changed since graded"
		case node.Status == grading.Pending:
			state = "not graded"
		}
		if names[state] == nil {
			states = append(states, state)
		}
		names[state] = append(names[state], node.name)
	}
	for _, state := range states {
		phrases = append(phrases, fmt.Sprintf("%s (%s)", state, strings.Join(names[state], ", ")))
	}
	return phrases
}
