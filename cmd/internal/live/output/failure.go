package output

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/flowvet/flowvet/rules/source"
)

// The words of an API's envelope, as [normalize] spells them.
var (
	errorKeys   = strings.Fields("error errors err errormessage errormessages errormsg errmsg errorcode errcode errordescription exception")
	flagKeys    = strings.Fields("success ok status")
	statusKeys  = strings.Fields("status statuscode code result message")
	failedWords = strings.Fields("error fail failed failure notok unauthorized forbidden")
	fineWords   = strings.Fields("0 ok success none noerror false")
	// These tell about an answer, and are not its data.
	envelopeKeys = slices.Concat(errorKeys, flagKeys, strings.Fields(`statuscode statusmessage statustext code message messages msg
		detail details reason description title type info information note notice hint help docs documentation documentationurl warning warnings
		requestid traceid timestamp time path instance meta extensions jsonrpc version apiversion`))
)

var separators = strings.NewReplacer("_", "", "-", "", " ", "")

func normalize(word string) string { return separators.Replace(strings.ToLower(word)) }

func isOneOf(words []string, word string) bool { return slices.Contains(words, normalize(word)) }

// ReportsFailure is true for a response that says that it failed, and carries no data.
func (s *Shape) ReportsFailure(r Response) bool {
	if r.value.Open { // data may follow the cut
		return false
	}
	failed := false
	for _, field := range r.value.Fields {
		switch {
		case signalsFailure(field) && s.existsToReport(field):
			return false
		case signalsFailure(field):
			failed = true
		case s.isData(field, r.value):
			return false
		}
	}
	return failed
}

func signalsFailure(field source.Field) bool {
	v := field.Value
	switch {
	case isOneOf(errorKeys, field.Key):
		return !isEmpty(v) && (v.Kind != source.Bool || v.Bool) && !isOneOf(fineWords, v.Str)
	case v.Kind == source.Bool:
		return !v.Bool && isOneOf(flagKeys, field.Key)
	case v.Kind == source.Number:
		return v.Num >= 400 && v.Num < 600 && isOneOf(statusKeys, field.Key) && isOneOf(envelopeKeys, field.Key)
	}
	return isOneOf(statusKeys, field.Key) && isOneOf(failedWords, v.Str)
}

// existsToReport is true for an output that declares this report of an error, and no data beside it.
func (s *Shape) existsToReport(signal source.Field) bool {
	declared := s.field(signal.Key)
	if declared == nil || !declared.allowsKind(signal.Value) {
		return false
	}
	if slices.ContainsFunc(s.fields, func(f *Shape) bool { return !isOneOf(envelopeKeys, f.Name) }) {
		return false
	}
	if !isOneOf(errorKeys, signal.Key) {
		return declared.lists(signal.Value)
	}
	// One error beside a flag for success is how a call fails. A list of them is a validator's result.
	isFlag := func(f *Shape) bool { return f.kind == source.Bool && isOneOf(flagKeys, f.Name) }
	return declared.kind == source.Array || !slices.ContainsFunc(s.fields, isFlag)
}

func (s *Shape) isData(field source.Field, response *source.Value) bool {
	isCallID := field.Key == "id" && response.Get("jsonrpc") != nil
	if isEmpty(field.Value) || isCallID || isOneOf(envelopeKeys, field.Key) {
		return false
	}
	if declared := s.field(field.Key); declared != nil {
		return declared.allowsKind(field.Value)
	}
	return !s.hasFields() || field.Value.Kind == source.Object || field.Value.Kind == source.Array
}

// isEmpty is also true for an object of empty values, as GraphQL's data is when each query failed.
func isEmpty(v *source.Value) bool {
	switch v.Kind {
	case source.Object:
		return !slices.ContainsFunc(v.Fields, func(f source.Field) bool { return !isEmpty(f.Value) })
	case source.Bool:
		return false
	}
	return v.Str == "" && v.Num == 0 && len(v.Items) == 0
}

var noticeWords = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)deprecat|sunset|discontinued|retired|no longer|maintenance|rate.?limit|api.?key`)
})

// isNotice is true for a few words about the API itself, in place of data.
func isNotice(v *source.Value) bool {
	const mostValues = 8
	values, found := 0, false
	for part := range v.All() {
		values++
		found = found || noticeWords().MatchString(part.Str) || slices.ContainsFunc(part.Fields, func(f source.Field) bool {
			return noticeWords().MatchString(f.Key) && (f.Value.Bool || f.Value.Str != "" || len(f.Value.Fields) > 0)
		})
	}
	return found && values <= mostValues
}

// declaresDataOf tells data that only mentions a notice's words from a notice.
func (s *Shape) declaresDataOf(v *source.Value) bool {
	if v.Kind != source.Object {
		return s != nil && s.allowsKind(v)
	}
	return slices.ContainsFunc(v.Fields, func(f source.Field) bool { return s.field(f.Key) != nil && !isOneOf(envelopeKeys, f.Key) })
}

// isPlainlyData is the test that a response must pass to overrule a declaration of which it has nothing.
func isPlainlyData(v *source.Value) bool {
	if v.Kind == source.Array {
		return !isNotice(v) && !slices.ContainsFunc(v.Items, func(item *source.Value) bool { return isWholeRecord(item) && !isPlainlyData(item) })
	}
	isData := func(f source.Field) bool {
		const sentence = 5 // words
		isProse := len(v.Fields) == 1 && len(strings.Fields(f.Value.Str)) >= sentence
		return !isOneOf(envelopeKeys, f.Key) && !isEmpty(f.Value) && !isProse
	}
	return !isNotice(v) && !slices.ContainsFunc(v.Fields, signalsFailure) && slices.ContainsFunc(v.Fields, isData)
}
