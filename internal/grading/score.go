package grading

import (
	"errors"
	"fmt"
	"math"
	"strconv"

	"github.com/go-json-experiment/json"
)

// Score is a number from 1 to 5, or a word. Scores compare with ==.
type Score struct {
	Number float64
	Word   string // when set, Number is unused
}

// The four scores that are words.
var (
	Pass          = Score{Word: "pass"}
	Fail          = Score{Word: "fail"}
	Stale         = Score{Word: "stale"}
	NotApplicable = Score{Word: "n/a"}
)

// Points is what the score adds to a mean. Stale, n/a and unknown words do not count.
func (s Score) Points() (points float64, counts bool) {
	switch s {
	case Pass:
		return 5, true
	case Fail:
		return 1, true
	default:
		return s.Number, s.Word == "" && s.Number != 0
	}
}

// IsLow reports whether the score counts, and would by itself not make a node stable.
func (s Score) IsLow() bool {
	points, counts := s.Points()
	return counts && band(points).Status() != Stable
}

func (s Score) String() string {
	if s.Word != "" {
		return s.Word
	}
	return strconv.FormatFloat(s.Number, 'f', -1, 64)
}

// MarshalJSON writes a number or a string.
func (s Score) MarshalJSON() ([]byte, error) {
	if s.Word != "" {
		return json.Marshal(s.Word)
	}
	return json.Marshal(s.Number)
}

// UnmarshalJSON reads a number or a string. Whether it is in range is for the JSON Schemas to say.
func (s *Score) UnmarshalJSON(data []byte) error {
	*s = Score{}
	if json.Unmarshal(data, &s.Number) != nil && json.Unmarshal(data, &s.Word) != nil {
		return fmt.Errorf("a score is a number or a word, not %.40s", data)
	}
	return nil
}

// Weighted is a score with its weight in the mean.
type Weighted struct {
	Score  Score
	Weight float64
}

// Result is what a set of scores comes to. With nothing to score, it is the zero value.
type Result struct {
	Grade Grade   // after the tier's trim and the cap
	Raw   Grade   // before them
	Score float64 // the weighted mean
}

// Aggregate takes the weighted mean of scores, and grades it no higher than the tier and the cap ("" for none) allow.
func Aggregate(scores []Weighted, tier Tier, limit Grade) (Result, error) {
	mean, err := weightedMean(scores)
	return resultOf(withoutNoise(mean), tier, limit), err
}

func resultOf(mean float64, tier Tier, limit Grade) Result {
	if mean == 0 {
		return Result{}
	}
	raw := band(mean)
	return Result{Grade: raw.AtMost(tier.MaxGrade()).AtMost(limit), Raw: raw, Score: mean}
}

// weightedMean is 0 if nothing is scored.
func weightedMean(scores []Weighted) (float64, error) {
	var sum, weights float64
	for _, s := range scores {
		points, counts := s.Score.Points()
		if !counts {
			continue
		}
		if s.Weight <= 0 {
			return 0, fmt.Errorf("weight %v is not above 0", s.Weight)
		}
		// The conversion forbids a fused multiply-add, which would move a mean across a band's edge on some CPUs.
		sum += float64(points * s.Weight)
		weights += s.Weight
	}
	if weights == 0 {
		return 0, nil
	}
	mean := sum / weights
	if math.IsNaN(mean) || math.IsInf(mean, 0) {
		return 0, errors.New("the scores and weights are too large to add up")
	}
	return mean, nil
}

// noise is far above the error of a mean in floating point, and far below a true difference between two means.
const noise = 1e-12

// withoutNoise gives 3.5 for 3.4999999999999996, and leaves a mean such as 13/3 as it is.
func withoutNoise(mean float64) float64 {
	const perUnit = 1e6
	if rounded := math.Round(mean*perUnit) / perUnit; math.Abs(rounded-mean) < noise {
		return rounded
	}
	return mean
}

// IsHigherMean reports whether a mean is above another by more than the error of floating point.
func IsHigherMean(mean, other float64) bool { return mean > other+noise }

// FormatMean gives two decimals, and never rounds a mean up into the next band.
func FormatMean(mean float64) string {
	if band(math.Round(mean*100)/100) != band(mean) {
		mean -= 0.005
	}
	return strconv.FormatFloat(mean, 'f', 2, 64)
}

// LowestMeanOfA is where the band of A starts.
const LowestMeanOfA = 4.5

func band(mean float64) Grade {
	switch {
	case mean >= LowestMeanOfA:
		return A
	case mean >= 3.5:
		return B
	case mean >= 2.5:
		return C
	case mean >= 1.5:
		return D
	default:
		return F
	}
}
