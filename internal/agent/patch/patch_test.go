package patch

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/git-ctx/ctx/internal/provenance"
)

func TestHunks(t *testing.T) {
	for name, test := range map[string]struct {
		diff string
		want []provenance.Hunk
	}{
		"headers and a missing newline": {
			"Index: a\n===\n--- a\n+++ a\n@@ -3 +3,2 @@ func f\n x\n+y\n\\ No newline at end of file\n",
			[]provenance.Hunk{{OldStart: 3, NewStart: 3, Lines: []string{" x", "+y"}}},
		},
		"text that looks like a header": {
			"@@ -1 +1 @@\n--- old\n+++ new\n--- next\n+++ next\n",
			[]provenance.Hunk{{OldStart: 1, NewStart: 1, Lines: []string{"--- old", "+++ new"}}},
		},
		"CRLF, a stripped blank line and a cut": {
			"@@ -1,2 +1 @@\r\n\r\n-a\r\n@@ -9,0 +9,5 @@\r\n+b",
			[]provenance.Hunk{{OldStart: 1, NewStart: 1, Lines: []string{" ", "-a"}}, {OldStart: 9, NewStart: 9, Lines: []string{"+b"}}},
		},
		"no hunk": {"+a\n@@ -x +1 @@\n+b\n", nil},
	} {
		if diff := cmp.Diff(test.want, Hunks(test.diff)); diff != "" {
			t.Errorf("%s:\n%s", name, diff)
		}
	}
}

func TestEdits(t *testing.T) {
	const text = `*** Begin Patch
*** Add File: new: one.txt
+a
+
+*** End Patch
*** Update File: /elsewhere/old.py
*** Move to: sub/../moved.py
-x
+y
@@ class A:
@@     def f():
 keep

 *** Delete File: quoted
+z
*** End of File
*** Delete File: gone
*** End Patch
*** Delete File: after
`
	want := []provenance.Edit{
		{Op: provenance.OpWrite, Path: "/repo/new: one.txt", New: "a\n\n*** End Patch\n"},
		{Op: provenance.OpMove, From: "/elsewhere/old.py", Path: "/repo/moved.py", Hunks: []provenance.Hunk{
			{Lines: []string{"-x", "+y"}},
			{Lines: []string{" keep", " ", " *** Delete File: quoted", "+z"}},
		}},
		{Op: provenance.OpDelete, Path: "/repo/gone"},
	}
	if diff := cmp.Diff(want, Edits(text, "/repo")); diff != "" {
		t.Error(diff)
	}
}
