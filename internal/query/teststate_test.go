package query

import (
	"testing"

	"github.com/git-ctx/ctx/internal/provenance"
)

func ranCommand(id, command string, outcome provenance.Outcome, output string) provenance.Step {
	return provenance.Step{ID: id, Call: &provenance.Call{Action: provenance.ActionCommand, Target: command, Outcome: outcome, Output: output}}
}

func TestOnlyAsWideAPassClearsAFailure(t *testing.T) {
	for clears, pairs := range map[bool][][2]string{ // failed, then passed
		true: {
			{"pytest tests/test_a.py::test_b -x", "pytest -n 4"}, {"pytest", "python -m pytest tests/ -q"}, {"go test ./cart -run TestSum", "go test ./..."},
			{"go test ./cart -run 'TestSumUp|TestTax'", "go test -count=1 ./cart/... -run 'TestSum|TestTax|TestX'"}, {"go test ./...", "mise run test:ci"},
			{"cd web && npx vitest run src/a.test.ts", "npm test"}, {"bun test src/a.test.ts", "bun run test:unit"}, {"./gradlew test", "./gradlew build"},
			{"go test -tags=integration ./it", "make test-integration"}, {"cargo test -p cart sums", "cargo test"}, {"mvn test -Dtest=TaxTest", "mvn verify"},
			{"npx tsc --noEmit", "npm run typecheck"}, {"go build ./...", "go test ./cart"},
		},
		false: {
			{"pytest", "pytest tests/test_tax.py"}, {"pytest", "pytest -k tax"}, {"pytest", "pytest --deselect a.py::b"}, {"go test ./...", "go test"},
			{"go test ./...", "go test ./... -run TestSum"}, {"go test ./a ./b", "go test ./a"}, {"go test ./cart", "go test ./cartridge"},
			{"npm run test:e2e", "npm test"}, {"npx playwright test", "npx vitest run"}, {"npm test", "npm test -- cart"}, {"npm test", "go test ./..."},
			{"cd api && npm test", "cd web && npm test"}, {"cargo test", "cargo test sums"}, {"mvn test", "mvn test -Dtest=TaxTest"},
			{"./gradlew test", "./gradlew :app:test"}, {"./gradlew test", "./gradlew test --tests Tax"}, {"./gradlew test", "./gradlew build -x test"},
			{"dotnet test", "dotnet test --filter Tax"}, {"pytest", "pytest | grep tax"}, {"npm run lint", "npm test"},
			{"pnpm test", "pnpm --filter web test"}, {"python -m unittest", "python -m unittest -v test_tax"}, {"cargo test", "cargo test --release sums"},
		},
	} {
		for _, pair := range pairs {
			state := TestStateOf([]provenance.Step{ranCommand("1", pair[0], provenance.Failed, ""), ranCommand("2", pair[1], provenance.Succeeded, "")})
			if got := len(state.Failing) == 0; got != clears {
				t.Errorf("%q clears %q: %v", pair[1], pair[0], got)
			}
		}
	}
}

func TestAFailureSaysThatItsTestsRanAgainUnseen(t *testing.T) {
	state := TestStateOf([]provenance.Step{ranCommand("1", "pytest", provenance.Failed, ""), ranCommand("2", "pytest | grep tax", provenance.Succeeded, "")})
	if len(state.Failing) != 1 || !state.Failing[0].RanAgain {
		t.Errorf("failing: %+v", state.Failing)
	}
}

func TestRunsWithNoResultHideNoKnownOne(t *testing.T) {
	state := TestStateOf([]provenance.Step{
		ranCommand("1", "pytest", provenance.Succeeded, ""),
		ranCommand("2", "pytest", provenance.Failed, "The user doesn't want to proceed with this tool use."),
		ranCommand("3", "pytest", provenance.Failed, "bash: pytest: command not found"),
		ranCommand("4", "pytest", provenance.Pending, ""),
	})
	if last := state.Last(); last.ID != "1" || last.Result != TestPassed || len(state.Failing) > 0 || len(state.Runs) != 4 {
		t.Errorf("last is %+v, of %+v", last, state)
	}
}
