package lsp

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/textproto"
	"strconv"
	"sync"
)

// maxMessage bounds a message, and so an editor's buffer.
const maxMessage = 64 << 20

// The protocol's error codes.
const (
	codeParse          = -32700
	codeInvalidRequest = -32600
	codeUnknownMethod  = -32601
	codeInvalidParams  = -32602
	codeNotInitialized = -32002
	codeCancelled      = -32800
)

var errTooLarge = fmt.Errorf("a message of more than %d MB was skipped", maxMessage>>20)

// A request is a notification if it has no ID, and a response if it has no Method.
type request struct {
	ID     json.RawMessage `json:"id"`
	Method string          `json:"method"`
	Params json.RawMessage `json:"params"`
}

type object = map[string]any

// readFrame returns the body of the next message, or [io.EOF] between messages.
func readFrame(in *bufio.Reader) ([]byte, error) {
	header, err := textproto.NewReader(in).ReadMIMEHeader()
	if errors.Is(err, io.EOF) && len(header) == 0 {
		return nil, io.EOF
	}
	size, sizeErr := strconv.ParseUint(header.Get("Content-Length"), 10, 62)
	if err != nil || sizeErr != nil {
		return nil, errors.New("the input is not the Language Server Protocol: a message has no Content-Length")
	}
	var body []byte
	if size > maxMessage {
		if _, err = io.CopyN(io.Discard, in, int64(size)); err == nil {
			return nil, errTooLarge
		}
	} else {
		body = make([]byte, size)
		_, err = io.ReadFull(in, body)
	}
	if err != nil {
		return nil, fmt.Errorf("the input ends inside a message of %d bytes", size)
	}
	return body, nil
}

// A writer sends whole messages, from any goroutine. It drops write errors: an
// editor that has gone also closes the server's input.
type writer struct {
	mu  sync.Mutex
	out io.Writer
}

func (w *writer) send(message object) {
	message["jsonrpc"] = "2.0"
	body, _ := json.Marshal(message) // maps of text and numbers, and ids that were parsed
	w.mu.Lock()
	defer w.mu.Unlock()
	_, _ = fmt.Fprintf(w.out, "Content-Length: %d\r\n\r\n%s", len(body), body)
}

func (w *writer) reply(id json.RawMessage, result any) { w.send(object{"id": id, "result": result}) }

func (w *writer) refuse(id json.RawMessage, code int, message string) {
	w.send(object{"id": id, "error": object{"code": code, "message": message}})
}

// log writes to the editor's log of the server, which interrupts nobody.
func (w *writer) log(text string) {
	const info = 3
	w.send(object{"method": "window/logMessage", "params": object{"type": info, "message": text}})
}
