package source_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/flowvet/flowvet/rules/source"
)

func TestLinesAreFoundAcrossBlocks(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, breaks := range [][]string{{"\n"}, {"\r\n"}, {"\r"}, {"\n", "\r\n"}} {
		for _, longest := range []int{1, 4, 80, 1500} {
			var text strings.Builder
			var spans []source.Span
			var lineAt []int
			for text.Len() < 4096 {
				length := random.IntN(longest)
				spans = append(spans, source.Span{Start: text.Len(), End: text.Len() + length})
				text.WriteString(strings.Repeat("x", length) + breaks[random.IntN(len(breaks))])
				for len(lineAt) < text.Len() {
					lineAt = append(lineAt, len(spans))
				}
			}
			spans = append(spans, source.Span{Start: text.Len(), End: text.Len()})
			lineAt = append(lineAt, len(spans))

			byLine, byOffset := source.NewLines(text.String()), source.NewLines(text.String())
			for i, want := range spans {
				if got := byLine.Line(i + 1); got != want {
					t.Fatalf("with %q, line %d is %v; want %v", breaks, i+1, got, want)
				}
			}
			for _, offset := range random.Perm(len(lineAt)) {
				line := lineAt[offset]
				if got, column := byOffset.Position(offset), offset-spans[line-1].Start+1; got.Line != line || got.Column != column {
					t.Fatalf("with %q, offset %d is at %+v; want %d:%d", breaks, offset, got, line, column)
				}
			}
			if got := byLine.Count(); got != len(spans) {
				t.Errorf("with %q, there are %d lines; want %d", breaks, got, len(spans))
			}
		}
	}
}
