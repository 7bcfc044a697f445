//go:build clients

package live_test

import (
	"testing"

	"github.com/flowvet/flowvet/internal/test/testenv"
)

func TestClientScriptOnStandInRuntime(t *testing.T) {
	testScript(t, testenv.Repo(t, "cmd/internal/live/testdata/runtime"))
}
