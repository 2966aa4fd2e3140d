package cost

// ListDate is when the latest of the price lists behind this table was published.
const ListDate = "2026-11"

// A rate is US dollars for a million tokens of each kind.
type rate struct {
	model                                 string
	input, output, read, write, hourWrite float64
	long                                  surcharge
}

// A surcharge multiplies the price of a response whose prompt is above some size.
type surcharge struct {
	above         int64
	prompt, reply float64
}

// listed returns the vendors' standard prices. Where one names no price for
// writing to the cache, that is the price of input.
func listed() []rate {
	flat, over100k, over200k, over272k := surcharge{}, surcharge{100_000, 5, 5}, surcharge{200_000, 2, 1.5}, surcharge{272_000, 2, 1.5}
	return []rate{
		{"claude-fable-5-2", 8, 40, 0.2, 10, 16, flat},
		{"claude-fable-5-1", 10, 50, 0.25, 12.5, 20, flat},
		{"claude-fable-5", 10, 50, 1, 12.5, 20, flat},
		{"claude-opus-5-5", 4, 20, 0.2, 5, 8, flat},
		{"claude-opus-5", 5, 25, 0.5, 6.25, 10, flat},
		{"claude-opus-4-8", 5, 25, 0.5, 6.25, 10, flat},
		{"claude-opus-4-7", 5, 25, 0.5, 6.25, 10, flat},
		{"claude-opus-4-6", 5, 25, 0.5, 6.25, 10, flat},
		{"claude-opus-4-5", 5, 25, 0.5, 6.25, 10, flat},
		{"claude-opus-4-1", 15, 75, 1.5, 18.75, 30, flat},
		{"claude-opus-4", 15, 75, 1.5, 18.75, 30, flat},
		{"claude-sonnet-5-5", 2, 10, 0.1, 2.5, 4, flat},
		{"claude-sonnet-5", 2, 10, 0.2, 2.5, 4, flat},
		{"claude-sonnet-4-6", 3, 15, 0.3, 3.75, 6, flat},
		{"claude-sonnet-4-5", 3, 15, 0.3, 3.75, 6, over200k},
		{"claude-sonnet-4", 3, 15, 0.3, 3.75, 6, flat},
		{"claude-3-7-sonnet", 3, 15, 0.3, 3.75, 6, flat},
		{"claude-haiku-5-5", 0.1, 0.5, 0.01, 0.125, 0.2, over100k},
		{"claude-haiku-4-5", 1, 5, 0.1, 1.25, 2, flat},
		{"claude-3-5-haiku", 0.8, 4, 0.08, 1, 1.6, flat},

		{"gpt-6.2-astra", 8, 40, 0.4, 10, 10, over272k},
		{"gpt-6.2-sol", 2, 10, 0.1, 2.5, 2.5, over272k},
		{"gpt-6.1-sol", 2, 10, 0.1, 2.5, 2.5, over272k},
		{"gpt-6.1-terra", 1, 5, 0.05, 1.25, 1.25, over272k},
		{"gpt-6-astra", 10, 50, 1, 12.5, 12.5, over272k},
		{"gpt-6-sol", 2, 10, 0.2, 2.5, 2.5, over272k},
		{"gpt-6-luna", 0.1, 0.5, 0.01, 0.125, 0.125, over272k},
		{"gpt-5.6-sol", 4, 20, 0.4, 5, 5, over272k},
		{"gpt-5.6-terra", 2, 12, 0.2, 2.5, 2.5, over272k},
		{"gpt-5.6-luna", 0.2, 1.2, 0.02, 0.25, 0.25, over272k},
		{"gpt-5.5", 5, 30, 0.5, 5, 5, over272k},
		{"gpt-5.4", 2.5, 15, 0.25, 2.5, 2.5, over272k},
		{"gpt-5.4-mini", 0.75, 4.5, 0.075, 0.75, 0.75, flat},
		{"gpt-5.3-codex", 1.75, 14, 0.175, 1.75, 1.75, flat},
		{"gpt-5.2-codex", 1.75, 14, 0.175, 1.75, 1.75, flat},
		{"gpt-5.2", 1.75, 14, 0.175, 1.75, 1.75, flat},
		{"gpt-5.1-codex-max", 1.25, 10, 0.125, 1.25, 1.25, flat},
		{"gpt-5.1-codex-mini", 0.25, 2, 0.025, 0.25, 0.25, flat},
		{"gpt-5.1-codex", 1.25, 10, 0.125, 1.25, 1.25, flat},
		{"gpt-5.1", 1.25, 10, 0.125, 1.25, 1.25, flat},
		{"gpt-5-codex", 1.25, 10, 0.125, 1.25, 1.25, flat},
		{"gpt-5-mini", 0.25, 2, 0.025, 0.25, 0.25, flat},
		{"gpt-5", 1.25, 10, 0.125, 1.25, 1.25, flat},
		{"gpt-4.1", 2, 8, 0.5, 2, 2, flat},
		{"o4-mini", 1.1, 4.4, 0.275, 1.1, 1.1, flat},
		{"o3", 2, 8, 0.5, 2, 2, flat},

		{"gemini-3.5-flash", 1.5, 9, 0.15, 1.5, 1.5, flat},
		{"gemini-3.1-pro-preview", 2, 12, 0.2, 2, 2, over200k},
		{"gemini-3.1-flash-lite", 0.25, 1.5, 0.025, 0.25, 0.25, flat},
		{"gemini-3-flash-preview", 0.5, 3, 0.05, 0.5, 0.5, flat},
		{"gemini-2.5-pro", 1.25, 10, 0.125, 1.25, 1.25, over200k},
		{"gemini-2.5-flash", 0.3, 2.5, 0.03, 0.3, 0.3, flat},
		{"gemini-2.5-flash-lite", 0.1, 0.4, 0.01, 0.1, 0.1, flat},
	}
}
