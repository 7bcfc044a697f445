package secret

import "sync"

// pieceLength is how much of a token is hidden wherever it shows.
const pieceLength = 10

// File hides the tokens of one file in what is said about it.
type File struct {
	// Masked is the file's text after [Mask].
	Masked string
	pieces map[[pieceLength]byte]bool
}

// Cache holds the tokens of one text. Its zero value is ready.
type Cache struct {
	once   sync.Once
	tokens []Token
}

// FindOnce is [Find], which searches the text only the first time that it gets a cache.
func FindOnce(cache *Cache, text string) []Token {
	cache.once.Do(func() { cache.tokens = Find(text) })
	return cache.tokens
}

// In takes the text of a file, and its tokens.
func In(text string, tokens []Token) *File {
	const maxPieces = 100_000 // whole tokens are hidden in any case
	f := &File{Masked: maskFound(text, tokens)}
	for _, token := range tokens {
		if f.pieces == nil {
			f.pieces = map[[pieceLength]byte]bool{}
		}
		for at := token.Body; at+pieceLength <= token.End && len(f.pieces) < maxPieces; at++ {
			f.pieces[pieceAt(text, at)] = true
		}
	}
	return f
}

func pieceAt(text string, at int) (piece [pieceLength]byte) {
	for i := range piece {
		piece[i] = text[at+i] | ' ' // in any case
	}
	return piece
}

// Hide masks the tokens in a message, and what is left of the file's tokens after a rule has cut or recased them.
func (f *File) Hide(message string) string {
	var found []Token
	for at := 0; f.pieces != nil && at+pieceLength <= len(message); at++ {
		if f.pieces[pieceAt(message, at)] {
			found = append(found, Token{Body: at, End: at + pieceLength})
		}
	}
	return maskFound(message, append(found, Find(message)...))
}
