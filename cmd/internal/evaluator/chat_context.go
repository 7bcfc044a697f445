package evaluator

import (
	"context"
	"regexp"
	"sync"
	"sync/atomic"
)

const smallestContext = 1024

// checkWholePromptRead spots a server that drops what does not fit its context and answers all the same,
// as Ollama does. It then counts exactly the context's size, which is a multiple of 1,024.
func (c *chat) checkWholePromptRead(ctx context.Context, request *Request, read tokenCount) error {
	const advice = "raise its context length (for Ollama, OLLAMA_CONTEXT_LENGTH)"
	const fewestBytesPerToken = 2
	if read < smallestContext { // a stand-in, or a count that leaves out what the server had cached
		return nil
	}
	if fewest := fewestTokens(request.Prompt); int(read) < fewest {
		return fail(PromptCut, "the server counts %d tokens in a prompt that has more than %d; %s", read, fewest, advice)
	}
	if read%smallestContext != 0 || int(read) > len(request.Prompt)/fewestBytesPerToken {
		return nil
	}
	// One whole prompt in 1,024 has such a count by chance, and would fail in every run. Its count grows with it.
	if c.contextSize.Load() != int64(read) {
		longer := *request
		longer.Prompt += "\nReply with one JSON object and nothing else.\n"
		response, err := c.complete(ctx, &longer)
		if err != nil || response.completion.Usage.PromptTokens > read {
			return err
		}
		c.contextSize.Store(int64(read))
	}
	return fail(PromptCut, "the server cut the prompt to its context of %d tokens; %s", read, advice)
}

// tokenPiece is a word, a number or a run of signs. Tokenizers split text at least that finely.
var tokenPiece = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[^\s\pL\pN]?\pL+|\pN+|[^\s\pL\pN]+`) })

// fewestTokens leaves a margin for a tokenizer that joins some pieces, and for a server that only
// estimates its count from the length.
func fewestTokens(text string) int {
	pieces := len(tokenPiece().FindAllStringIndex(text, -1))
	return min(pieces*4/5, len(text)/5)
}

var namesFullContext = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)context size has been exceeded|kv cache`)
})

// ranOutOfContext reports whether the server failed as llama.cpp does when its slots fill the context that they share.
func (r *chatResponse) ranOutOfContext() bool {
	return r.status >= 500 && namesFullContext().Match(r.errorText())
}

// turnstile lets calls through together until it is narrowed, and from then on one at a time.
type turnstile struct {
	mutex    sync.RWMutex
	narrowed atomic.Bool
}

// enter returns once a call may start. The wait needs no context, as the calls ahead end with theirs.
func (t *turnstile) enter() (alone bool, leave func()) {
	if t.narrowed.Load() {
		t.mutex.Lock()
		return true, t.mutex.Unlock
	}
	t.mutex.RLock()
	return false, t.mutex.RUnlock
}

// narrow reports whether calls went through together until now.
func (t *turnstile) narrow() bool { return !t.narrowed.Swap(true) }
