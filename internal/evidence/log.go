package evidence

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sort"
	"time"

	"github.com/git-ctx/ctx/internal/agent"
	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/system/disk"
)

// pageSize summaries at a time move from the head to a file that never changes,
// so that the head stays small however long the log is.
const pageSize = 64

// skimSize is the length of unread log of which too little would stay in the cache.
const skimSize = 4 * cacheWeight

// A head is the part of a log's index that every update rewrites.
type head struct {
	Stamp   uint64            `json:"stamp"` // of the log when it was last read to its end
	Session string            `json:"session"`
	First   time.Time         `json:"first"`
	Cursor  agent.Cursor      `json:"cursor"`
	Pages   []int64           `json:"pages"` // the last time in each
	Tail    []summary         `json:"tail"`  // the closed segments after the pages
	Open    *summary          `json:"open"`
	Paths   pathSet           `json:"paths"`   // of all segments
	Trees   []string          `json:"trees"`   // the work trees that it touched
	Aliases map[string]string `json:"aliases"` // other names of work trees
	Title   int               `json:"title"`   // the last segment that has one, or -1
	Secrets []int             `json:"secrets"` // the segments that show secret files
	Damaged int               `json:"damaged"` // records in closed segments
	Unknown bool              `json:"unknown"` // no record was understood
	Ahead   time.Duration     `json:"ahead"`   // how far the log's clock is; the summaries have this machine's times
}

// A logIndex is one log and the summaries of its segments.
type logIndex struct {
	agent.Log
	key   uint64
	index *Index

	head     *head // nil until the first update
	pages    map[int][]summary
	current  bool      // read in this run, well or badly
	err      error     // why not all of it could be
	lastStep time.Time // of those that were summarised in this run
}

// update reads what is new in the log. It fails only when ctx ends.
func (l *logIndex) update(ctx context.Context) error {
	if l.current || ctx.Err() != nil {
		return ctx.Err()
	}
	if l.head == nil {
		l.reset()
		if !disk.LoadJSON(l.path("head"), l.head) || l.head.Aliases == nil || len(l.head.Pages) > 0 && len(l.head.Tail) == 0 {
			l.reset()
		}
	}
	if l.head.Stamp != l.Stamp() {
		if l.err = l.scan(ctx); errors.Is(l.err, agent.ErrReplaced) {
			l.reset()
			l.err = l.scan(ctx)
		}
		if ahead := l.measureClock(); ahead != l.head.Ahead && l.err == nil && ctx.Err() == nil {
			l.reset()
			l.head.Ahead = ahead
			l.err = l.scan(ctx)
		}
		if content, err := json.Marshal(l.head); err == nil {
			_ = disk.ReplaceCache(l.path("head"), content) // it is only a cache
		}
	} else if l.head.Unknown {
		l.err = agent.ErrUnknownLayout
	}
	l.current = ctx.Err() == nil
	return ctx.Err()
}

func (l *logIndex) reset() {
	l.head, l.pages = &head{Aliases: map[string]string{}, Title: -1}, map[int][]summary{}
	l.index.loaded.forget(l)
}

func (l *logIndex) scan(ctx context.Context) error {
	h := l.head
	h.Open, h.Stamp = nil, 0
	read := l.readAndCache
	if l.Size-h.Cursor.Offset > skimSize {
		read = l.skim
	}
	err := read(ctx)
	h.Unknown = errors.Is(err, agent.ErrUnknownLayout)
	if ctx.Err() == nil && (err == nil || h.Unknown) {
		h.Stamp = l.Stamp()
	}
	return err
}

// readAndCache summarises what is new, and keeps it for the commit to use.
func (l *logIndex) readAndCache(ctx context.Context) error {
	_, err := l.read(l.Log, l.head.Cursor, func(segment agent.Segment) bool {
		l.index.loaded.put(reference{l, l.closed()}, segment.Session)
		l.add(segment)
		return ctx.Err() == nil
	})
	return err
}

// skim only summarises what is new, so it needs no text of the files that were read.
// One processor parses the log while another summarises it.
func (l *logIndex) skim(ctx context.Context) (err error) {
	l.index.loaded.forget(l)
	log, from := l.Log, l.head.Cursor
	log.Reads = false
	segments := make(chan agent.Segment) // unbuffered, since one can take megabytes
	var crash any
	go func() {
		defer close(segments)
		defer func() { crash = recover() }()
		_, err = l.read(log, from, func(segment agent.Segment) bool {
			segments <- segment
			return ctx.Err() == nil
		})
	}()
	for segment := range segments {
		l.add(segment)
	}
	if crash != nil {
		panic(crash) // a hook recovers only on its own goroutine
	}
	return err
}

// add summarises a segment. The head keeps the latest, which the next commit will want.
func (l *logIndex) add(segment agent.Segment) {
	l.summarise(segment)
	if steps := segment.Session.Steps; len(steps) > 0 {
		l.lastStep = steps[len(steps)-1].Time
	}
	if h := l.head; len(h.Tail) >= pageSize+pageSize/4 && disk.SaveJSON(l.pagePath(len(h.Pages)), h.Tail[:pageSize]) == nil {
		h.Pages, h.Tail = append(h.Pages, h.Tail[pageSize-1].Last), h.Tail[pageSize:]
	}
}

func (l *logIndex) path(name string) string {
	return filepath.Join(l.index.dir, fmt.Sprintf("%016x.%s", l.key, name))
}

func (l *logIndex) pagePath(page int) string { return l.path(fmt.Sprint(page)) }

// session names the session that the log is part of.
func (l *logIndex) session() provenance.SessionName {
	if l.head == nil {
		return provenance.SessionName{Agent: l.Agent, ID: l.Session}
	}
	return provenance.SessionName{Agent: l.Agent, ID: cmp.Or(l.head.Session, l.Session)}
}

func (l *logIndex) closed() int { return len(l.head.Pages)*pageSize + len(l.head.Tail) }

func (l *logIndex) len() int {
	if l.head.Open != nil {
		return l.closed() + 1
	}
	return l.closed()
}

func (l *logIndex) damaged() int {
	if l.head.Open != nil {
		return l.head.Damaged + l.head.Open.Damaged
	}
	return l.head.Damaged
}

// errStale means that the index and its log disagree. The next run starts afresh.
var errStale = errors.New("the index of the log was out of date")

// at returns the summary of a segment.
func (l *logIndex) at(i int) summary {
	if i == l.closed() {
		return *l.head.Open
	}
	page := i / pageSize
	if page >= len(l.head.Pages) {
		return l.head.Tail[i-len(l.head.Pages)*pageSize]
	}
	summaries, loaded := l.pages[page]
	if !loaded {
		if !disk.LoadJSON(l.pagePath(page), &summaries) || len(summaries) != pageSize {
			summaries = l.rebuildPage(page)
		}
		l.pages[page] = summaries
	}
	return summaries[i%pageSize]
}

// rebuildPage reads the log again, as far as a page that is missing or damaged.
func (l *logIndex) rebuildPage(page int) []summary {
	again := &logIndex{Log: l.Log, key: l.key, index: l.index}
	again.reset()
	end := (page + 1) * pageSize
	_, _ = l.read(l.Log, agent.Cursor{}, func(segment agent.Segment) bool { // the count below tells
		again.summarise(segment)
		return again.closed() < end
	})
	if again.closed() < end {
		l.discard()
		return make([]summary, pageSize)
	}
	summaries := again.head.Tail[end-pageSize : end]
	_ = disk.SaveJSON(l.pagePath(page), summaries) // it is only a cache
	return summaries
}

func (l *logIndex) discard() {
	l.err = fmt.Errorf("%s: %w", l.Path, errStale)
	_ = os.Remove(l.path("head")) // if it stays, the next run comes here again
}

// search returns the first segment that ends at or after t, or the number of
// segments if none does.
func (l *logIndex) search(t time.Time) int {
	at := millis(t)
	page := sort.Search(len(l.head.Pages), func(i int) bool { return l.head.Pages[i] >= at })
	start, end := page*pageSize, (page+1)*pageSize
	if page == len(l.head.Pages) {
		end = l.len()
	}
	return start + sort.Search(end-start, func(i int) bool { return l.at(start+i).Last >= at })
}

// lastBegunBy returns the last segment that may have begun by t, or -1.
func (l *logIndex) lastBegunBy(t time.Time) int {
	if l.head.First.IsZero() {
		return l.len() - 1
	}
	i := min(l.search(t.Add(time.Millisecond)), l.len()-1)
	for i+1 < l.len() && l.at(i+1).First <= t.UnixMilli() {
		i++
	}
	if i >= 0 && l.at(i).First > t.UnixMilli() {
		i--
	}
	return i
}
