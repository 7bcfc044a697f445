package island

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/flowvet/flowvet/internal/grading"
	"github.com/flowvet/flowvet/rules/catalog"
)

// ResultsVersion is the formatVersion of a grade.json's flowvet object.
const ResultsVersion = 1

// Results is the flowvet object of a grade.json: each node's result, with the digest of what it graded.
type Results struct {
	FormatVersion int                           `json:"formatVersion"`
	Schemas       map[string]SchemaResults      `json:"schemas,omitempty"`
	Description   *grading.Committed            `json:"description,omitzero"`
	About         *grading.Committed            `json:"about,omitzero"`
	Skills        map[string]*grading.Committed `json:"skills,omitempty"`
	Aggregate     *grading.Committed            `json:"aggregate,omitzero"`
}

// SchemaResults is all that is committed of one schema.
type SchemaResults struct {
	Result      *grading.Committed            `json:"result"`
	Tools       map[string]*grading.Committed `json:"tools,omitempty"`
	Tests       *CommittedTests               `json:"tests,omitzero"`
	Eligibility *CommittedVerdicts            `json:"eligibility,omitzero"`
}

// CommittedHead starts a committed file of evidence.
type CommittedHead struct {
	File string `json:"file,omitzero"` // its name in an island, by which entries refer to it
	EvidenceHead
	Origin *grading.Origin `json:"origin,omitzero"` // only once it is restored
}

// CommittedTests is the outcome of a schema's live tests. It has no field for anything that a response
// holds, nor for the runner's command line, which may hold a secret.
type CommittedTests struct {
	CommittedHead
	Docs *struct {
		HTTP int `json:"http"`
	} `json:"docs,omitzero"`
	Lists map[string]string `json:"lists,omitempty"`
	Tools map[string]struct {
		Bar       int    `json:"bar"`
		Working   int    `json:"working"`
		TestDepth string `json:"testDepth"`
		Large     bool   `json:"large,omitzero"`
		Extreme   bool   `json:"extreme,omitzero"`
		Tests     []struct {
			Test    int  `json:"test"`
			Working bool `json:"working"`
			HTTP    int  `json:"http,omitzero"`
			Silent  bool `json:"silent,omitzero"`
		} `json:"tests"`
	} `json:"tools"`
}

// CommittedVerdicts is a schema's eligibility review, which saw only its source.
type CommittedVerdicts struct {
	CommittedHead
	Grader  grading.Grader `json:"graderIdentity"`
	Answers []struct {
		QuestionID string   `json:"questionId"`
		Verdict    string   `json:"verdict"`
		Reasoning  string   `json:"reasoning"`
		Tools      []string `json:"tools,omitempty"`
	} `json:"answers"`
	NotChecked []string `json:"notChecked"`
}

// Fault is something that makes a grade.json, or one node of it, invalid.
type Fault struct {
	Keys    []string // the path to the value at fault; none for the file as a whole
	Node    string   // the [CommittedNode.Key] of the node that it voids, or "" for all
	Message string
}

// The keys of nodes, other than a schema's and a skill's.
const (
	aggregateKey   = "aggregate"
	aboutKey       = "about"
	descriptionKey = "description"
)

func schemaKey(name string) string { return "schemas/" + name }
func skillKey(id string) string    { return "skills/" + id }

// claim is a node as the file gives it: in the rollup, which other tools read, and in the flowvet object.
type claim struct {
	key, name  string
	areas      []grading.Area
	listed     grading.Node
	listedKeys []string
	result     *grading.Committed
	resultKeys []string
}

// claims lists the file's nodes, the aggregate last.
func (p *Proof) claims() []claim {
	results := cmp.Or(p.Results, &Results{})
	var claims []claim
	for _, name := range keysOfBoth(p.Schemas, results.Schemas) {
		claims = append(claims, p.schemaClaim(name))
	}
	aboutArea, skillAreas := grading.AboutNamespace, []grading.Area{grading.NamespaceSkills}
	whole := claim{aggregateKey, "the namespace", []grading.Area{grading.ToolsAggregateNamespace}, p.NamespaceAggregate, []string{"namespaceAggregate"}, results.Aggregate, []string{resultsKey, aggregateKey}}
	if p.ofSelection {
		aboutArea, skillAreas = grading.AboutSelection, []grading.Area{grading.SkillsL1, grading.SkillsL2, grading.SkillsL3}
		whole.name, whole.areas, whole.listed, whole.listedKeys = "the selection", []grading.Area{grading.SelectionAggregate}, p.SelectionAggregate, []string{"selectionAggregate"}
	}
	if whole.listed.Status == "" && p.Grade.IsLetter() {
		whole.listed, whole.listedKeys = grading.Node{Status: p.Grade.Status(), Grade: p.Grade}, []string{"grade"}
	}
	claims = append(claims,
		claim{descriptionKey, "the description", []grading.Area{grading.NamespaceDescription}, grading.Node{}, nil, results.Description, []string{resultsKey, descriptionKey}},
		claim{aboutKey, grading.PartName(""), []grading.Area{aboutArea}, p.About, []string{aboutKey}, results.About, []string{resultsKey, aboutKey}})
	for _, id := range keysOfBoth(p.Skills, results.Skills) {
		claims = append(claims, claim{skillKey(id), grading.PartName(id), skillAreas, p.Skills[id], []string{"skills", id}, results.Skills[id], []string{resultsKey, "skills", id}})
	}
	return append(claims, whole)
}

func (p *Proof) schemaClaim(name string) claim {
	result := cmp.Or(p.Results, &Results{}).Schemas[name].Result
	return claim{
		schemaKey(name), p.owner + "." + name, []grading.Area{grading.ToolsAggregateSchema},
		p.Schemas[name], []string{"schemas", name}, result, []string{resultsKey, "schemas", name, "result"},
	}
}

func keysOfBoth[A, B any](a map[string]A, b map[string]B) []string {
	keys := slices.AppendSeq(slices.Collect(maps.Keys(a)), maps.Keys(b))
	slices.Sort(keys)
	return slices.Compact(keys)
}

// verify notes the file's faults.
func (p *Proof) verify() {
	idKey, id := "namespace", p.Namespace
	if p.ofSelection {
		idKey, id = "selectionId", p.SelectionID
	}
	if id != p.owner && (id != "" || p.Results != nil) {
		p.fault("", []string{idKey}, "its %s is %q, but its folder is %q", idKey, id, p.owner)
		return
	}
	if p.Results == nil {
		return
	}
	claims := p.claims()
	for _, c := range claims {
		p.verifyClaim(c)
	}
	for _, name := range slices.Sorted(maps.Keys(p.Results.Schemas)) {
		p.verifySchema(name, p.Results.Schemas[name])
	}
	if whole := p.Results.Aggregate; whole != nil && p.faultOf(aggregateKey) == nil && p.overstates(p.Grade, whole.Grade) {
		p.fault(aggregateKey, []string{"grade"}, "the grade is %s, but the scores give %s", p.Grade, cmp.Or(whole.Grade, grading.GradeNone))
	}
	if p.ofSelection && p.Faults == nil {
		p.verifyWeakestPart()
	}
	unstable := slices.IndexFunc(claims, func(c claim) bool { return c.result != nil && c.result.Status != grading.Stable })
	if p.Status == grading.RollupOperational && unstable >= 0 && p.faultOf(claims[unstable].key) == nil {
		p.fault(aggregateKey, []string{"status"}, "the status is operational, but %s is %s", claims[unstable].name, claims[unstable].result.Status)
	}
	if p.Faults == nil {
		p.verifyStatus()
	}
}

// overstates allows a selection's rollup a lower letter than its entry's, as caps apply to the rollup again.
func (p *Proof) overstates(listed, scored grading.Grade) bool {
	return listed.IsLetter() && listed != scored && (!p.ofSelection || scored.AtMost(listed) != listed)
}

func (p *Proof) verifyClaim(c claim) {
	if c.result == nil {
		return
	}
	// A node may be listed as pending or blocked beside any result: its file had changed, or had an error.
	switch err := c.result.Verify(c.areas...); {
	case err != nil:
		p.fault(c.key, c.resultKeys, "the result of %s is invalid: %v", c.name, err)
	case p.overstates(c.listed.Grade, c.result.Grade):
		p.fault(c.key, append(c.listedKeys, "grade"), "%s has the grade %s, but its scores give %s", c.name, c.listed.Grade, cmp.Or(c.result.Grade, grading.GradeNone))
	case (c.listed.Status.HasGrade() || c.listed.Status == grading.Rejected) && c.listed.Status != c.result.Status:
		p.fault(c.key, append(c.listedKeys, "status"), "%s has the status %s, but its result is %s", c.name, c.listed.Status, c.result.Status)
	}
}

func (p *Proof) verifySchema(name string, s SchemaResults) {
	key, id, keys := schemaKey(name), p.owner+"."+name, []string{resultsKey, "schemas", name}
	if s.Result == nil {
		p.fault(key, keys, "%s has no result", id)
	}
	for _, tool := range slices.Sorted(maps.Keys(s.Tools)) {
		if err := cmp.Or(s.Tools[tool], &grading.Committed{}).Verify(grading.SingleTest); err != nil {
			p.fault(key, append(slices.Clone(keys), "tools", tool), "the result of the tool %q of %s is invalid: %v", tool, id, err)
		}
	}
	if limit, exceeded := s.exceedsWeakestTool(); exceeded {
		p.fault(key, append(slices.Clone(keys), "result", "grade"), "%s has the grade %s, but %s", id, s.Result.Grade, limit.Detail)
	}
	if s.Tests != nil && !Pretests.names(s.Tests.File) {
		p.fault(key, append(slices.Clone(keys), "tests"), "the tests of %s have no valid file name", id)
	}
	if s.Eligibility != nil && !Verdicts.names(s.Eligibility.File) {
		p.fault(key, append(slices.Clone(keys), "eligibility"), "the eligibility review of %s has no valid file name", id)
	}
}

// exceedsWeakestTool holds a schema's letter against its tools', whatever caps it records. An older rubric had no such cap.
func (s SchemaResults) exceedsWeakestTool() (limit grading.Limit, exceeded bool) {
	if s.Result == nil || !s.Result.Grade.IsLetter() || s.Result.RubricVersion != grading.ToolsAggregateSchema.Rubric().Version {
		return limit, false
	}
	var tools []grading.PartGrade
	for _, name := range slices.Sorted(maps.Keys(s.Tools)) {
		if tool := s.Tools[name]; tool != nil {
			tools = append(tools, grading.PartGrade{Name: "the tool " + name, Grade: tool.Grade})
		}
	}
	limit, found := grading.WeakestToolLimit(tools)
	return limit, found && s.Result.Grade.AtMost(limit.Grade) != s.Result.Grade
}

// verifyWeakestPart does the same for a selection's own letter, which the rollup caps whatever the aggregate records.
func (p *Proof) verifyWeakestPart() {
	parts := []grading.PartGrade{{Name: grading.PartName(""), Grade: p.About.Grade}}
	for _, id := range slices.Sorted(maps.Keys(p.Skills)) {
		parts = append(parts, grading.PartGrade{Name: grading.PartName(id), Grade: p.Skills[id].Grade})
	}
	if limit, found := grading.WeakestPartLimit(parts); found && p.Grade.IsLetter() && p.Grade.AtMost(limit.Grade) != p.Grade {
		p.fault(aggregateKey, []string{"grade"}, "the grade is %s, but %s", p.Grade, limit.Detail)
	}
}

// names reports whether a file of this kind may have the name.
func (k EvidenceKind) names(file string) bool {
	name, ok := catalog.ParseEntryName(file)
	return ok && name.Area == k.name && !strings.ContainsAny(file, `/\:`)
}

func (p *Proof) fault(node string, keys []string, format string, args ...any) {
	p.Faults = append(p.Faults, Fault{Keys: keys, Node: node, Message: fmt.Sprintf(format, args...)})
}

// faultOf finds the first fault that voids a node.
func (p *Proof) faultOf(key string) *Fault {
	if i := slices.IndexFunc(p.Faults, func(f Fault) bool { return f.Node == "" || f.Node == key }); i >= 0 {
		return &p.Faults[i]
	}
	return nil
}

// schema gives a schema's results, or none if they are invalid. The proof may be nil.
func (p *Proof) schema(name string) SchemaResults {
	if p == nil || p.Results == nil || p.faultOf(schemaKey(name)) != nil {
		return SchemaResults{}
	}
	return p.Results.Schemas[name]
}

// part gives the valid result of what an Area grades, other than a schema or a tool. The proof may be nil.
func (p *Proof) part(area grading.Area, skillID string) *grading.Committed {
	key := partKey(area, skillID)
	if p == nil || p.Results == nil || p.faultOf(key) != nil {
		return nil
	}
	switch key {
	case aggregateKey:
		return p.Results.Aggregate
	case aboutKey:
		return p.Results.About
	case descriptionKey:
		return p.Results.Description
	}
	return p.Results.Skills[skillID]
}

func partKey(area grading.Area, skillID string) string {
	switch area {
	case grading.ToolsAggregateNamespace, grading.SelectionAggregate:
		return aggregateKey
	case grading.AboutNamespace, grading.AboutSelection:
		return aboutKey
	case grading.NamespaceDescription:
		return descriptionKey
	}
	return skillKey(skillID)
}
