// Package plaintext is the one place where a file's bytes become text. Code that edits
// a file in place, or keeps offsets into it, works on the bytes instead.
package plaintext

import (
	"bytes"
	"errors"
	"fmt"
	"io"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// ErrNotUTF8 is wrapped by [Check] and [Decode].
var ErrNotUTF8 = errors.New("is not in UTF-8")

// Decode returns the text in data. It drops a byte order mark, and converts the text if
// the mark says UTF-16. Beside an error from [Check] it returns the text as it is, for
// callers that can use the rest.
func Decode(data []byte) ([]byte, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	return text, errors.Join(err, Check(bytes.NewReader(text)))
}

// Check reads text to its end, and names the first line that is not in UTF-8.
func Check(text io.Reader) error {
	var ended lineCount
	_, err := io.Copy(&ended, transform.NewReader(text, encoding.UTF8Validator))
	if errors.Is(err, encoding.ErrInvalidUTF8) {
		return fmt.Errorf("line %d %w", ended+1, ErrNotUTF8)
	}
	return err
}

type lineCount int

func (n *lineCount) Write(text []byte) (int, error) {
	*n += lineCount(bytes.Count(text, []byte("\n")))
	return len(text), nil
}
