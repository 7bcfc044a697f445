package live

import "errors"

// NewNode makes flowvet's own runner.
func NewNode(Options) (*Runner, error) { return nil, errors.New("pass --runner 'COMMAND'") }
