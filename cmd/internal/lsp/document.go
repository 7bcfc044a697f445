package lsp

import (
	"os"
	"strings"

	"github.com/flowvet/flowvet/internal/paths"
	"github.com/flowvet/flowvet/rules"
	"github.com/flowvet/flowvet/rules/catalog"
	"github.com/flowvet/flowvet/rules/source"
)

// document is a file that is open in the editor.
type document struct {
	path, uri string
	real      string // path, without links
	version   int
	text      string // as the client has it

	onDisk    bool
	bomOnDisk bool
	// deleted is set from when its file goes until the next edit. Editors keep such a buffer
	// open, but to its user the file is gone.
	deleted bool
	lost    bool // its text was too large to keep, so changes to parts of it cannot be followed

	findings []rules.Finding
	fresh    bool // the findings are for today's text and files

	status selectionStatus // of a definition
}

// source is the text as it would be saved, so with the BOM that the editor hides.
func (d *document) source() string {
	switch {
	case d.lost:
		return strings.Repeat(" ", source.MaxFileSize+1) // the engine says that it is past the limit
	case d.bomOnDisk && !strings.HasPrefix(d.text, bom):
		return bom + d.text
	}
	return d.text
}

func (d *document) mapper(e encoding) *mapper {
	return newMapper(d.source(), e, strings.HasPrefix(d.text, bom))
}

func (d *document) apply(change contentChange, e encoding) {
	switch {
	case change.Range == nil:
		d.text, d.lost = change.Text, false
	case !d.lost:
		at := newMapper(d.text, e, true).span(*change.Range)
		d.text = d.text[:at.Start] + change.Text + d.text[at.End:]
	}
	if len(d.text) > maxMessageSize {
		d.text, d.lost = "", true
	}
}

func (d *document) lookAtDisk() {
	_, err := os.Stat(d.path)
	d.deleted, d.onDisk = err != nil && (d.onDisk || d.deleted), err == nil
	text, _ := catalog.NewResolver(nil).Read(d.path) // a file that cannot be read has no BOM
	d.bomOnDisk = strings.HasPrefix(text, bom)
}

func (s *server) document(uri string) *document {
	if path, ok := s.pathOf(uri); ok {
		return s.documents[path]
	}
	return nil
}

func (s *server) didOpen(p didOpenParams) { s.open(p.TextDocument.documentID, p.TextDocument.Text) }

func (s *server) open(id documentID, text string) *document {
	path, ok := s.pathOf(id.URI)
	if !ok {
		return nil
	}
	doc := &document{path: path, real: new(paths.RealCache).File(path), uri: id.URI, version: id.Version, text: text}
	doc.lookAtDisk()
	s.documents[path] = doc
	s.edited(doc, !doc.onDisk)
	return doc
}

func (s *server) didChange(p didChangeParams) {
	doc := s.document(p.TextDocument.URI)
	if doc == nil {
		return
	}
	for _, change := range p.ContentChanges {
		doc.apply(change, s.encoding)
	}
	revived := doc.deleted
	doc.version, doc.deleted = p.TextDocument.Version, false
	s.edited(doc, revived)
}

func (s *server) didSave(p documentParams) {
	doc := s.document(p.TextDocument.URI)
	if doc == nil {
		return
	}
	if doc.lost {
		if text, err := catalog.NewResolver(nil).Read(doc.path); err == nil {
			doc.text, doc.lost = strings.TrimPrefix(text, bom), false
		}
	}
	isNew := !doc.onDisk
	doc.lookAtDisk()
	s.edited(doc, isNew)
}

func (s *server) didClose(p documentParams) {
	if doc := s.document(p.TextDocument.URI); doc != nil {
		delete(s.documents, doc.path)
		s.documentChanged(doc, !doc.onDisk)
		s.showHidden()
		s.urgent[doc.path] = true
	}
}

// loseText takes note of a document whose text came in a message that was too large.
func (s *server) loseText(uri string) {
	doc := s.document(uri)
	if doc == nil {
		doc = s.open(documentID{URI: uri}, "")
	}
	if doc != nil {
		doc.text, doc.lost = "", true
		s.edited(doc, false)
	}
}

// edited checks a document at once, and what depends on it when the typing pauses.
func (s *server) edited(doc *document, isNew bool) {
	doc.fresh, doc.findings = false, nil
	s.urgent[doc.path] = true
	s.documentChanged(doc, isNew)
	s.startPause()
	if f := s.files[doc.path]; f != nil {
		f.digest = 0
	}
}

// findingsOf gives a document's findings for a request, which cannot wait for the next check.
func (s *server) findingsOf(doc *document) []rules.Finding {
	if doc.fresh && s.changes.none() {
		return doc.findings
	}
	if checked := s.checker.check(s.editorState(), []string{doc.path}, nil).files[doc.path]; checked != nil {
		return checked.findings
	}
	return nil
}
