package archive

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/git-ctx/ctx/internal/agent"
	"github.com/git-ctx/ctx/internal/redact"
	"github.com/git-ctx/ctx/internal/store/notes"
	"github.com/git-ctx/ctx/internal/system/plaintext"
)

// errNotText means that a file cannot be redacted, and so is left out.
var errNotText = errors.New("it is not text")

// A sieve passes what may be kept of one session.
type sieve struct {
	ledger    ledger
	standIns  standIns
	redactor  *redact.Redactor // nil if the text was redacted before
	exclusion *exclusion       // nil outside any repository
}

// pour copies content, and notes in the label what it did. Keep, unless it is
// nil, chooses among the lines.
func (s sieve) pour(ctx context.Context, w io.Writer, input io.Reader, l *label, keep func([]byte) bool) error {
	p := pouring{sieve: s, label: l, gone: map[string]bool{}}
	defer func() { l.Erased = s.ledger.digest(*l) }()
	if l.Whole {
		return p.whole(ctx, w, input)
	}
	return eachLine(input, func(line []byte, tooLong bool) error {
		record, ending := cutEnding(line)
		switch {
		case tooLong:
			record, ending = []byte(removed), []byte("\n")
		case keep != nil && !keep(record):
			return nil
		case len(ending) == 0 && !json.Valid(record):
			return nil // half of a secret would not be recognised
		default:
			record = p.clean(ctx, record)
		}
		_, err := w.Write(slices.Concat(record, ending))
		return errors.Join(err, ctx.Err())
	})
}

// A pouring is a sieve at work on one file.
type pouring struct {
	sieve
	label  *label
	recent bool            // a record was from after the session's cut
	gone   map[string]bool // how the forgotten texts start
}

func (p *pouring) whole(ctx context.Context, w io.Writer, input io.Reader) error {
	text, err := io.ReadAll(io.LimitReader(input, maxRecord+1))
	switch {
	case err != nil:
		return err
	case len(text) > maxRecord:
		return fmt.Errorf("it is larger than %d MB", maxRecord>>20)
	}
	text, err = plaintext.Decode(text)
	if p.label.Kind != kindLog && (err != nil || bytes.IndexByte(text, 0) >= 0) {
		return errNotText
	}
	_, err = w.Write(p.clean(ctx, text))
	return err
}

func (p *pouring) clean(ctx context.Context, record []byte) []byte {
	if len(record) == 0 {
		return record
	}
	if p.isForgotten(record) {
		eachStart(record, func(start string) { p.gone[strings.Clone(start)] = true })
		record = hollow(record, "")
	} else if p.repeatsForgotten(record) {
		record = hollow(record, "")
	} else if spared, found := p.exclusion.concerns(ctx, record); found {
		record = hollow(record, spared)
	}
	if p.redactor == nil {
		return record
	}
	return p.redactor.JSON(p.standIns.apply(record))
}

func (p *pouring) isForgotten(record []byte) bool {
	l := p.label
	if l.Kind != kindLog {
		return false
	}
	key := l.key()
	if other := gjson.GetBytes(record, "sessionId").Str; other != "" && other != l.Session {
		if key = notes.SessionKey(l.Agent, other); !slices.Contains(l.Quotes, key) {
			l.Quotes = append(l.Quotes, key)
		}
	}
	cut, named := p.ledger[key]
	if !named || cut.IsZero() {
		return named
	}
	// A record without a time is as old as the one before it.
	if when := timeOf(record); !when.IsZero() {
		p.recent = !when.Before(cut)
	}
	return !p.recent
}

// repeatsForgotten finds the records without a time in which an agent keeps a
// title or an earlier prompt at hand.
func (p *pouring) repeatsForgotten(record []byte) (found bool) {
	if len(p.gone) > 0 && timeOf(record).IsZero() {
		eachStart(record, func(start string) { found = found || p.gone[start] })
	}
	return found
}

// eachStart visits the start of each phrase that was said, since a repeat may be cut short.
func eachStart(record []byte, visit func(string)) {
	const shortest, longest = 12, 48
	eachField(record, func(f field) {
		if line, _, _ := strings.Cut(f.value.Str, "\n"); len(line) >= shortest && !f.isName && !f.inPayload && !isStructure(f) {
			visit(line[:min(len(line), longest)])
		}
	})
}

// An original is a file to be copied, or a log to be exported.
type original struct {
	label
	log   agent.Log // for a file that is no log, only the Path
	place string    // its path in a generation's folder
	keep  func(record []byte) bool
}

// copyTo passes an original through the sieve, into the archive.
func (a *Archive) copyTo(ctx context.Context, path string, from original, s sieve) error {
	input, err := from.open()
	if err != nil {
		return err
	}
	defer func() { _ = input.Close() }()
	l := from.label
	return a.write(path, &l, func(w io.Writer) error {
		sum, counted := sha256.New(), &io.LimitedReader{R: from.bounded(input), N: math.MaxInt64}
		err := s.pour(ctx, w, io.TeeReader(counted, sum), &l, from.keep)
		if l.Kind == kindLog {
			l.Length, l.Digest = math.MaxInt64-counted.N, hex.EncodeToString(sum.Sum(nil))
		}
		return err
	})
}

// siftAgain passes a copy through a sieve, for when its original cannot be used.
func (a *Archive) siftAgain(ctx context.Context, c stored, s sieve) error {
	input, err := agent.OpenFile(c.path)
	if err != nil {
		return err
	}
	return a.write(c.path, &c.label, func(w io.Writer) error {
		// Windows cannot replace a file that is open.
		return errors.Join(s.pour(ctx, w, input, &c.label, nil), input.Close())
	})
}

func (o original) open() (io.ReadCloser, error) {
	if !agent.NeedsExport(o.log) {
		return agent.OpenFile(o.log.Path)
	}
	reader, writer := io.Pipe()
	go func() { writer.CloseWithError(agent.Export(o.log, writer)) }()
	return reader, nil
}

// bounded leaves out what was added since the session's secrets were learnt.
func (o original) bounded(input io.Reader) io.Reader {
	if _, isPlainFile := input.(io.Seeker); isPlainFile && !o.Whole {
		return io.LimitReader(input, o.Size)
	}
	return input
}
