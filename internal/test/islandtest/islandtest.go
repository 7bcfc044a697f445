// Package islandtest makes up another tool's provider gradings, so that tests and the example have
// stable members without a runner or an evaluator.
package islandtest

import (
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/flowvet/flowvet/internal/atomicfile"
	"github.com/flowvet/flowvet/internal/grading"
	"github.com/flowvet/flowvet/internal/island"
	"github.com/flowvet/flowvet/rules/catalog"
)

const invented = "Invented example data. Nobody graded this schema."

// Entry is a provider-side entry in the annex's shape. The outcome is B, C, D, F, "veto" or "partial".
func Entry(area grading.Area, memberID, hash, outcome string, at time.Time) ([]byte, error) {
	grader := grading.Grader{Kind: "script", Name: "invented-example-data", Version: "1"}
	score, known := map[string]float64{"B": 4, "C": 3, "D": 2, "F": 1, "veto": 1, "partial": 4}[outcome]
	if !known {
		return nil, fmt.Errorf("unknown outcome %q", outcome)
	}
	entry := grading.Entry{
		SchemaID: memberID, Area: area, Version: "flowmcp/4.0.0", SchemaHash: hash, Mode: grading.ModeFull,
		Tier: grading.Autonomous, Harness: grading.Harness, ScoringSystem: "scoringSystem/1.0.0", GradingSystem: "gradingSystem/1.0.0",
		MaxAttainableGrade: grading.B,
		Gradings: []grading.Grading{{
			Answer: grading.Answer{QuestionID: "Q-" + string(area) + "-01", Score: grading.Score{Number: score}, Reasoning: invented},
			Weight: 1, Determinism: grading.Deterministic, Grader: grader,
		}},
	}
	entry.SetTime(at)
	switch outcome {
	case "veto":
		entry.Veto = map[string]any{"triggeredBy": "malicious-module", "graderIdentity": grader, "evidence": invented, "timestamp": entry.Gradings[0].Timestamp}
	case "partial":
		entry.Mode = grading.ModePartial
	}
	result, err := entry.Compute()
	if err != nil {
		return nil, err
	}
	entry.AggregateGrade = result.Grade
	return entry.Encode()
}

// Grade stores an entry for a member's newest snapshot, after those that it has.
func Grade(root, memberID, outcome string, at time.Time) error {
	r := catalog.NewResolver(nil)
	member := island.View{Resolver: r, Root: root}.Member(memberID)
	if member.Path == "" {
		return fmt.Errorf("%s has no snapshot in %s", memberID, root)
	}
	dir := filepath.Join(member.Dir, "_gradings")
	for _, file := range r.List(dir) {
		name, _ := catalog.ParseEntryName(file.Name)
		if last, err := time.Parse(catalog.StampLayout, name.Stamp); err == nil && !last.Before(at.Truncate(time.Second)) {
			at = last.Add(time.Second)
		}
	}
	data, err := Entry(grading.ToolsAggregateSchema, memberID, string(member.SchemaHash), outcome, at)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	name := catalog.EntryName{Area: string(grading.ToolsAggregateSchema), Stamp: grading.Stamp(at)}
	return atomicfile.Create(filepath.Join(dir, name.String()), data)
}
