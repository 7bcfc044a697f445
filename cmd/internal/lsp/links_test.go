package lsp

import (
	"os"
	"path/filepath"
	"testing"
)

func link(t *testing.T, target, path string) {
	t.Helper()
	if err := os.Symlink(target, path); err != nil {
		t.Skip(err)
	}
}

// The folder and the document name one file by two paths.
func TestAFileOpenThroughALinkIsOneFile(t *testing.T) {
	for name, layOut := range map[string]func(t *testing.T, root string) (folder, opened string){
		"linked document": func(t *testing.T, root string) (string, string) {
			link(t, root, filepath.Join(root, "../link"))
			return root, "../link/" + tidesFile
		},
		"linked folder": func(t *testing.T, root string) (string, string) {
			link(t, root, filepath.Join(root, "../link"))
			return filepath.Join(root, "../link"), "../" + filepath.Base(root) + "/" + tidesFile
		},
		"linked namespace": func(t *testing.T, root string) (string, string) {
			must(t, os.Rename(filepath.Join(root, "providers/tidewatch"), filepath.Join(root, "tidewatch")))
			link(t, "../tidewatch", filepath.Join(root, "providers/tidewatch"))
			return root, "tidewatch/tides.mjs"
		},
	} {
		t.Run(name, func(t *testing.T) {
			root := example(t)
			folder, opened := layOut(t, root)
			e := startEditor(t, folder, setup{})
			good := e.read(tidesFile)
			broken := replaced(t, good, "'GET'", "'DELETE'")
			e.write(tidesFile, broken, fileChanged)
			e.has(tidesFile, "ELG001")

			e.open(opened, broken)
			e.has(opened, "ELG001")
			e.clean(tidesFile)
			e.set(opened, good)
			e.clean(opened)

			e.close(opened)
			e.has(tidesFile, "ELG001")
		})
	}
}

func TestOtherFilesSeeABufferThatIsOpenThroughALink(t *testing.T) {
	root := example(t)
	link(t, root, filepath.Join(root, "../link"))
	e := startEditor(t, root, setup{})
	e.open("../link/.flowvet.yaml", "")
	e.write(".flowvet.yaml", "", fileCreated)
	e.write(tidesFile, brokenModule, fileChanged)
	e.has(tidesFile, "SRC001")
	e.set("../link/.flowvet.yaml", "rules: {SRC001: off}")
	e.clean(tidesFile)
}

func TestTwoBuffersOfOneFileKeepTheirOwnFindings(t *testing.T) {
	root := example(t)
	link(t, root, filepath.Join(root, "../link"))
	e := startEditor(t, root, setup{})
	good := e.read(tidesFile)
	e.open(tidesFile, brokenModule)
	e.open("../link/"+tidesFile, replaced(t, good, "'GET'", "'DELETE'"))
	e.has(tidesFile, "SRC001")
	e.has("../link/"+tidesFile, "ELG001")
}

func TestASnapshotRepeatsNothingInTheEditor(t *testing.T) {
	const snapshot = "grading-data/providers/tidewatch/tides/schema/tides--2026-06-01T08-00-00Z--00000000.mjs"
	e := startEditor(t, example(t), setup{})
	good := e.read(tidesFile)
	broken := replaced(t, good, "'GET'", "'DELETE'")
	e.write(snapshot, broken, fileCreated)
	e.has(snapshot, "ELG001")
	e.open(tidesFile, broken)
	e.has(tidesFile, "ELG001")
	e.lacks(snapshot, "ELG001")
	e.set(tidesFile, good)
	e.has(snapshot, "ELG001")
}
