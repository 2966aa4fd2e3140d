package terminal

import (
	"bytes"
	"io"
)

// An Escaper applies [Escape] to a stream. It works a line at a time, so that no
// character is split, and must be closed.
type Escaper struct {
	Out     io.Writer
	partial []byte
}

func (e *Escaper) Write(data []byte) (int, error) {
	end := bytes.LastIndexByte(data, '\n') + 1
	if end > 0 {
		e.partial = append(e.partial, data[:end]...)
		if err := e.Close(); err != nil {
			return 0, err
		}
	}
	e.partial = append(e.partial, data[end:]...)
	return len(data), nil
}

// Close writes a last line that has no newline.
func (e *Escaper) Close() error {
	_, err := io.WriteString(e.Out, Escape(string(e.partial)))
	e.partial = e.partial[:0]
	return err
}
