package codex

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/git-ctx/ctx/internal/provenance"
)

func TestInvocations(t *testing.T) {
	type fields = map[string]string
	for script, want := range map[string][]invocation{
		`text(await tools.exec_command({cmd: 'it\'s', "workdir": "/w", env: {cmd: "no"}, n: 1}))`: {
			{tool: "exec_command", fields: fields{"cmd": "it's", "workdir": "/w", "env": "", "n": ""}},
		},
		"const patch = `a\nb`\nconst cmd = \"ls\"; tools.apply_patch(patch); tools.exec_command({cmd})": {
			{tool: "apply_patch", text: "a\nb"}, {tool: "exec_command", fields: fields{"cmd": "ls"}},
		},
		`tools.a("\u00e9\x41\u{1F600}\ud83d\ude00\t\q\u12")`:           {{tool: "a", text: "éA😀😀\tqu12"}},
		"tools.a(String.raw`\\n`)":                                     {{tool: "a", text: `\n`}},
		"tools.a(`x${y}`); tools.b('x' + y); tools.c('x'.trim())":      {{tool: "a"}, {tool: "b"}, {tool: "c"}},
		"// tools.a()\n/* tools.b() */ text('tools.c()')":              nil,
		"x.split(/`/); n = (a) / 2; tools.a('b/c'); `${tools.b('d')}`": {{tool: "a", text: "b/c"}, {tool: "b", text: "d"}},
		"x.replace(/'/g, y)\ntools.a('cut":                             {{tool: "a"}},
	} {
		if diff := cmp.Diff(want, invocations(script), cmp.AllowUnexported(invocation{})); diff != "" {
			t.Errorf("%s:\n%s", script, diff)
		}
	}
}

func TestPatchesInFollowsTheShell(t *testing.T) {
	const body = "*** Begin Patch\n*** Add File: a\n+it's $1\n*** End Patch\n"
	direct, _ := commandLine([]string{"apply_patch", body})
	for command, want := range map[string]string{
		"cd sub; @'\n" + body + "'@ | apply_patch":                                    "/repo/sub/a",
		"$p = @'\n" + body + "'@\n& 'C:\\x\\codex.exe' --codex-run-as-apply-patch $p": "/repo/a",
		"cd sub && apply_patch <<'E'\n" + body + "E":                                  "/repo/sub/a",
		"(cd sub); apply_patch <<'E'\n" + body + "E":                                  "/repo/a",
		direct: "/repo/a",
		"cd $DIR && apply_patch <<'E'\n" + body + "E":  "",
		"apply_patch <<E\n" + body + "E":               "",
		"cat > example.patch <<'E'\n" + body + "E":     "",
		"apply_patch <<'E' | (\n" + body + "E\n# open": "",
	} {
		edits := patchesIn(&provenance.Call{Target: command, Dir: "/repo"})
		if want == "" && edits == nil {
			continue
		}
		if len(edits) != 1 || edits[0].Path != want || edits[0].New != "it's $1\n" {
			t.Errorf("%q gave %+v, want an edit of %q", command, edits, want)
		}
	}
}
