package archive

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/git-ctx/ctx/internal/system/lazyjson"
)

const (
	maxRecord = 64 << 20
	// removed replaces text that must not be kept. As a line of its own it is a
	// damaged record, which keeps the numbers of the later ones.
	removed = "[REMOVED]"
)

// eachLine gives out lines with their endings. One past maxRecord is cut short
// for visit, which must not keep it, and is marked.
func eachLine(input io.Reader, visit func(line []byte, tooLong bool) error) error {
	reader := bufio.NewReaderSize(input, 128<<10)
	var line []byte
	for {
		piece, err := reader.ReadSlice('\n')
		if len(line) <= maxRecord {
			line = append(line, piece...)
		}
		if errors.Is(err, bufio.ErrBufferFull) {
			continue
		}
		if len(line) > 0 {
			if err := visit(line, len(line) > maxRecord); err != nil {
				return err
			}
		}
		if line = line[:0]; errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
	}
}

// A field is a string or a number in a record, with the name that it is under.
type field struct {
	name       string
	value      gjson.Result
	start, end int
	isName     bool // the value is the name of a member
	inPayload  bool // it is within what a tool was given or gave back
}

// eachField walks JSON, valid or not.
func eachField(record []byte, visit func(field)) {
	text, name := string(record), ""
	var depth, payload int // payload is the depth at which one began, or 0
	for start, end := range lazyjson.Tokens(record) {
		switch text[start] {
		case '{', '[':
			if depth++; payload == 0 && isPayload(name) {
				payload = depth
			}
			name = ""
		case '}', ']':
			if depth == payload {
				payload = 0
			}
			depth, name = depth-1, ""
		default:
			f := field{name, gjson.Parse(text[start:end]), start, end, lazyjson.IsKey(record, end), payload > 0}
			if visit(f); f.isName {
				name = f.value.Str
			}
		}
	}
}

func isPayload(name string) bool {
	return slices.Contains([]string{"input", "args", "arguments", "toolUseResult", "structuredContent", "response"}, name)
}

// hollow returns a record without its text, but for a spared one. What says that
// it happened stays: kinds, ids, times, tools, models, outcomes and counts.
func hollow(record []byte, spared string) []byte {
	if !json.Valid(record) {
		return []byte(removed)
	}
	var out []byte
	copied := 0
	eachField(record, func(f field) {
		if f.value.Type == gjson.String && f.value.Str != "" && f.value.Str != spared && !isStructure(f) {
			out, copied = append(append(out, record[copied:f.start]...), `"`+removed+`"`...), f.end
		}
	})
	return append(out, record[copied:]...)
}

func isStructure(f field) bool {
	const maxWord = 128
	isWord := len(f.value.Str) <= maxWord && !strings.ContainsAny(f.value.Str, " \n")
	if f.isName {
		return isWord && !strings.ContainsAny(f.value.Str, `/\`)
	}
	name := strings.ToLower(f.name)
	if f.inPayload {
		return false
	}
	if name == "cwd" || name == "directory" {
		return true
	}
	return isWord && (strings.HasSuffix(name, "id") || slices.Contains([]string{
		"type", "subtype", "role", "kind", "name", "tool", "toolname", "model", "status", "operation", "version",
		"timestamp", "starttime", "projecthash", "root", "part", "stop_reason", "entrypoint",
	}, name) || f.name == "message" && strings.HasPrefix(f.value.Str, "msg_"))
}

// timeOf returns the first time in a record, or zero.
func timeOf(record []byte) (when time.Time) {
	eachField(record, func(f field) {
		if f.isName || !when.IsZero() || !slices.Contains([]string{"timestamp", "startTime", "created", "start", "ts"}, f.name) {
			return
		}
		const earliestMillis = 1e12
		if f.value.Num > earliestMillis {
			when = time.UnixMilli(f.value.Int())
		} else {
			when = f.value.Time()
		}
	})
	return when
}

// linksOf returns the ids of sessions and traces that a record names.
func linksOf(record []byte) (ids []string) {
	eachField(record, func(f field) {
		if !f.isName && f.value.Str != "" && slices.Contains([]string{"traceId", "trace_id", "sessionId", "session_id"}, f.name) {
			ids = append(ids, strings.Clone(f.value.Str))
		}
	})
	return ids
}

func cutEnding(line []byte) (record, ending []byte) {
	record = bytes.TrimRight(line, "\r\n")
	return bytes.TrimPrefix(record, []byte("\ufeff")), line[len(record):]
}
