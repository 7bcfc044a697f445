package lsp

import (
	"net/url"
	"path/filepath"
	"runtime"
	"strings"
)

// pathOf gives the one path that every spelling of a file URI stands for.
func pathOf(uri string) (string, bool) {
	path, ok := slashPathOf(uri, runtime.GOOS == "windows")
	path = filepath.Clean(filepath.FromSlash(path))
	return path, ok && filepath.IsAbs(path)
}

func slashPathOf(uri string, windows bool) (string, bool) {
	u, err := url.Parse(uri)
	switch {
	case err != nil || u.Scheme != "file" || u.Path == "" || strings.ContainsRune(u.Path, 0):
		return "", false
	case u.Host != "" && u.Host != "localhost":
		return "//" + u.Host + u.Path, windows
	case windows && len(u.Path) >= 3 && u.Path[2] == ':':
		return strings.ToUpper(u.Path[1:2]) + u.Path[2:], true
	}
	return u.Path, true
}

func uriOf(path string) string {
	u := url.URL{Scheme: "file", Path: filepath.ToSlash(path)}
	if share, ok := strings.CutPrefix(u.Path, "//"); ok {
		u.Host, u.Path, _ = strings.Cut(share, "/")
	}
	if !strings.HasPrefix(u.Path, "/") {
		u.Path = "/" + u.Path
	}
	return u.String()
}

// uriIn spells a path as the client spelled its document, or the folder that it is in.
func (state *editorState) uriIn(path string) string {
	if doc, ok := state.documents[path]; ok {
		return doc.uri
	}
	for dir := range ancestors(path) {
		if uri, ok := state.folders[dir]; ok {
			below := url.URL{Path: "/" + strings.TrimPrefix(filepath.ToSlash(path[len(dir):]), "/")}
			return strings.TrimSuffix(uri, "/") + below.EscapedPath()
		}
	}
	return uriOf(path)
}
