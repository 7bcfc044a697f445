package notation

import "strings"

// URL is a root, or another address in a schema. Unlike net/url, it allows placeholders in any part.
type URL struct {
	Scheme string // in lower case
	Host   string // in lower case unless it has a placeholder, and without a user's name
	Port   string // empty for the scheme's own
	Rest   string // all that follows the port
}

// SplitURL finds the host where fetch does. Text that does not start with a scheme is all Rest.
func SplitURL(text string) URL {
	scheme, authority, ok := strings.Cut(text, "://")
	if !ok || !IsWord(scheme) {
		return URL{Rest: text}
	}
	u := URL{Scheme: strings.ToLower(scheme)}
	if end := strings.IndexAny(authority, `/\?#`); end >= 0 {
		authority, u.Rest = authority[:end], authority[end:]
	}
	u.Host = authority[strings.LastIndexByte(authority, '@')+1:]
	if colon := portColon(u.Host); colon > 0 {
		u.Host, u.Port = u.Host[:colon], u.Host[colon+1:]
	}
	if !HasPlaceholder(u.Host) {
		u.Host = strings.ToLower(u.Host)
	}
	if u.Scheme == "https" && u.Port == "443" || u.Scheme == "http" && u.Port == "80" {
		u.Port = ""
	}
	return u
}

// portColon passes over a colon in brackets or braces, which is that of an IPv6 address or a placeholder.
func portColon(host string) int {
	depth := 0
	for i, c := range host {
		switch {
		case c == '[' || c == '{':
			depth++
		case c == ']' || c == '}':
			depth--
		case c == ':' && depth == 0 && i > 0:
			return i
		}
	}
	return -1
}

// Origin is the scheme, the host and the port, and is empty if there is no scheme.
func (u URL) Origin() string {
	if u.Scheme == "" {
		return ""
	}
	return strings.TrimSuffix(u.Scheme+"://"+u.Host+":"+u.Port, ":")
}
