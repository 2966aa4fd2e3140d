// Package notes reads, writes, merges and shares the notes that ctx keeps under
// refs/notes/ctx. docs/internals/formats.md specifies the format. Every later release
// opens what this one stores.
//
// Start with [Parse], and ask the [Note] for its sessions and its claims on
// files. A note is a set of records, so [Merge] is a union: notes can be
// combined in any order, any number of times, by ctx or by git itself.
//
// [In] returns a repository's [Store], which reads and writes its notes through
// the git binary, and exchanges them with remotes.
//
// A note from someone else is untrusted: escape its text wherever it is shown.
package notes
