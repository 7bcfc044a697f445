package grading

import (
	"fmt"
	"testing"
)

func TestEachAreaIsComplete(t *testing.T) {
	for _, area := range Areas() {
		rubric := area.Rubric()
		if rubric.Side == 0 || rubric.Tier == "" || rubric.Unit == 0 {
			t.Errorf("%s lacks its side, tier or unit", area)
		}
		for i, q := range rubric.Questions {
			if want := fmt.Sprintf("Q-%s-%02d", area, i+1); q.ID != want || q.Topic == "" || q.Weight <= 0 {
				t.Errorf("%s: want the id %s, a topic and a weight", q.ID, want)
			}
			if hasWording := q.Ask != "" && q.One != "" && q.Three != "" && q.Five != ""; hasWording == q.Deterministic {
				t.Errorf("%s: a question has wording and anchors if and only if the evaluator answers it", q.ID)
			}
		}
	}
}
