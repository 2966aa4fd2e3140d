package claudecode

import (
	"cmp"
	"strings"
	"time"

	"github.com/git-ctx/ctx/internal/agent/source"
	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/system/lazyjson"
)

func usage(record lazyjson.Value) provenance.Usage {
	message := record.Get("message")
	counts := message.Get("usage")
	tokens := source.Tokens(counts, "input_tokens", "output_tokens", "cache_read_input_tokens", "cache_creation_input_tokens")
	written := 0
	for block := range message.Get("content").Items() {
		written += len(block.Any("text", "thinking", "input").Raw())
	}
	return provenance.Usage{
		ID:        cmp.Or(message.Get("id"), record.Any("requestId", "uuid")).String(),
		Requested: record.Get("requestedModel").String(),
		Tokens:    tokens,
		HourWrite: counts.Get("cache_creation", "ephemeral_1h_input_tokens").Int(),
		USD:       record.Get("costUSD").Float(),
		// Some versions log the count from the start of the stream. Fast mode's tokens cost more.
		Understated: tokens.FallShortOf(written) || counts.Get("speed").Is("fast"),
	}
}

// charges reads the running totals that are written on leaving a session.
func (d *decoder) charges(record lazyjson.Value) {
	if record.Get("hasUnknownModelCost").Bool() {
		return
	}
	until := time.UnixMilli(d.Answered).UTC()
	for model, used := range record.Get("modelUsage").Fields() {
		model, _, _ = strings.Cut(model, "[") // responses do not name the size of the context
		tokens := source.Tokens(used, "inputTokens", "outputTokens", "cacheReadInputTokens", "cacheCreationInputTokens")
		d.b.Charge(provenance.Charge{Model: model, Until: until, USD: used.Get("costUSD").Float(), Tokens: tokens})
	}
}
