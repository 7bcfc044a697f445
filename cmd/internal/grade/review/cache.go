package review

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"

	"github.com/flowvet/flowvet/cmd/internal/evaluator"
	"github.com/flowvet/flowvet/internal/atomicfile"
)

// Cache keeps replies by what was asked, and by who answered.
// A nil Cache keeps nothing.
type Cache struct {
	dir         string
	fingerprint string
	err         error
}

// NewCache returns nil for an evaluator that cannot be told from another.
func NewCache(dir string, of evaluator.Identity) *Cache {
	if of.Fingerprint == "" {
		return nil
	}
	// The folder's name is the version of what is in it.
	return &Cache{dir: filepath.Join(dir, "review-1"), fingerprint: of.Fingerprint}
}

// Reply returns the reply that is kept for a request.
func (c *Cache) Reply(request *evaluator.Request) ([]byte, bool) {
	if c == nil {
		return nil, false
	}
	text, err := os.ReadFile(c.path(request))
	return text, err == nil
}

// Err says why a reply could not be kept. That costs a call next time, and nothing else.
func (c *Cache) Err() error {
	if c == nil {
		return nil
	}
	return c.err
}

// Store keeps a checked reply.
func (c *Cache) Store(request *evaluator.Request, reply any) {
	if c == nil {
		return
	}
	text, err := json.Marshal(reply)
	if err == nil {
		err = os.MkdirAll(c.dir, 0o700)
	}
	if err == nil {
		err = atomicfile.Replace(c.path(request), text)
	}
	if err != nil {
		c.err = err
	}
}

func (c *Cache) path(request *evaluator.Request) string {
	key := fmt.Appendf(nil, "%q %q %q %s", c.fingerprint, request.Model, cmp.Or(request.CacheKey, request.Prompt), request.ResponseSchema)
	return filepath.Join(c.dir, fmt.Sprintf("%x.json", sha256.Sum256(key)))
}
