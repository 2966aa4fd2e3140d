package terminal

import (
	"fmt"
	"io"
	"strings"
	"sync"
	"time"
)

const (
	progressDelay    = 300 * time.Millisecond // quick work shows no bar
	progressInterval = 100 * time.Millisecond
	progressWidth    = 24
)

// A Progress is a bar that shows only on a terminal. It is safe for concurrent use.
type Progress struct {
	mu    sync.Mutex
	out   io.Writer // nil if it is no terminal
	label string
	next  time.Time
	drawn bool
}

// NewProgress returns a bar that the caller must end with [Progress.Done].
func NewProgress(out io.Writer, label string) *Progress {
	if !Is(out) {
		out = nil
	}
	return &Progress{out: out, label: label, next: time.Now().Add(progressDelay)}
}

// Update says that done of total items are finished.
func (p *Progress) Update(done, total int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.out == nil || total <= 0 || time.Now().Before(p.next) {
		return
	}
	p.next, p.drawn = time.Now().Add(progressInterval), true
	filled := strings.Repeat("#", progressWidth*min(done, total)/total)
	_, _ = fmt.Fprintf(p.out, "\rctx: %s [%-*s] %d/%d\x1b[K", p.label, progressWidth, filled, done, total)
}

// Done removes the bar.
func (p *Progress) Done() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.drawn {
		_, _ = io.WriteString(p.out, "\r\x1b[K")
	}
	p.out, p.drawn = nil, false
}
