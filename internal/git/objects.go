package git

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
)

// ErrMissing means that the repository has no object of the name asked for.
var ErrMissing = errors.New("no such object")

// An Object is a commit, tree, blob or tag.
type Object struct {
	ID   string
	Type string
	Size int64
	Data []byte // nil if Size is over the limit that the reader was given
}

// Objects reads any number of objects through one git process. It is not safe
// for concurrent use.
type Objects struct {
	command  *Command
	requests io.WriteCloser
	answers  *bufio.Reader
	closed   bool
}

// Objects starts a reader, which the caller must close.
func (r *Repo) Objects(ctx context.Context) (*Objects, error) {
	command := r.Command(ctx, "cat-file", "--batch")
	requests, err := command.cmd.StdinPipe()
	if err != nil {
		return nil, command.failure(err)
	}
	answers, err := command.start()
	if err != nil {
		return nil, err
	}
	return &Objects{command: command, requests: requests, answers: answers}, nil
}

// Get returns the object that name, such as an id or "HEAD:path", stands for.
// An object larger than limit bytes comes without its data.
func (o *Objects) Get(name string, limit int64) (Object, error) {
	if strings.ContainsAny(name, "\r\n") {
		return Object{}, fmt.Errorf("%q: %w", name, ErrMissing)
	}
	if _, err := io.WriteString(o.requests, name+"\n"); err != nil {
		return Object{}, cmp.Or(o.Close(), err)
	}
	object, err := readObject(o.answers, limit)
	if err != nil && !errors.Is(err, ErrMissing) {
		return Object{}, cmp.Or(o.Close(), err)
	}
	return object, err
}

// Close ends the process.
func (o *Objects) Close() error {
	if o.closed {
		return nil
	}
	o.closed = true
	_ = o.requests.Close() // Wait reports what matters
	return o.command.failure(o.command.cmd.Wait())
}

// readObject reads one answer of cat-file --batch.
func readObject(answers *bufio.Reader, limit int64) (Object, error) {
	header, err := answers.ReadString('\n')
	if err != nil {
		return Object{}, fmt.Errorf("reading from git cat-file: %w", err)
	}
	fields := strings.Fields(header)
	if len(fields) != 3 {
		return Object{}, fmt.Errorf("%s: %w", strings.TrimSpace(header), ErrMissing)
	}
	size, err := strconv.ParseInt(fields[2], 10, 64)
	if err != nil {
		return Object{}, fmt.Errorf("%s: %w", strings.TrimSpace(header), ErrMissing)
	}
	object := Object{ID: fields[0], Type: fields[1], Size: size}
	if size > limit {
		_, err = io.CopyN(io.Discard, answers, size+1)
		return object, err
	}
	data := make([]byte, size+1)
	_, err = io.ReadFull(answers, data)
	object.Data = data[:size]
	return object, err
}
