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
