package evaluator

// ParseJudgment reads a reply that was kept, and reports whether it is a valid one to the request.
func ParseJudgment(text []byte, request *Request) (Judgment, bool) {
	judgment, _, failure := decode[Judgment](text, request)
	return judgment, failure == nil
}
