package summary

import "cmp"

var placeTitles = map[FindingKind]string{
	ChangedAfterTest: "Changed after the last recorded test run", NoTestRun: "No test run is recorded",
	ManyAttempts: "Took many attempts", EditedAfterwards: "Edited after the agent wrote them",
}

// Title says in a few words what was found.
func (k FindingKind) Title() string { return cmp.Or(findingTitles[k], placeTitles[k]) }
