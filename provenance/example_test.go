package provenance_test

import (
	"fmt"

	"github.com/git-ctx/ctx/provenance"
)

func exampleSession() provenance.Session {
	return provenance.Session{Agent: "demo", ID: "s1", Steps: []provenance.Step{
		{ID: "p1", Kind: provenance.Prompt, Seq: 1, Text: "Add tax to /src/shop/cart.py"},
		{ID: "c1", Kind: provenance.ToolCall, Seq: 2, Call: &provenance.Call{
			Action: provenance.ActionCommand, Dir: "/src/shop", Outcome: provenance.Succeeded,
			Target: "cat >> cart.py <<'EOF'\ntax = total * 0.2\nprint(tax)\nEOF",
		}},
		{ID: "m1", Kind: provenance.Message, Seq: 3, Text: "Added."},
	}}
}

func ExampleAttribute() {
	// After the agent's work, a person changed the rate and added a line.
	change := provenance.Change{
		Path: "cart.py", OldPath: "cart.py", Blob: "b2",
		Old:   []string{"total = 10"},
		New:   []string{"total = 10", "tax = total * 0.25", "print(tax)", "save()"},
		Added: []int{1, 2, 3},
	}
	result := provenance.Attribute(provenance.Input{
		Roots:    []string{"/src/shop"},
		Changes:  []provenance.Change{change},
		Sessions: []provenance.Session{exampleSession()},
	})
	sources := provenance.Resolve(change, result.Claims)
	for _, i := range change.Added {
		fmt.Printf("%-6s %s\n", sources[i].Origin, change.New[i])
	}
	// Output:
	// edited tax = total * 0.25
	// agent  print(tax)
	// other  save()
}

func ExampleResolve() {
	claim := provenance.Claim{Path: "cart.py", Blob: "before the rebase", Runs: []provenance.Run{{
		Line:   1,
		Prints: []provenance.Fingerprint{provenance.FingerprintOf("print(tax)")},
		Source: provenance.Source{Origin: provenance.Agent, Agent: "demo", Session: "s1", Call: "c1"},
	}}}
	rebased := provenance.Change{
		Path: "cart.py", OldPath: "cart.py", Blob: "after it",
		Old: []string{"import os"}, New: []string{"import os", "print(tax)"}, Added: []int{1},
	}
	fmt.Println(provenance.Resolve(rebased, []provenance.Claim{claim})[1].Call)
	// Output: c1
}

func ExampleSlim() {
	slim := provenance.Slim(exampleSession(), provenance.SlimOptions{Roots: []string{"/src/shop"}})
	for _, step := range slim.Steps {
		if step.Call != nil {
			step.Text = step.Call.Target
		}
		fmt.Printf("%s: %q\n", step.Kind, step.Text)
	}
	// Output:
	// prompt: "Add tax to cart.py"
	// call: "cat >> cart.py <<'EOF'\n…\nEOF"
	// closing: "Added."
}

func ExampleTouched() {
	fmt.Println(provenance.Touched(&provenance.Call{
		Action: provenance.ActionCommand, Dir: "/src/shop", Target: "cd lib && sed -i s/USD/EUR/ rates.py",
	}))
	// Output: [/src/shop/lib/rates.py]
}
