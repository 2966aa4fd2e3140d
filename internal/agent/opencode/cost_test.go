package opencode_test

import (
	"path/filepath"
	"slices"
	"testing"

	"github.com/git-ctx/ctx/internal/agent/opencode"
	"github.com/git-ctx/ctx/internal/agent/readertest"
	"github.com/git-ctx/ctx/internal/agent/source"
	"github.com/git-ctx/ctx/internal/provenance"
)

func wantCosts(t *testing.T, session provenance.Session, want ...float64) {
	t.Helper()
	var got []float64
	for _, u := range session.Usage {
		got = append(got, u.USD)
	}
	if !slices.Equal(got, want) {
		t.Errorf("%s's responses cost %v, want %v", session.Agent, got, want)
	}
}

func TestResponsesHaveTheAgentsOwnCost(t *testing.T) {
	r := start(t)
	r.put(1, user, text("Add the tax"))
	r.put(2, `{"role":"assistant","time":{"completed":1},"tokens":{"input":9},"cost":0.25}`, text("Added."))
	r.put(3, `{"role":"assistant","time":{"completed":1},"tokens":{"input":9}}`, text("Done."))
	wantCosts(t, r.read(), 0.25, 0)

	kilo := filepath.Join(t.TempDir(), "kilo.db")
	r.exec(`VACUUM INTO ?`, kilo)
	logs, err := opencode.Kilo().Find(readertest.Env("", "KILO_DB", kilo), source.Scope{})
	must(t, err)
	session, _ := readertest.Read(t, opencode.Kilo(), logs[0])
	wantCosts(t, session, 0.25, 0)
}

func TestResponsesAndCompactionHaveOpenCode2sOwnCost(t *testing.T) {
	r := startNew(t)
	r.putNew(1, "assistant", `{"time":{"completed":1},"tokens":{"input":9},"cost":0.25,"content":[]}`)
	r.putNew(2, "compaction", `{"tokens":{"input":9},"cost":0.5}`)
	wantCosts(t, r.read(), 0.25, 0.5)
}
