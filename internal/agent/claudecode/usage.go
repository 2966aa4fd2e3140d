package claudecode

import (
	"cmp"
	"strings"
	"time"

	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/system/lazyjson"
)

func usage(record lazyjson.Value) provenance.Usage {
	message := record.Get("message")
	counts := message.Get("usage")
	tokens := provenance.Tokens{
		Input:      counts.Get("input_tokens").Int(),
		Output:     counts.Get("output_tokens").Int(),
		CacheRead:  counts.Get("cache_read_input_tokens").Int(),
		CacheWrite: counts.Get("cache_creation_input_tokens").Int(),
	}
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
		d.b.Charge(provenance.Charge{Model: model, Until: until, USD: used.Get("costUSD").Float(), Tokens: provenance.Tokens{
			Input: used.Get("inputTokens").Int(), Output: used.Get("outputTokens").Int(),
			CacheRead: used.Get("cacheReadInputTokens").Int(), CacheWrite: used.Get("cacheCreationInputTokens").Int(),
		}})
	}
}
