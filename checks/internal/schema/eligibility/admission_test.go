package eligibility

import (
	"strings"
	"testing"

	"github.com/flowvet/flowvet/checks/internal/sample"
	"github.com/flowvet/flowvet/internal/test/linttest"
	"github.com/flowvet/flowvet/rules"
	"github.com/flowvet/flowvet/rules/rulestest"
)

func TestPlainAdmissionsAreErrors(t *testing.T) {
	for code, texts := range map[string][]string{
		"ELG002": {
			"Requires OAuth", "Requires OAuth 2.0; there is no API key.", "Saved ports. Requires OAuth authentication. Use getTides for more.", "Needs a valid OAuth 2.0 token.",
			"This endpoint requires OAuth2.", "Requires an OAuth 2.0 access token with the ports.read scope.", "OAuth is required.",
			"OAuth2 authentication required!", "OAuth only.",
			"Requires OAuth 2.0 (authorization code flow).", "Requires OAuth sign-in by the account owner.", "Ports that need OAuth are many. Requires OAuth.",
		},
		"ELG005": {
			"This endpoint is undocumented.", "Tides. This API is unofficial and may change without notice.", "Unofficial API, may be removed at any time.",
			"Uses an undocumented endpoint.", "This is an unofficial API.",
			"This endpoint is undocumented; it was found in the app.", "This endpoint is undocumented, but stable.",
			"This endpoint was reverse-engineered from the mobile app.", "This schema calls an undocumented API.",
		},
	} {
		for _, text := range texts {
			expectCodes(t, base.Changed("High and low water at one port.", text), text, code)
			expectCodes(t, base.Changed("Tide tables for North Sea ports.", text), text, code)
		}
	}
}

var innocentSentences = strings.Split(`Get DNS records of an Azure private endpoint.
Private endpoint connections of a storage account.
Private API gateways in a region.
List the private API operations that a cloud audit log records.
Undocumented endpoints that a scan has found.
Undocumented API calls per app, by month.
Undocumented API usage is what this report counts.
Unofficial API clients on the registry, by downloads.
Unofficial endpoint directories, ranked.
Uses an undocumented API detector on the given binary.
This endpoint is undocumented in the PDF, but the online reference has it.
This API is unofficial only in the sense that the ministry does not run it.
This endpoint was undocumented until 2021.
Is this endpoint undocumented? No.
Undocumented API? The portal has a full reference.
Tags are free text, e.g. Unofficial API.
Estimates of undocumented migrants by state.
Unofficial election results from the county API.
Reverse-engineered from malware samples, these signatures name a family.
Reverse-engineered file formats.
The schema was reverse-engineered from the SQL dump that the user sends.
Returns whether an API is undocumented.
Flags packages whose API is unofficial.
The official successor of the unofficial API.
Requires OAuth or an API key.
Requires OAuth for private repositories only.
Requires OAuth only when writing.
Requires OAuth (or a personal access token).
Requires OAuth, though a static key works as well.
Requires OAuth? No.
Requires OAuth: false.
Requires OAuth, unless the port is public.
Requires OAuth-style signing with a static secret.
Requires an OAuth consumer key, which is static.
Requires an OAuth provider name, such as github.
Requires OAuth discovery URL as input.
Needs OAuth knowledge to read the result.
Filter by login type, e.g. OAuth only.
Values: none; key; OAuth only.
OAuth only appears in the list of protocols.
OAuth required flag of each listed API.
OAuth is required by 40% of the listed APIs.
OAuth scopes required for each method of a Google service.
Lists public APIs and whether each requires OAuth.
The catalog entry says if the API requires OAuth.
Apps in this directory must use OAuth.
Counts the services available only through OAuth.
The admin console requires OAuth, and this endpoint does not.
Decode an OAuth refresh token or an authorization code.
Delete requests that a regulator has logged.
Mutation rates of a gene.
Paid leave by country, with no free tier of benefits.
No API key is needed to read the result page.
Your account of the accident, as the court recorded it.`, "\n")

func TestInnocentSentencesAreNoErrors(t *testing.T) {
	for _, text := range innocentSentences {
		for _, file := range []sample.File{
			withKey.Changed("High and low water at one port.", text),
			withKey.Changed("Tide tables for North Sea ports.", "Tide tables. "+text),
			withHook(base, "// "+text, "preRequest", ""),
		} {
			for _, f := range linttest.Findings(t, linttest.Options(t, only, rulestest.Files(t, file.Whole(file.Text)))) {
				if f.Severity == rules.Error {
					t.Errorf("%s: %s %s", text, f.Rule.Code, f.Message)
				}
			}
		}
	}
}

func TestASuppressionOfTheErrorCoversWhatIsNowAWarning(t *testing.T) {
	for code, text := range map[string]string{"ELG002": "Only available through OAuth.", "ELG005": "Calls a private API."} {
		expectCodes(t, base.Changed("High and low water at one port.',", text+"', // flowvet-ignore "+code+": it is not so"), text)
	}
}
