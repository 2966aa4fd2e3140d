// Package lsp is a language server with one feature: a hover that tells why an
// agent wrote a line. It serves any number of repositories.
package lsp

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"io"
	"slices"
	"strings"
	"sync"

	"github.com/git-ctx/ctx/internal/system/hint"
	"github.com/git-ctx/ctx/internal/ui/terminal"
)

// params has the fields that the server uses, of all its methods.
type params struct {
	ID           json.RawMessage
	TextDocument struct{ URI, Text string }
	Position     struct{ Line int }
	// Each change is the whole text, which is all that the server offers to take.
	ContentChanges []struct{ Text string }
	Capabilities   struct {
		TextDocument struct {
			Hover struct{ ContentFormat []string }
		}
	}
}

type server struct {
	writer
	env                   []string
	initialized, shutDown bool
	markdown              bool
	buffers               map[string][]byte // by URI
	hovers                sync.WaitGroup
	cancels               sync.Map   // of the hovers under way, by id
	turn                  sync.Mutex // one look-up at a time, however many an editor asks for
}

// Serve answers an editor until it says to exit or closes in. Git runs with env.
func Serve(ctx context.Context, in io.Reader, out io.Writer, env []string) error {
	s := &server{writer: writer{out: out}, env: env, buffers: map[string][]byte{}}
	ended := make(chan error, 1)
	go func() {
		err := s.read(ctx, bufio.NewReader(in))
		s.hovers.Wait()
		ended <- err
	}()
	select {
	case err := <-ended:
		return err
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (s *server) read(ctx context.Context, in *bufio.Reader) error {
	for {
		body, err := readFrame(in)
		var r request
		switch {
		case errors.Is(err, io.EOF):
			return nil
		case errors.Is(err, errTooLarge):
			clear(s.buffers) // one of them is now out of date
			s.log(err.Error())
		case err != nil:
			return hint.Wrap(err, "an editor starts ctx lsp; ctx why FILE:LINE is the same look-up for a terminal")
		case json.Unmarshal(body, &r) != nil:
			s.refuse(nil, codeParse, "the message is not a JSON-RPC object")
		case r.Method == "exit" && s.shutDown:
			return nil
		case r.Method == "exit":
			return hint.Negative(errors.New("the editor said to exit before it said to shut down"))
		case r.Method != "":
			s.handle(ctx, r)
		}
	}
}

func (s *server) handle(ctx context.Context, r request) {
	var p params
	var invalid error
	if r.Params != nil {
		invalid = json.Unmarshal(r.Params, &p)
	}
	switch {
	case r.ID == nil:
		if invalid == nil {
			s.notice(r.Method, p)
		}
	case s.shutDown:
		s.refuse(r.ID, codeInvalidRequest, "the server has shut down")
	case !s.initialized && r.Method != "initialize":
		s.refuse(r.ID, codeNotInitialized, "initialize must come first")
	case r.Method == "shutdown":
		s.shutDown = true
		s.hovers.Wait()
		s.reply(r.ID, nil)
	case r.Method != "initialize" && r.Method != "textDocument/hover":
		s.refuse(r.ID, codeUnknownMethod, "ctx lsp offers only hover")
	case invalid != nil:
		s.refuse(r.ID, codeInvalidParams, invalid.Error())
	case r.Method == "initialize":
		s.initialize(r.ID, p)
	default:
		s.startHover(ctx, r.ID, p)
	}
}

func (s *server) initialize(id json.RawMessage, p params) {
	const wholeText = 1
	s.initialized, s.markdown = true, slices.Contains(p.Capabilities.TextDocument.Hover.ContentFormat, "markdown")
	s.reply(id, object{
		"serverInfo":   object{"name": "ctx"},
		"capabilities": object{"hoverProvider": true, "textDocumentSync": object{"openClose": true, "change": wholeText}},
	})
}

func (s *server) notice(method string, p params) {
	switch uri := p.TextDocument.URI; method {
	case "textDocument/didOpen":
		s.buffers[uri] = []byte(p.TextDocument.Text)
	case "textDocument/didChange":
		for _, change := range p.ContentChanges {
			s.buffers[uri] = []byte(change.Text)
		}
	case "textDocument/didClose":
		delete(s.buffers, uri)
	case "$/cancelRequest":
		if cancel, found := s.cancels.Load(string(p.ID)); found {
			cancel.(context.CancelFunc)()
		}
	}
}

// startHover answers in the background, so that a slow blame holds up no typing.
func (s *server) startHover(ctx context.Context, id json.RawMessage, p params) {
	ctx, cancel := context.WithCancel(ctx)
	s.cancels.Store(string(id), cancel)
	buffer, markdown := s.buffers[p.TextDocument.URI], s.markdown
	s.hovers.Go(func() {
		defer cancel()
		defer s.cancels.Delete(string(id))
		s.turn.Lock()
		defer s.turn.Unlock()
		why, err := explain(ctx, s.env, p.TextDocument.URI, p.Position.Line+1, buffer)
		switch {
		case ctx.Err() != nil:
			s.refuse(id, codeCancelled, "cancelled")
		case err != nil:
			// Untracked files and the like are everyday: an error would pop up.
			s.log(terminal.OneLine(strings.TrimSuffix(err.Error()+"; "+hint.Of(err), "; ")))
			s.reply(id, nil)
		case why.Show == nil && !why.Version.Origin.Credited():
			s.reply(id, nil)
		default:
			s.reply(id, object{"contents": describe(why).markup(markdown)})
		}
	})
}
