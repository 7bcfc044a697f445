package grading

import (
	"cmp"
	"errors"
	"strings"
)

// Shape is one of the three forms in which entries are found.
type Shape int

const (
	// AnnexShape is the specification's own, and the one that flowvet writes.
	AnnexShape Shape = iota
	// JSShape is what FlowMCP's JavaScript tools write.
	JSShape
	// BareShape is an area output that was stored as it came.
	BareShape
)

// The two values of gradingMode.
const (
	ModeFull    = "full"
	ModePartial = "partial"
)

// The two values of determinism.
const (
	Deterministic    = "deterministic"
	NonDeterministic = "non-deterministic"
)

// Entry is one stored grading. Its fields and their order are those of the file that flowvet writes.
type Entry struct {
	Shape Shape `json:"-"`

	GradingID     string         `json:"gradingId"`
	SchemaID      string         `json:"schemaId"`
	SelectionID   string         `json:"selectionId,omitzero"`
	SkillID       string         `json:"skillId,omitzero"`
	Area          Area           `json:"area"`
	Version       string         `json:"version"`
	SchemaHash    string         `json:"schemaHash"`
	AboutHash     string         `json:"aboutHash,omitzero"`
	Mode          string         `json:"gradingMode"`
	Tier          Tier           `json:"gradingTier"`
	Harness       string         `json:"harness"`
	Persona       Persona        `json:"persona,omitzero"`
	ScoringSystem string         `json:"scoringSystem"`
	GradingSystem string         `json:"gradingSystem"`
	Gradings      []Grading      `json:"gradings"`
	Veto          map[string]any `json:"categoricalVeto"`

	AggregateGrade     Grade `json:"aggregateGrade"`
	MaxAttainableGrade Grade `json:"maxAttainableGrade"`

	// FlowMCP's tools need these three to rebuild the same node.
	Grade           Grade   `json:"grade,omitzero"`
	NormalizedScore float64 `json:"normalizedScore,omitzero"`
	Status          Status  `json:"status,omitzero"`

	// A status record stands in for a grading that could not run.
	Blocked       bool   `json:"blocked,omitzero"`
	BlockedReason string `json:"blockedReason,omitzero"`

	Record *Record `json:"flowvet,omitzero"` // nil in another tool's entry
}

// Grading is one stored answer.
type Grading struct {
	Answer
	Weight      float64           `json:"weight"`
	Determinism string            `json:"determinism"`
	Grader      Grader            `json:"graderIdentity"`
	Model       string            `json:"llmModel,omitzero"`
	Context     *SelectionContext `json:"selectionContext,omitzero"`
	Timestamp   string            `json:"timestamp"`
}

// Grader says who gave an answer.
type Grader struct {
	Kind    string `json:"kind"` // llm, human or script
	Name    string `json:"name"`
	Version string `json:"version"`
}

// SelectionContext is the group for which a judgment was made.
type SelectionContext struct {
	GroupID    string   `json:"groupId"`
	PersonaIDs []string `json:"personaIds"`
}

// storedEntry adds the keys in which the other shapes differ. Its fields hide Entry's of the same JSON name.
type storedEntry struct {
	Entry
	AnyPersona any             `json:"persona"`
	AnyVeto    any             `json:"categoricalVeto"`
	Items      []storedGrading `json:"gradings"`
	Answers    []storedGrading `json:"answers"`
	TopGrader  any             `json:"grader"`
}

type storedGrading struct {
	Grading
	Dimension   string   `json:"dimension"`
	GivenWeight *float64 `json:"weight"`
}

// ParseEntry reads an entry of any shape. It asks only that values have the right types; `check` asks the rest.
func ParseEntry(data []byte) (*Entry, error) {
	var stored *storedEntry
	if err := DecodeJSON(data, &stored); err != nil {
		return nil, DescribeDecodeError(err)
	}
	if stored == nil {
		return nil, errors.New("not a JSON object")
	}
	entry := stored.Entry
	items := stored.Items
	switch {
	case items == nil && stored.Answers != nil:
		entry.Shape, items = BareShape, stored.Answers
	case stored.TopGrader != nil || len(items) > 0 && items[0].Dimension != "":
		entry.Shape = JSShape
	}
	entry.Persona = personaOf(stored.AnyPersona)
	entry.Veto = vetoOf(stored.AnyVeto)
	for _, item := range items {
		entry.Gradings = append(entry.Gradings, item.normalize(&entry))
	}
	return &entry, nil
}

func (item storedGrading) normalize(entry *Entry) Grading {
	g := item.Grading
	g.QuestionID = cmp.Or(g.QuestionID, item.Dimension)
	g.Weight = 1
	if item.GivenWeight != nil {
		g.Weight = *item.GivenWeight
	} else if entry.Shape == BareShape {
		if question, known := entry.Area.Question(g.QuestionID); known {
			g.Weight = question.Weight
		}
	}
	return g
}

func personaOf(value any) Persona {
	var p Persona
	switch v := value.(type) {
	case string:
		if base, lens, ok := strings.Cut(v, "--"); ok {
			p = Persona{Base: base, Lens: lens}
		}
	case map[string]any:
		p.Base, _ = v["basePersonaId"].(string)
		p.Lens, _ = v["lensId"].(string)
	}
	return p
}

// vetoOf takes any value but null for a veto, so that a malformed one still rejects.
func vetoOf(value any) map[string]any {
	if object, ok := value.(map[string]any); ok || value == nil {
		return object
	}
	return map[string]any{}
}

// IsVeto reports whether the entry rejects what it graded.
func (e *Entry) IsVeto() bool {
	return e.Veto != nil || e.AggregateGrade == GradeRejected || e.Grade == GradeRejected
}

// StoredGrade is the grade that the entry claims, or "".
func (e *Entry) StoredGrade() Grade { return cmp.Or(e.AggregateGrade, e.Grade) }

// EffectiveTier is the lower of the tier that the entry states and the one that its Area has.
func (e *Entry) EffectiveTier() Tier {
	if e.Area.Tier() == Autonomous {
		return Autonomous
	}
	return cmp.Or(e.Tier, GroupBound)
}

// Compute works out the grade that the entry's own scores, tier, veto and recorded cap give.
// Earlier releases and FlowMCP's tools take a mean such as 3.4999999999999996 as it is, and a letter that they stored stands.
func (e *Entry) Compute() (Result, error) {
	if e.Veto != nil {
		return Result{Grade: GradeRejected}, nil
	}
	var limit Grade
	if e.Record != nil && e.Record.Cap != nil {
		limit = e.Record.Cap.Grade
	}
	mean, err := weightedMean(weighted(e.Gradings))
	exact, noisy := resultOf(withoutNoise(mean), e.EffectiveTier(), limit), resultOf(mean, e.EffectiveTier(), limit)
	if noisy.Grade != exact.Grade && noisy.Grade == e.StoredGrade() {
		return noisy, err
	}
	return exact, err
}

func weighted(gradings []Grading) []Weighted {
	scores := make([]Weighted, len(gradings))
	for i, g := range gradings {
		scores[i] = Weighted{Score: g.Score, Weight: g.Weight}
	}
	return scores
}

// Encode gives the bytes of the entry's file.
func (e *Entry) Encode() ([]byte, error) {
	if e.Blocked && e.Record != nil {
		return EncodeJSON(e.asStatusRecord())
	}
	return EncodeJSON(e)
}
