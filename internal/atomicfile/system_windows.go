package atomicfile

import (
	"errors"
	"io/fs"

	"golang.org/x/sys/windows"
)

// keepOwner has nothing to do: a new file takes its access rights from its folder.
func keepOwner(string, fs.FileInfo) {}

// isBusy reports the errors of a file that an editor, an indexer or a virus scanner has open.
func isBusy(err error) bool {
	return errors.Is(err, windows.ERROR_ACCESS_DENIED) || errors.Is(err, windows.ERROR_SHARING_VIOLATION)
}
