package redact

import (
	"encoding/base64"
	"encoding/json"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/git-ctx/ctx/internal/provenance"
)

func TestIsSecretFile(t *testing.T) {
	for want, names := range map[bool]string{
		true: `.env /a/.env.local prod.env C:\a\.ENV .envrc /h/.ssh/id_ed25519 tls.key /h/.aws/credentials config/secrets.yml ` +
			`.npmrc /h/.kube/config /run/secrets/db prod.tfvars .env.production.bak`,
		false: `.env.example .env.local.sample id_rsa.pub env.go secrets.py credentials.md config config.json src/secrets/store.go README /`,
	} {
		for name := range strings.FieldsSeq(names) {
			if IsSecretFile(name) != want {
				t.Errorf("IsSecretFile(%q) = %v", name, !want)
			}
		}
	}
}

func command(line, output string) *provenance.Call {
	return &provenance.Call{Action: provenance.ActionCommand, Target: line, Output: output}
}

func TestRevealsSecrets(t *testing.T) {
	for want, lines := range map[bool][]string{
		true: {
			"cat .env", "cd app && grep -n KEY ./.env.local", "ssh box 'cat /srv/.env'", "printenv", "env | sort", "echo $API_TOKEN",
			"git show HEAD:.env", "gh auth token", "docker exec app env", "echo $(cat .env)", "export -p",
		},
		false: {"ls -la .env", "cat .env.example", "git add .env", "env GOOS=linux go build", "set -e", "grep secret main.go", "echo $HOME", ""},
	} {
		for _, line := range lines {
			if RevealsSecrets(command(line, "")) != want {
				t.Errorf("RevealsSecrets(%q) = %v", line, !want)
			}
		}
	}
}

func sessionOf(call *provenance.Call, message string) provenance.Session {
	return provenance.Session{Steps: []provenance.Step{{Kind: provenance.Message, Text: message}, {Kind: provenance.ToolCall, Call: call}}}
}

func TestPrintedValuesAreHiddenWhereverTheyRecur(t *testing.T) {
	const value = "plum" + "-orchard&9"
	for name, call := range map[string]*provenance.Call{
		"cat":      command("cat .env", "# ours\r\nAPP_NAME=shopfront\r\nexport VENDOR=\""+value+"\" # new\r\n"),
		"grep":     command("grep -rn VENDOR .env src", ".env:3:VENDOR="+value+"\nsrc/a.go:9: x := shopfront()"),
		"cut":      command("grep VENDOR .env | cut -d= -f2", value+"\n"),
		"printenv": command("printenv", "PWD=/srv/shopfront\nUSER=shopfront\nVENDOR_TOKEN="+value),
		"heredoc":  command("cat > .env <<E\nVENDOR="+value+"\nE", ""),
		"read":     {Action: provenance.ActionRead, Target: "/a/.env", Output: "     1→VENDOR=" + value + "\n     2\tDEBUG=true"},
		"yaml":     {Action: provenance.ActionRead, Target: "/a/secrets.yml", Output: "vendor:\n  code: " + value},
		"write":    {Action: provenance.ActionEdit, Edits: []provenance.Edit{{Path: "/a/.env", New: "VENDOR=" + value}}},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRedactor(t, Options{})
			encoded := base64.RawStdEncoding.EncodeToString([]byte(value))
			session := sessionOf(call, "shopfront is true to "+value+", ?q=plum-orchard%269 and "+encoded)
			r.Learn(session)
			got := r.Session(session)
			if want := "shopfront is true to [REDACTED], ?q=[REDACTED] and [REDACTED]"; got.Steps[0].Text != want {
				t.Errorf("message = %q", got.Steps[0].Text)
			}
			if all := marshal(t, got); strings.Contains(all, "plum") {
				t.Errorf("leak in %s", all)
			}
		})
	}
}

func TestShortValuesAreHiddenOnlyInTheirSetting(t *testing.T) {
	r := newRedactor(t, Options{})
	r.Learn(sessionOf(command("source .env && make", "DOOR=4711\nError: missing-target"), ""))
	if got, want := r.Text("DOOR=4711, 4711 tests, missing-target"), "DOOR=[REDACTED], 4711 tests, missing-target"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestPasswordFromAPromptIsHiddenInCommands(t *testing.T) {
	r := newRedactor(t, Options{})
	r.Learn(sessionOf(nil, "the password is hunter"+"2"))
	if got := r.Text("./connect bob hunter" + "2"); got != "./connect bob [REDACTED]" {
		t.Errorf("got %q", got)
	}
}

func TestAGeneratedSecretIsHiddenWhereItIsUsed(t *testing.T) {
	r, key := newRedactor(t, Options{}), fake(hexDigits, 64)
	r.Learn(sessionOf(command("openssl rand -hex 32", key+"\n"), ""))
	if got := r.Text("./sign " + key); got != "./sign [REDACTED]" {
		t.Errorf("got %q", got)
	}
}

func TestLearnEnvFileKnowsACutOffToken(t *testing.T) {
	r, token := newRedactor(t, Options{}), fake(hexDigits, 48)
	r.learnEnvFile([]byte("VENDOR=" + token + "\n"))
	if got := r.Text(token[:20] + " … " + token[25:]); got != "[REDACTED] … [REDACTED]" {
		t.Errorf("got %q", got)
	}
}

func TestLearnEnvFileReadsEachWayOfSavingOne(t *testing.T) {
	for _, content := range []string{
		"V=plum-tree", "\ufeffV=plum-tree\r\n", "A=1\rV = 'plum-tree' \r", "export V=plum-tree # ours\n", "V: plum-tree\n",
		"\xff\xfe" + strings.Join(strings.Split("V=plum-tree\r\n", ""), "\x00") + "\x00",
	} {
		r := newRedactor(t, Options{})
		r.learnEnvFile([]byte(content))
		if got := r.Text("a plum-tree"); got != "a [REDACTED]" {
			t.Errorf("after %q: %q", content, got)
		}
	}
}

func TestSessionRedactsEveryTextOfACopy(t *testing.T) {
	const text = "ann@example.com"
	session := provenance.Session{Dir: text, Title: text, Steps: []provenance.Step{{Text: text, Call: &provenance.Call{
		Target: text, Dir: text, Output: text, Excerpts: []provenance.Excerpt{{Path: text, Text: text}},
		Edits: []provenance.Edit{{
			Path: text, From: text, Old: text, New: text, Before: new(text),
			Hunks: []provenance.Hunk{{Lines: []string{"+" + text, ""}}},
		}},
	}}}}
	before := marshal(t, session)
	got := marshal(t, newRedactor(t, Options{}).Session(session))
	if want := strings.ReplaceAll(before, text, "[REDACTED-EMAIL]"); got != want {
		t.Errorf("got %s\nwant %s", got, want)
	}
	if marshal(t, session) != before {
		t.Error("the original changed")
	}
}

func marshal(t rapid.TB, value any) string {
	t.Helper()
	data, err := json.Marshal(value)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestJSON(t *testing.T) {
	r, id := newRedactor(t, Options{}), fake(base62, 32)
	for record, want := range map[string]string{
		`{ "a": [1.5e3, "caf\u00e9"], "id": "` + id + `", "input_tokens": 12345 }`:         "",
		`{"text":"<b>\nann\u0040example.com\"", "x":"` + id + `"}`:                         `{"text":"<b>\n[REDACTED-EMAIL]\"", "x":"[REDACTED]"}`,
		`{"password":"plum","db":{"passwd":123456},"ann@example.com":null}`:                `{"password":"[REDACTED]","db":{"passwd":"[REDACTED]"},"[REDACTED-EMAIL]":null}`,
		`[{"name":"DB_PASSWORD","value":"plum"},{"value":"plum"}]`:                         `[{"name":"DB_PASSWORD","value":"[REDACTED]"},{"value":"plum"}]`,
		`{"traceId":"` + fake(hexDigits, 32) + `","stdout":"` + fake(hexDigits, 48) + `"}`: `{"traceId":"` + fake(hexDigits, 32) + `","stdout":"[REDACTED]"}`,
		`{"lines":["+pwd:","+  plum22"],"text":"pwd:\n  plum22"}`:                          `{"lines":["+pwd:","+  [REDACTED]"],"text":"pwd:\n  [REDACTED]"}`,
		`{"cut":"ann@example.com and`:                                                      `{"cut":"[REDACTED-EMAIL] and`,
	} {
		if want == "" {
			want = record
		}
		if got := string(r.JSON([]byte(record))); got != want {
			t.Errorf("JSON(%s) = %s", record, got)
		}
	}
}
