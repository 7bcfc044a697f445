package cli

import "github.com/spf13/cobra"

func (a *app) stateCommands() []*cobra.Command { return nil }
