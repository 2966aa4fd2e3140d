// Package provenance models what a coding agent did, and works out which lines
// of a commit it wrote. It does no I/O.
//
// Start with [Session], the one form that every agent's log is converted to.
//
// To record a commit, [Attribute] compares sessions with its [Change] list and
// gives a [Claim] for each file, and [Slim] cuts each session down to what a
// note keeps. [Touched] tells beforehand which calls are worth looking at.
//
// To look a line up, [Resolve] reads stored claims against a change. A claim
// names the blob it describes and carries fingerprints of its lines, so it can
// be read against a rewritten commit too.
//
// A person's line credited to an agent is worse than a line left unexplained.
// Wherever the evidence allows both readings, the line is [Other].
//
// Most types here are shared with the rest of ctx. The fields and methods that
// their comments name are kept in later releases; any others may change.
package provenance
