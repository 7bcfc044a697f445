package grading

import "strings"

// The sizes at which a selection becomes gradable, and at which it may reach A.
const (
	SoftThreshold = 5
	HardThreshold = 7
)

// Reach says how far a selection of a given size can get.
type Reach int

const (
	// NotGradable selections run no Area and record the grade n/a.
	NotGradable Reach = iota
	// CappedAtB selections are graded with reduced expectations.
	CappedAtB
	// Uncapped selections may reach A.
	Uncapped
)

// Threshold places a count of distinct namespaces.
func Threshold(namespaces int) Reach {
	switch {
	case namespaces < SoftThreshold:
		return NotGradable
	case namespaces < HardThreshold:
		return CappedAtB
	default:
		return Uncapped
	}
}

// CountNamespaces counts the distinct namespaces among member ids. The thresholds count these, not members.
func CountNamespaces(memberIDs []string) int {
	seen := map[string]bool{}
	for _, id := range memberIDs {
		if namespace, _, ok := strings.Cut(id, "."); ok && namespace != "" {
			seen[namespace] = true
		}
	}
	return len(seen)
}
