package terminal

import (
	"fmt"
	"io"
	"strings"
)

// Confirm asks a question whose default answer is no. Where in is no terminal,
// it asks nothing.
func Confirm(in io.Reader, out io.Writer, question string) bool {
	if !Is(in) {
		return false
	}
	_, _ = fmt.Fprintf(out, "ctx: %s [y/N] ", question)
	// A terminal gives one line a read, so the next question's answer stays unread.
	line := make([]byte, 256)
	n, _ := in.Read(line) // no answer is no
	answer := strings.ToLower(strings.TrimSpace(string(line[:n])))
	return answer == "y" || answer == "yes"
}
