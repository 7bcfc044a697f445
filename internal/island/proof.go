package island

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/flowvet/flowvet/internal/grading"
	"github.com/flowvet/flowvet/internal/paths"
	"github.com/flowvet/flowvet/internal/selection"
	"github.com/flowvet/flowvet/rules/catalog"
	"github.com/flowvet/flowvet/rules/source"
)

const (
	proofFile    = "grade.json"
	proofVersion = 1
	generatedKey = "generatedAt"
	resultsKey   = "flowvet"
)

var errConflict = errors.New("it has an unresolved merge conflict")

// Proof is a grade.json: a rollup, which other tools read too, and the results that prove it.
type Proof struct {
	Namespace   string                  `json:"namespace"`
	SelectionID string                  `json:"selectionId"`
	GeneratedAt string                  `json:"generatedAt"`
	Status      grading.RollupStatus    `json:"status"`
	Grade       grading.Grade           `json:"grade"`
	Schemas     map[string]grading.Node `json:"schemas,omitzero"` // of a namespace
	Members     map[string]grading.Node `json:"members,omitzero"` // of a selection

	NamespaceAggregate grading.Node            `json:"namespaceAggregate,omitzero"`
	SelectionAggregate grading.Node            `json:"selectionAggregate,omitzero"`
	About              grading.Node            `json:"about,omitzero"` // of a selection, like the skills
	Skills             map[string]grading.Node `json:"skills,omitzero"`

	Blockers []grading.Blocker `json:"blockers,omitzero"`

	Results *Results `json:"flowvet,omitzero"` // nil in a file that is unverified
	Faults  []Fault  `json:"-"`

	owner       string // the name of its folder
	ofSelection bool
	unusable    error // it cannot be decoded, or is of a newer format, and so must not be replaced
}

// HasNewerResults reports whether a later flowvet wrote the file. The proof may be nil.
func (p *Proof) HasNewerResults() bool { return p != nil && p.unusable != nil && p.Faults == nil }

// HasValidResults reports whether flowvet wrote the file, and it has no fault.
func (p *Proof) HasValidResults() bool { return p.Results != nil && p.Faults == nil }

// ProofPath is the grade.json of a namespace's or a selection's folder in a catalog.
func ProofPath(dir string) string { return filepath.Join(dir, proofFile) }

// ReadProof reads the grade.json in a folder. It is nil if there is none, or it is invalid as a whole.
// [CommittedNamespace] and [CommittedSelection] say what its results are worth.
func ReadProof(r *catalog.Resolver, dir string) *Proof {
	if proof := readProof(r, dir); proof != nil && proof.faultOf("") == nil {
		return proof
	}
	return nil
}

func readProof(r *catalog.Resolver, dir string) *Proof {
	type key string
	return catalog.Memo(r, key(dir), func(r *catalog.Resolver) *Proof {
		if !r.IsFile(ProofPath(dir)) {
			return nil
		}
		text, err := r.Read(ProofPath(dir))
		proof := &Proof{}
		if err == nil {
			proof, err = decodeProof([]byte(text))
		}
		if err != nil && selection.Conflicts(&source.File{Text: text}) != nil {
			err = errConflict
		}
		proof.owner, proof.ofSelection = filepath.Base(dir), filepath.Base(filepath.Dir(dir)) == selectionsDir
		if err != nil {
			proof.unusable = paths.Cause(err)
			proof.fault("", nil, "it cannot be read: %v", proof.unusable)
		} else {
			proof.verify()
		}
		return proof
	})
}

// decodeProof leaves out results of a newer format, which are then unverified.
func decodeProof(data []byte) (*Proof, error) {
	proof := &Proof{}
	err := grading.DecodeJSON(data, proof)
	if err == nil && (proof.Results == nil || proof.Results.FormatVersion == ResultsVersion) {
		return proof, nil
	}
	var other struct {
		Proof
		Results struct {
			FormatVersion int `json:"formatVersion"`
		} `json:"flowvet"`
	}
	if grading.DecodeJSON(data, &other) == nil && other.Results.FormatVersion > ResultsVersion {
		other.unusable = fmt.Errorf("its flowvet.formatVersion is %d, and this flowvet knows only %d", other.Results.FormatVersion, ResultsVersion)
		return &other.Proof, nil
	}
	return &Proof{}, grading.DescribeDecodeError(cmp.Or(err, errors.New("its flowvet object has no valid formatVersion")))
}

// KeepCommitted takes from a grade.json each unverified result of which the island has no entry, and names those.
// The namespace is then fit only to be exported.
func (n *Namespace) KeepCommitted(proof *Proof) (kept []string) {
	keep := func(key, name string, node *grading.Node, committed grading.Node) {
		if node.Status == grading.Pending && hasResult(committed) && proof.faultOf(key) == nil {
			*node, kept = committed, append(kept, name)
		}
	}
	for i := range n.Schemas {
		if m := &n.Schemas[i]; !m.hasEntries() {
			keep(schemaKey(m.Unit().Schema), m.ID, &m.Node, proof.Schemas[m.Unit().Schema])
		}
	}
	aggregate := proof.NamespaceAggregate
	if aggregate.Status == "" && proof.Grade.IsLetter() {
		aggregate = grading.Node{Status: proof.Grade.Status(), Grade: proof.Grade}
	}
	if n.Aggregate.Stored.Ref == "" {
		keep(aggregateKey, "the namespace", &n.Aggregate.Node, aggregate)
	}
	// The rollup has no node for the other parts, but it is operational only if they were all stable.
	unverified := proof.part(grading.ToolsAggregateNamespace, "") == nil
	for _, part := range n.Parts() {
		if proof.Status == grading.RollupOperational && proof.Faults == nil && unverified && part.Status == grading.Pending && part.Stored.Ref == "" {
			part.Status = grading.Stable
		}
	}
	return kept
}

// WouldErase reports whether the island has no entry for a part of which a grade.json has a result.
func (s *Selection) WouldErase(proof *Proof) bool {
	erasesSkill := func(skill Part) bool { return skill.Stored.Ref == "" && hasResult(proof.Skills[skill.SkillID]) }
	return s.Aggregate.Stored.Ref == "" && proof.Grade.IsLetter() ||
		s.About.Stored.Ref == "" && hasResult(proof.About) ||
		slices.ContainsFunc(s.Skills, erasesSkill)
}

func hasResult(node grading.Node) bool { return node.Status != "" && node.Status != grading.Pending }

// Export gives the next bytes of the namespace's grade.json in dir, or nil if that says the same already.
func (n *Namespace) Export(v View, dir string, now time.Time) ([]byte, error) {
	b := newProof("namespace", n.Name, n.Status(), n.Grade(), now)
	schemas := map[string]grading.Node{}
	for _, m := range n.Schemas {
		schemas[m.Unit().Schema] = published(m.Node)
	}
	b.add("namespaceAggregate", published(n.Aggregate.Node))
	b.add("schemas", schemas)
	return b.finishProof(v.Resolver, dir, n.Blockers(), n.results(v))
}

// Export gives the next bytes of the selection's grade.json in dir, or nil if that says the same already.
func (s *Selection) Export(v View, dir string, now time.Time) ([]byte, error) {
	rollup := s.Rollup
	b := newProof("selectionId", s.ID, rollup.Status, rollup.Grade, now)
	members, skills := map[string]grading.Node{}, map[string]grading.Node{}
	for _, m := range rollup.Members {
		members[m.ID] = published(m.Node)
	}
	for _, skill := range rollup.Skills {
		skills[skill.ID] = published(skill.Node)
	}
	b.add("summary", rollup.Summary)
	b.add("about", published(rollup.About))
	b.add("skills", skills)
	b.add("selectionAggregate", published(rollup.Aggregate))
	b.add("members", members)
	return b.finishProof(v.Resolver, dir, rollup.Blockers, s.results())
}

// published leaves out what only makes sense beside the island, and all free text: it may quote a response.
func published(node grading.Node) grading.Node {
	public := grading.Node{Status: node.Status, Grade: node.Grade, NormalizedScore: node.NormalizedScore}
	if node.Status == grading.Blocked {
		public.Reason = node.Reason
	}
	return public
}

func newProof(idKey, id string, status grading.RollupStatus, grade grading.Grade, now time.Time) *objectBuilder {
	b := &objectBuilder{}
	b.add("proofVersion", proofVersion)
	b.add(idKey, id)
	b.add(generatedKey, now.UTC().Format(time.RFC3339))
	b.add("status", status)
	b.add("grade", grade)
	return b
}

// finishProof keeps what others wrote into the old file, such as the issue that a board's script has opened.
func (b *objectBuilder) finishProof(r *catalog.Resolver, dir string, blockers []grading.Blocker, results *Results) ([]byte, error) {
	old, err := readOldProof(r, ProofPath(dir))
	if proof := readProof(r, dir); proof != nil && (errors.Is(proof.unusable, errConflict) || err == nil && old.get(resultsKey) != nil) {
		err = proof.unusable
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w; it was left alone: fix it, or move it away", ProofPath(dir), paths.Cause(err))
	}
	public := make([]grading.Blocker, len(blockers))
	for i, blocker := range blockers {
		public[i] = grading.Blocker{Node: blocker.Node, Reason: blocker.Reason}
	}
	b.add("blockers", public)
	if old.get("monitoring") == nil {
		b.add("monitoring", jsontext.Value(`{"githubIssue": null, "boardColumn": null}`))
	}
	b.add(resultsKey, results)
	own := b.fields[len(b.fields)-1:]
	own[0].value = oneLineEach(own[0].value)
	// The date is that of the last new result, so that two branches which only outdate a selection change it alike.
	if date := old.get(generatedKey); date.Kind() == '"' && equivalent(own, old) {
		b.fields[slices.IndexFunc(b.fields, func(f field) bool { return f.name == generatedKey })].value = date
	}
	data, err := b.replace(old)
	if len(data) > source.MaxFileSize {
		return nil, fmt.Errorf("%s would be larger than the limit of %d MiB", ProofPath(dir), source.MaxFileSize>>20)
	}
	return data, err
}

func readOldProof(r *catalog.Resolver, path string) (object, error) {
	text, err := r.Read(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil
	case err != nil:
		return nil, err
	case !r.IsFile(path):
		return nil, errors.New("it is a link out of the catalog")
	}
	return parseVersioned([]byte(text), "proofVersion", proofVersion)
}
