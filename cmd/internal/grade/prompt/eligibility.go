package prompt

import "fmt"

// The questions whose verdicts the grader reads by name.
const (
	WriteQuestion = "Q-eligibility-01"
	KeyQuestion   = "Q-eligibility-07"
)

// Criterion is one eligibility question.
type Criterion struct {
	ID         string
	Code       string // of the finding that a failing verdict becomes
	NeedsKey   bool   // only a schema that declares a key can fail it
	OnlyWarns  bool   // the specification states a preference, so failing it blocks no member
	Ask        string
	Fail, Pass string
}

// Text is the question as a request lists it.
func (c Criterion) Text() string {
	return fmt.Sprintf("%s fail: %s pass: %s", c.Ask, c.Fail, c.Pass)
}

// Criteria lists the questions for a schema with or without a declared key.
func Criteria(keyed bool) []Criterion {
	var asked []Criterion
	for _, criterion := range criteria {
		if keyed || !criterion.NeedsKey {
			asked = append(asked, criterion)
		}
	}
	return asked
}

var criteria = []Criterion{
	{
		ID: WriteQuestion, Code: "ELG101",
		Ask:  "Is every tool read-only, or else does its meta.writeJustification hold? The HTTP method proves little: a POST can search, and a GET can write.",
		Fail: "A tool changes something at the provider, or passes on a query that could, and gives no reason or only one that would fit any write.",
		Pass: "Nothing writes, or each write has a specific reason why the schema needs it in order to read.",
	},
	{
		ID: "Q-eligibility-02", Code: "ELG102",
		Ask:  "Can every endpoint be reached without OAuth?",
		Fail: "For some endpoint, a consent flow or a token bound to a user's session is the only way in.",
		Pass: "Each works with no credential or with a static key. A personal access token is a static key.",
	},
	{
		ID: "Q-eligibility-03", Code: "ELG103", NeedsKey: true,
		Ask:  "Do all the endpoints really need the key that the schema sends?",
		Fail: "Some work without it and some do not, though a shared header hides the difference. Name the free ones.",
		Pass: "All need the key, or for all it is optional.",
	},
	{
		ID: "Q-eligibility-04", Code: "ELG104",
		Ask:  "Is every endpoint of general use, as opposed to the administration of one customer or tenant?",
		Fail: "A tool reads or manages the caller's own account, billing, keys, team or workspace.",
		Pass: "All give the same data to any caller. Public accounts, such as blockchain addresses, are no tenants.",
	},
	{
		ID: "Q-eligibility-05", Code: "ELG105",
		Ask:  "Does the provider document every endpoint for outside use? Being reachable is not being documented.",
		Fail: "A tool calls a web page, a web app's back end, or a path that the provider's documentation does not have.",
		Pass: "You know that the provider's documentation covers each path.",
	},
	{
		ID: "Q-eligibility-06", Code: "ELG106",
		Ask:  "Can every endpoint be used without paying, at least in part?",
		Fail: "An endpoint is in paid plans only. A trial that runs out is no free tier.",
		Pass: "Each is free, or in a free tier.",
	},
	{
		ID: KeyQuestion, Code: "ELG107", NeedsKey: true,
		Ask:  "Does every key go to the company that issued it?",
		Fail: "A key named for one vendor is sent to a host of another.",
		Pass: "The hosts that receive a key belong to its issuer, or to a service that officially accepts it.",
	},
	{
		ID: "Q-eligibility-08", Code: "ELG108",
		Ask:  "May the public use these endpoints, by law and by the provider's terms, and is their data public?",
		Fail: "The law or the terms forbid this use, or a tool needs private or local-only data.",
		Pass: "You know the data to be public, and this use to be allowed.",
	},
	{
		ID: "Q-eligibility-09", Code: "ELG109", OnlyWarns: true,
		Ask:  "Is the source one that the catalog is for: an authority, a public institution, a publisher of open data, or a company with a free tier?",
		Fail: "It is none of these, such as an in-house system or a service for a closed circle.",
		Pass: "It is one of these.",
	},
}

// Lead is a static finding that may point at a fault.
type Lead struct {
	Code    string `json:"code"`
	Line    int    `json:"line"`
	Message string `json:"message"`
}

// Review is one schema's eligibility review, about to be asked for.
type Review struct {
	Source   string
	Tools    []string
	Leads    []Lead
	Criteria []Criterion
}

// Prompt writes the prompt.
func (r Review) Prompt() (string, error) { return render("eligibility", r) }
