package pathname

import "testing"

func TestResolve(t *testing.T) {
	for _, test := range [][3]string{
		{"/w", "a/../b", "/w/b"}, {"/", "a", "/a"}, {"/w", `a\b`, `/w/a\b`}, {"/w", "//tmp/a", "/tmp/a"}, {"", "a/", "a"},
		{"C:/w", `..\..\a`, "C:/a"}, {"", `c:\`, "C:/"}, {"", "/c:/w", "C:/w"},
		{"", `\\?\c:\w\a`, "C:/w/a"}, {"/w", "//?/C:/w", "C:/w"}, {"", `\\.\C:\w`, "C:/w"},
		{"", `\\?\UNC\host\share\a`, "//host/share/a"}, {"//host/share", `a\b`, "//host/share/a/b"},
		{"C:/w", "//host/share/a", "//host/share/a"}, {"", "//host/share", "//host/share"},
	} {
		if got := Resolve(test[0], test[1]); got != test[2] {
			t.Errorf("Resolve(%q, %q) = %q, want %q", test[0], test[1], got, test[2])
		}
	}
}

func TestRelative(t *testing.T) {
	roots := NewRoots([]string{"//host/share/shop", "C:/Shop", "/w/cafe\u0301"})
	for name, want := range map[string]string{
		"//HOST/share/shop/a": "a", "c:/shop/A": "A", "/w/caf\u00e9/a": "a",
		"//host/share/shop2/a": "", "D:/Shop/a": "", "/W/caf\u00e9/a": "",
	} {
		if got, inside := roots.Relative(name); inside != (want != "") || inside && got != want {
			t.Errorf("Relative(%q) = %q, %v, want %q", name, got, inside, want)
		}
	}
}

func TestSpellings(t *testing.T) {
	s := Spellings{}
	for _, name := range []string{"Src/App.py", "README", "readme"} {
		s.Add(name)
	}
	for name, want := range map[string]string{"src/app.py": "Src/App.py", "SRC": "Src", "readme": "readme", "README": "README", "Other": "Other"} {
		if got := s.Of(name); got != want {
			t.Errorf("Of(%q) = %q, want %q", name, got, want)
		}
	}
}
