package cli

import "testing"

func TestASmallHeapGrowsFurtherThanALargeOne(t *testing.T) {
	for liveMiB, want := range map[uint64]int{0: 1050, 3: 1050, 6: 600, 21: 100, 30: 75, 400: 75} {
		if got := growthPercent(liveMiB << 20); got != want {
			t.Errorf("with %d MiB live: got %d%%, want %d%%", liveMiB, got, want)
		}
	}
}
