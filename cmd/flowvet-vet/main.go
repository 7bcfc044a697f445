// Command flowvet-vet runs flowvet's rules under go vet, on the FlowMCP files that a package embeds:
//
//	go vet -vettool="$(command -v flowvet-vet)" ./...
package main

import (
	"golang.org/x/tools/go/analysis/unitchecker"

	"github.com/flowvet/flowvet/checks"
	"github.com/flowvet/flowvet/cmd/internal/vet"
)

func main() { unitchecker.Main(vet.Analyzer(checks.All())) }
