package testcommand

import "testing"

func TestWindowsSpellings(t *testing.T) {
	for _, command := range []string{`.\run_tests.bat`, `Invoke-Pester -Path tests`, `pwsh -File run_tests.ps1`} {
		if !RunsTests(command) {
			t.Errorf("%s runs no tests", command)
		}
	}
	for filter, want := range map[string]bool{"Select-Object -Last 5": false, "Out-String": false, "Select-Object -First 5": true} {
		if got := losesEnd(Programs("pytest | " + filter)[0]); got != want {
			t.Errorf("%s loses the end: %v", filter, got)
		}
	}
}
