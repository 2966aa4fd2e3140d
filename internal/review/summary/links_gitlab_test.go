package summary

import "testing"

func TestLinksOnGitLab(t *testing.T) {
	const project = "https://lab.example/a/b"
	p := page{Report: &Report{Head: "abc"}, pullURL: project + "/-/merge_requests/3"}
	for got, want := range map[string]string{
		p.fileLink("abc", 0):         "[`abc`](" + p.pullURL + "/diffs#a9993e364706816aba3e25717850c26c9cd0d89d)",
		p.fileLink("x/a (1)#.py", 4): "[`x/a (1)#.py`](" + project + "/-/blob/abc/x/a%20%281%29%23.py?plain=1#L4)",
		p.commitLink("abc"):          "[`abc`](" + p.pullURL + "/diffs?commit_id=abc)",
	} {
		if got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
