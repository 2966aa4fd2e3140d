// Package provenance models what a coding agent did, and works out which lines
// of a commit it wrote. It does no I/O.
//
// Start with [Session], the one form that every agent's log is converted to.
// Attribution compares sessions with a commit's [Change] list and gives a
// [Claim] for each file. A claim names the blob it describes and carries
// fingerprints of its lines, so it can be read against a rewritten commit too.
package provenance
