// Command flowvet lints FlowMCP catalogs and grades their selections.
package main

import (
	"os"

	"github.com/flowvet/flowvet/cmd/cli"
)

func main() { os.Exit(cli.Main()) }
