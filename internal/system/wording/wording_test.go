package wording

import "testing"

func TestWording(t *testing.T) {
	for _, c := range []struct{ got, want string }{
		{Number(999), "999"},
		{Number(int64(1234567)), "1,234,567"},
		{Number(-123456), "-123,456"},
		{Count(0, "file"), "0 files"},
		{Count(1, "file"), "1 file"},
		{Count(1000, "file"), "1,000 files"},
		{OneLine(" a\r\n\tb "), "a b"},
		{Clip("abc", 3, "..."), "abc"},
		{Clip("a中", 3, "..."), "a..."},
		{Backticks("a", 3), "```"},
		{Backticks("a `` b", 1), "```"},
	} {
		if c.got != c.want {
			t.Errorf("got %q, want %q", c.got, c.want)
		}
	}
}
