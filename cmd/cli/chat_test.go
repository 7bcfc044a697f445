package cli

import (
	"io/fs"
	"net/http/httptest"
	"path/filepath"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/flowvet/flowvet/internal/test/standin"
)

func init() {
	scriptCommands["chatserver"], scriptCommands["nowhere"] = chatServer, nowhere
}

// chatserver KEY FAULT... starts a server on loopback, and sets $CHAT to its base URL.
func chatServer(ts *testscript.TestScript, _ bool, args []string) {
	server := httptest.NewServer(&standin.ChatServer{Key: args[0], Faults: args[1:]})
	ts.Defer(server.Close)
	ts.Setenv("CHAT", server.URL+"/v1")
}

// nowhere TEXT fails if a file of the script's folder holds the text.
func nowhere(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(filepath.WalkDir(ts.Getenv("WORK"), func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() && strings.Contains(ts.ReadFile(path), args[0]) {
			ts.Fatalf("%s holds %s", path, args[0])
		}
		return err
	}))
}
