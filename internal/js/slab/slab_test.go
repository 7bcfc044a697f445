package slab

import "testing"

func TestElementsAreZeroAndDistinctAfterReuse(t *testing.T) {
	for _, count := range []int{1, 100, 3, 2 * maxChunks * chunkSize, 100} {
		var s Of[int]
		for i := range count {
			elements := s.Take(i % 40)
			for j, element := range elements {
				if element != 0 {
					t.Fatalf("take %d of %d holds %d", i, count, element)
				}
				elements[j] = 1
			}
		}
		s.Recycle()
	}
}

func TestGrowKeepsTheElementsAndLeavesOthersAlone(t *testing.T) {
	var s Of[int]
	defer s.Recycle()
	var list []int
	var others []*int
	for i := range 3 * chunkSize {
		list = append(s.Grow(list, 2), i+1)
		others = append(others, s.Zero())
	}
	for i := range list {
		if list[i] != i+1 || *others[i] != 0 {
			t.Fatalf("element %d is %d, and the one made after it is %d", i, list[i], *others[i])
		}
	}
}
