package cli

import (
	"errors"
	"os"

	"github.com/spf13/cobra"

	"github.com/flowvet/flowvet/cmd/internal/lsp"
)

// exitNoShutdown is what the protocol asks of a server that ends before a shutdown request.
const exitNoShutdown = 1

func (a *app) lspCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "lsp",
		Short: "Serve an editor over standard input and output",
		Long: `Serve an editor over standard input and output, in the Language Server Protocol 3.17.
The editor starts this command; docs/editors.md has the set-up for VS Code, Neovim and Helix.

Exit codes: 0 after a shutdown request; 1 without one; 2 I/O.`,
		Args: noArguments,
		RunE: func(*cobra.Command, []string) error {
			home, _ := os.UserHomeDir() // without one, FlowMCP's own island is not looked for
			err := lsp.Serve(a.stdin, a.stdout, lsp.Options{
				Checks: a.checks, Version: versionString(), Island: a.absolute(os.Getenv("FLOWMCP_GRADING_DATA")), Home: home,
			})
			if errors.Is(err, lsp.ErrNoShutdown) {
				a.warn(err.Error())
				return exitStatus(exitNoShutdown)
			}
			return err
		},
	}
	cmd.Flags().Bool("stdio", false, "has no effect; some editors always pass it")
	return cmd
}
