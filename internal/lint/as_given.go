package lint

// AsGiven returns the function that spells a pass's path, whose links are resolved, as a finding of the
// same run would.
func AsGiven(o Options) func(path string) string {
	_, s := respell(o)
	return s.asGiven
}
