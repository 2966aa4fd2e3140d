package lsp

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

func frames(bodies ...string) string {
	var text strings.Builder
	for _, body := range bodies {
		fmt.Fprintf(&text, "Content-Length: %d\r\n\r\n%s", len(body), body)
	}
	return text.String()
}

// converse returns each reply as ID:CODE, where 0 is success, and "log" for each log message.
func converse(t *testing.T, in io.Reader) (string, error) {
	var out bytes.Buffer
	err := Serve(t.Context(), in, &out, nil)
	var replies []string
	for reader := bufio.NewReader(&out); ; {
		body, end := readFrame(reader)
		if end != nil {
			return strings.Join(replies, " "), err
		}
		if reply := gjson.ParseBytes(body); reply.Get("method").Exists() {
			replies = append(replies, "log")
		} else {
			replies = append(replies, fmt.Sprintf("%s:%d", reply.Get("id").Raw, reply.Get("error.code").Int()))
		}
	}
}

const initialize = `{"id":1,"method":"initialize","params":{}}`

func TestLifeCycleAndBadMessages(t *testing.T) {
	for name, c := range map[string]struct{ in, replies, err string }{
		"in order":         {frames(initialize, `{"id":"b","method":"shutdown"}`, `{"id":3,"method":"x"}`, `{"method":"exit"}`, initialize), `1:0 "b":0 3:-32600`, ""},
		"no input":         {"", "", ""},
		"too early":        {frames(`{"id":1,"method":"textDocument/hover"}`), "1:-32002", ""},
		"unknown method":   {frames(initialize, `{"id":2,"method":"x","params":[1]}`, `{"method":"$/y"}`, `{"id":9,"result":null}`), "1:0 2:-32601", ""},
		"not JSON":         {frames(`{"id":`, `[]`, initialize), "null:-32700 null:-32700 1:0", ""},
		"bad parameters":   {frames(initialize, `{"id":2,"method":"textDocument/hover","params":{"position":{"line":"1"}}}`), "1:0 2:-32602", ""},
		"not a file":       {frames(initialize, `{"id":2,"method":"textDocument/hover","params":{"textDocument":{"uri":"untitled:1"}}}`), "1:0 log 2:0", ""},
		"exit too early":   {frames(initialize, `{"method":"exit"}`), "1:0", "before it said to shut down"},
		"another protocol": {"hello\n", "", "no Content-Length"},
		"negative length":  {"Content-Length: -1\r\n\r\n", "", "no Content-Length"},
		"cut short":        {"Content-Length: 99999999999\r\n\r\n{", "", "ends inside a message"},
	} {
		replies, err := converse(t, strings.NewReader(c.in))
		if replies != c.replies || (err == nil) != (c.err == "") || err != nil && !strings.Contains(err.Error(), c.err) {
			t.Errorf("%s: got %q, %v; want %q, %q", name, replies, err, c.replies, c.err)
		}
	}
}

func TestOnlyTheCancelledHoverIsRefused(t *testing.T) {
	var out bytes.Buffer
	s := &server{writer: writer{out: &out}}
	s.turn.Lock() // as a slow look-up would
	in := frames(initialize, `{"id":2,"method":"textDocument/hover"}`, `{"id":3,"method":"textDocument/hover"}`,
		`{"method":"$/cancelRequest","params":{"id":3}}`)
	err := s.read(t.Context(), bufio.NewReader(strings.NewReader(in)))
	s.turn.Unlock()
	s.hovers.Wait()
	for _, want := range []string{`{"id":2,"jsonrpc":"2.0","result":null}`, `"code":-32800,"message":"cancelled"},"id":3`} {
		if err != nil || !strings.Contains(out.String(), want) {
			t.Errorf("no %s in %s (%v)", want, &out, err)
		}
	}
}

func TestOversizedMessageIsSkipped(t *testing.T) {
	header := strings.NewReader(fmt.Sprintf("Content-Length: %d\r\n\r\n", maxMessage+1))
	replies, err := converse(t, io.MultiReader(header, bytes.NewReader(make([]byte, maxMessage+1)), strings.NewReader(frames(initialize))))
	if replies != "log 1:0" || err != nil {
		t.Errorf("got %q, %v", replies, err)
	}
}
