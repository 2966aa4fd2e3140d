package provenance_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/git-ctx/ctx/internal/provenance"
)

// grown returns a commit, and the session that made it by inserting a line
// after every hundredth of each file. A person then replaced every thousandth.
func grown(count, length int, line func(i int) string) provenance.Input {
	in := provenance.Input{Roots: []string{root}, Since: epoch, Sessions: []provenance.Session{{Agent: "demo", ID: "s"}}}
	for n := range count {
		path := fmt.Sprintf("pkg%d/file%d.go", n/50, n)
		change := provenance.Change{Path: path, OldPath: path, Blob: "b"}
		var written []string
		for i := range length {
			text := line(i)
			change.Old, written = append(change.Old, text), append(written, text)
			if i%1000 == 500 {
				change.Removed, change.Added = append(change.Removed, i), append(change.Added, len(change.New))
				text = fmt.Sprintf("\tmine(%d)", i)
			}
			if change.New = append(change.New, text); i%100 == 0 {
				change.Added = append(change.Added, len(change.New))
				change.New, written = append(change.New, "\ttrace(request)"), append(written, "\ttrace(request)")
			}
		}
		write := provenance.Edit{Op: provenance.OpWrite, Path: root + "/" + path, New: strings.Join(written, "\n"), Before: new(strings.Join(change.Old, "\n"))}
		call := &provenance.Call{Action: provenance.ActionEdit, Target: write.Path, Dir: root, Outcome: provenance.Succeeded, Edits: []provenance.Edit{write}}
		step := provenance.Step{ID: fmt.Sprint("c", n), Kind: provenance.ToolCall, Time: epoch.Add(time.Duration(1+n) * time.Minute), Call: call}
		in.Changes, in.Sessions[0].Steps = append(in.Changes, change), append(in.Sessions[0].Steps, step)
	}
	return in
}

func distinct(i int) string { return fmt.Sprintf("\tvalue%d := compute(input, %d)", i, i) }

// repeated returns a source of lines that has only four to choose from.
func repeated() func(int) string {
	random := rand.New(rand.NewPCG(1, 2))
	return func(int) string { return []string{"\t}", "\treturn nil", "", "\tcount++"}[random.IntN(4)] }
}

// Each pair of sizes shows how cost grows: ten times the work should take about
// ten times as long.
func benchmarkSizes(b *testing.B, run func(b *testing.B, in provenance.Input)) {
	for _, size := range []struct {
		name          string
		count, length int
		line          func(int) string
	}{
		{"typical", 3, 400, distinct},
		{"lines=10000", 1, 10_000, repeated()}, {"lines=100000", 1, 100_000, repeated()},
		{"files=500", 500, 50, distinct}, {"files=5000", 5000, 50, distinct},
	} {
		b.Run(size.name, func(b *testing.B) {
			b.ReportAllocs()
			run(b, grown(size.count, size.length, size.line))
		})
	}
}

func BenchmarkAttribute(b *testing.B) {
	benchmarkSizes(b, func(b *testing.B, in provenance.Input) {
		for b.Loop() {
			if result := provenance.Attribute(in); len(result.Claims) != len(in.Changes) {
				b.Fatalf("%d claims", len(result.Claims))
			}
		}
	})
}

// BenchmarkAttributeReplaced is the worst case: a person replaced every line of
// the agent's with one that is much like it.
func BenchmarkAttributeReplaced(b *testing.B) {
	for _, length := range []int{10_000, 100_000} {
		in := grown(1, length, distinct)
		change := &in.Changes[0]
		*change = provenance.Change{Path: change.Path, Blob: "b"}
		in.Sessions[0].Steps[0].Call.Edits[0].Before = nil
		for i := range length {
			change.New, change.Added = append(change.New, distinct(length+i)), append(change.Added, i)
		}
		b.Run(fmt.Sprint("lines=", length), func(b *testing.B) {
			for b.Loop() {
				if result := provenance.Attribute(in); len(result.Claims) > 0 {
					b.Fatal("a person's lines were claimed")
				}
			}
		})
	}
}

func BenchmarkResolveRewritten(b *testing.B) {
	benchmarkSizes(b, func(b *testing.B, in provenance.Input) {
		claims := provenance.Attribute(in).Claims
		for i := range claims {
			claims[i].Blob = "another"
		}
		for b.Loop() {
			byPath := provenance.Distribute(in.Changes, claims)
			for _, change := range in.Changes {
				provenance.Resolve(change, byPath[change.Path])
			}
		}
	})
}

func TestLargeFileOfRepeatedLines(t *testing.T) {
	in := grown(1, 20_000, repeated())
	change := in.Changes[0]
	for j, source := range provenance.Resolve(change, provenance.Attribute(in).Claims) {
		if want := strings.Contains(change.New[j], "trace") && slices.Contains(change.Added, j); source.Origin.Credited() != want {
			t.Fatalf("line %d, %q, is %s", j+1, change.New[j], source.Origin)
		}
	}
}
