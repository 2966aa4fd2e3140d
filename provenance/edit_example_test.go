package provenance_test

import (
	"fmt"

	"github.com/git-ctx/ctx/provenance"
)

func ExampleEdit() {
	edit := provenance.Edit{Op: provenance.OpReplace, Path: "/src/shop/cart.py", Old: "rate = 0", New: "rate = load_rate(region)"}
	session := provenance.Session{Agent: "demo", ID: "s1", Steps: []provenance.Step{{
		ID: "c1", Kind: provenance.ToolCall,
		Call: &provenance.Call{Action: provenance.ActionEdit, Outcome: provenance.Succeeded, Edits: []provenance.Edit{edit}},
	}}}
	change := provenance.Change{
		Path: "cart.py", OldPath: "cart.py", Blob: "b2",
		Old: []string{"rate = 0"}, New: []string{"rate = load_rate(region)"}, Added: []int{0}, Removed: []int{0},
	}
	result := provenance.Attribute(provenance.Input{
		Roots: []string{"/src/shop"}, Changes: []provenance.Change{change}, Sessions: []provenance.Session{session},
	})
	source := provenance.Resolve(change, result.Claims)[0]
	fmt.Println(source.Origin, source.Call, source.Evidence)
	// Output: agent c1 exact
}
