package schemas

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/flowvet/flowvet/internal/grading"
	"github.com/flowvet/flowvet/rules/source"
)

func TestEachAreaPartAsksForItsQuestions(t *testing.T) {
	for _, area := range grading.SelectionAreas() {
		faults := func(answers []grading.Answer) []Fault {
			data, err := grading.EncodeJSON(grading.NewOutput(area, "0123abcd", 1, grading.Persona{Base: "ai-engineer", Lens: "x"}, answers, nil, time.Now()))
			if err != nil {
				t.Fatal(err)
			}
			return Validate("area-output-"+string(area), source.Parse(source.JSON, string(data)).Document)
		}
		var all []grading.Answer
		for _, question := range area.Questions() {
			all = append(all, grading.Answer{QuestionID: question.ID, Score: grading.Pass, Reasoning: "r"})
		}
		if got := faults(all); got != nil {
			t.Errorf("%s, complete: %+v", area, got)
		}
		if faults(append(slices.Clone(all), all[0])) == nil {
			t.Errorf("%s: a repeated answer passes", area)
		}
		for i, left := range all {
			if got := faults(slices.Delete(slices.Clone(all), i, i+1)); len(got) != 1 || !strings.Contains(got[0].Message, left.QuestionID) {
				t.Errorf("without %s: %+v", left.QuestionID, got)
			}
		}
	}
}

func TestTheSchemasNameEveryArea(t *testing.T) {
	var named []grading.Area
	for _, name := range source.Parse(source.JSON, string(Text("grading-terms"))).Document.Get("$defs", "area", "enum").Elements() {
		named = append(named, grading.Area(name.Text()))
	}
	if !slices.Equal(named, grading.Areas()) {
		t.Errorf("the schema names %v, and the Areas are %v", named, grading.Areas())
	}
}
