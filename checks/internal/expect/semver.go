package expect

import "strings"

// IsSemver is [IsVersion] with an optional pre-release or build, as in "1.0.0-beta.1".
func IsSemver(text string) bool {
	if i := strings.IndexAny(text, "-+"); i >= 0 {
		return i < len(text)-1 && IsVersion(text[:i])
	}
	return IsVersion(text)
}
