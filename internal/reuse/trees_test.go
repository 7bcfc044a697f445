package reuse_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/flowvet/flowvet/internal/reuse"
)

func TestTreesAreSharedOnlyOnRequestAndWithinTheBudget(t *testing.T) {
	const text = "export const main = {}"
	stop := reuse.ShareTrees()
	first := reuse.Module(text)
	if reuse.Module(text) != first {
		t.Error("the text was parsed twice")
	}
	for i := range 10 {
		reuse.Module(fmt.Sprint(text, " // ", i, strings.Repeat(" ", 7<<20)))
	}
	second := reuse.Module(text)
	if second == first {
		t.Error("the oldest tree was kept past the budget")
	}
	stop()
	if reuse.Module(text) == second {
		t.Error("a tree was shared after the stop")
	}
}
