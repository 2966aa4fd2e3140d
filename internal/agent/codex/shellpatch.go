package codex

import (
	"strings"

	"github.com/git-ctx/ctx/internal/agent/patch"
	"github.com/git-ctx/ctx/internal/provenance"
)

// patchesIn returns the edits that a shell command gives to apply_patch, which
// Codex puts on the PATH. It logs none for a patch among other commands.
func patchesIn(call *provenance.Call) (edits []provenance.Edit) {
	if !strings.Contains(call.Target, "*** Begin Patch") {
		return nil
	}
	for _, handed := range provenance.CommandOf(call).Summarize().Patches {
		edits = append(edits, patch.Edits(handed.Text, handed.Dir)...)
	}
	return edits
}
