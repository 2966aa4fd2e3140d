package git

import (
	"bytes"
	"context"
	"fmt"
	"strconv"
	"strings"
	"time"
)

// BlameOptions says what to blame. The zero values are git's defaults.
type BlameOptions struct {
	Path     string // from the root
	Revision string // empty for the work tree
	// Contents, if not nil, stands for the work tree's file: an editor's buffer.
	Contents    []byte
	Ranges      []string // -L
	IgnoreSpace bool     // -w
	// Moves and Copies have an item for each -M and -C: its number, or 0 for none.
	Moves, Copies   []uint
	FirstParent     bool
	Since           string // a date in any of git's forms
	IgnoreRevs      []string
	IgnoreRevsFiles []string
}

// A BlamedLine is a line, and where the commit that last changed it had it.
type BlamedLine struct {
	Number     int
	Text       string
	Commit     *Commit // with only its id, signatures and subject; the id is zeros if the line is not committed
	OrigPath   string
	OrigNumber int
	OldPath    string // the file's name before that commit; empty if it was new
	Boundary   bool   // git could not look behind the commit
}

// Uncommitted reports whether the line is only in the work tree or the index.
func (l BlamedLine) Uncommitted() bool { return blobID(l.Commit.ID) == "" }

// Blame runs git blame.
func (r *Repo) Blame(ctx context.Context, opts BlameOptions) ([]BlamedLine, error) {
	command := r.Command(ctx, opts.args()...)
	if opts.Contents != nil {
		command.Input(bytes.NewReader(opts.Contents))
	}
	out, err := command.Output()
	if err != nil {
		return nil, err
	}
	return parseBlame(string(out))
}

func (o BlameOptions) args() []string {
	args := []string{"blame", "--porcelain", "--no-textconv", "--no-progress", "--encoding=UTF-8"}
	flag := func(on bool, name string) {
		if on {
			args = append(args, name)
		}
	}
	each := func(prefix string, values []string) {
		for _, value := range values {
			args = append(args, prefix+value)
		}
	}
	scored := func(name string, scores []uint) {
		for _, score := range scores {
			flag(score == 0, name)
			flag(score > 0, fmt.Sprint(name, score))
		}
	}
	flag(o.IgnoreSpace, "-w")
	flag(o.FirstParent, "--first-parent")
	flag(o.Since != "", "--since="+o.Since)
	flag(o.Contents != nil, "--contents=-")
	scored("-M", o.Moves)
	scored("-C", o.Copies)
	for _, lines := range o.Ranges {
		args = append(args, "-L", lines)
	}
	each("--ignore-rev=", o.IgnoreRevs)
	each("--ignore-revs-file=", o.IgnoreRevsFiles)
	// Blame has no --end-of-options, and no revision starts with a dash.
	if strings.HasPrefix(o.Revision, "-") {
		o.Revision = "refs/" + o.Revision
	}
	flag(o.Revision != "", o.Revision)
	return append(args, "--", o.Path)
}

// parseBlame reads the porcelain format, which describes each commit once and
// repeats a file's name only for a commit that has several.
func parseBlame(out string) ([]BlamedLine, error) {
	var lines []BlamedLine
	latest := map[string]*BlamedLine{} // by commit
	var current *BlamedLine
	previous := ""
	for record := range strings.Lines(out) {
		record = strings.TrimSuffix(record, "\n")
		key, value, _ := strings.Cut(record, " ")
		switch {
		case current == nil:
			if latest[key] == nil {
				latest[key] = &BlamedLine{Commit: &Commit{ID: key}}
			}
			current, previous = latest[key], ""
			orig, rest, _ := strings.Cut(value, " ")
			final, _, _ := strings.Cut(rest, " ")
			current.OrigNumber, _ = strconv.Atoi(orig)
			current.Number, _ = strconv.Atoi(final)
			if !IsID(key) || current.OrigNumber < 1 || current.Number < 1 {
				return nil, fmt.Errorf("git blame: unexpected line %q", record)
			}
		case strings.HasPrefix(record, "\t"):
			current.Text = record[1:]
			lines, current = append(lines, *current), nil
		case key == "previous":
			_, previous, _ = strings.Cut(value, " ")
		case key == "filename":
			current.OrigPath, current.OldPath = unquotePath(value), unquotePath(previous)
		case key == "boundary":
			current.Boundary = true
		default:
			current.Commit.setBlameField(key, value)
		}
	}
	return lines, nil
}

func (c *Commit) setBlameField(key, value string) {
	role, field, _ := strings.Cut(key, "-")
	switch role {
	case "summary":
		c.Message = value
	case "author":
		c.Author.setBlameField(field, value)
	case "committer":
		c.Committer.setBlameField(field, value)
	}
}

func (s *Signature) setBlameField(field, value string) {
	switch field {
	case "":
		s.Name = value
	case "mail":
		s.Email = strings.Trim(value, "<>")
	case "time":
		seconds, _ := strconv.ParseInt(value, 10, 64) // a commit with a broken date is still a commit
		s.When = time.Unix(seconds, 0).UTC()
	case "tz":
		if zone, err := time.Parse("-0700", value); err == nil {
			_, offset := zone.Zone()
			s.When = s.When.In(time.FixedZone("", offset))
		}
	}
}

// unquotePath undoes git's quoting, whose escapes are all Go's too.
func unquotePath(path string) string {
	if !strings.HasPrefix(path, `"`) {
		return path
	}
	var plain []byte
	for rest := strings.TrimSuffix(path[1:], `"`); rest != ""; {
		if rest[0] != '\\' {
			plain, rest = append(plain, rest[0]), rest[1:]
			continue
		}
		value, _, tail, err := strconv.UnquoteChar(rest, '"')
		if err != nil {
			return path
		}
		plain, rest = append(plain, byte(value)), tail
	}
	return string(plain)
}
