package notes

import (
	"encoding/binary"
	"encoding/json"
	"slices"

	"github.com/git-ctx/ctx/internal/provenance"
)

type fileRecord struct {
	header
	claimFields
	Replaces []string `json:"replaces,omitempty"`
}

type claimFields struct {
	Path    string           `json:"path"`
	Blob    string           `json:"blob,omitempty"`
	Sources []sourceFields   `json:"sources,omitempty"`
	Runs    []runFields      `json:"runs,omitempty"`
	Deleted []deletionFields `json:"deleted,omitempty"`
}

type sourceFields struct {
	Origin   provenance.Origin   `json:"origin"`
	Evidence provenance.Evidence `json:"evidence,omitempty"`
	Agent    string              `json:"agent,omitempty"`
	Session  string              `json:"session,omitempty"`
	Model    string              `json:"model,omitempty"`
	Call     string              `json:"call,omitempty"`
}

type runFields struct {
	Line   int    `json:"line"`
	Source int    `json:"source"`
	Prints []byte `json:"prints"`
}

type deletionFields struct {
	Lines  int `json:"lines"`
	Source int `json:"source"`
}

const printSize = 4

// AddFile adds a claim, beside any others on the same file.
func (n *Note) AddFile(claim provenance.Claim) { n.addFile(encodeClaim(claim), nil) }

// ReplaceFile adds a claim that corrects the note's claims on the same version
// of the same file. They stay withdrawn in every merge.
func (n *Note) ReplaceFile(claim provenance.Claim) {
	fields := encodeClaim(claim)
	var replaces []string
	unchanged := true
	files, _ := decodeFiles(slices.DeleteFunc(n.ofKind(KindFile), func(r Record) bool { return r.Path() != claim.Path }))
	for _, file := range files {
		if file.Blob == claim.Blob {
			replaces = append(replaces, file.ID)
			unchanged = unchanged && encode(file.claimFields) == encode(fields)
		}
	}
	if !unchanged || replaces == nil {
		n.addFile(fields, replaces)
	}
}

func (n *Note) addFile(fields claimFields, replaces []string) {
	record := fileRecord{claimFields: fields, Replaces: replaces}
	id := recordID(KindFile, noSession, digest(encode(record)))
	record.header = header{V: Version, Ord: sectionFiles + fields.Path, ID: id, Kind: KindFile}
	n.add(record)
}

// Files returns the note's claims, by path. After a squash or an amend, a file
// can have several, each on another version of it.
func (n *Note) Files() []provenance.Claim {
	claims, _ := n.FilesAndDamage()
	return claims
}

// FilesAndDamage returns [Note.Files] and [Note.Damaged], for the cost of one.
func (n *Note) FilesAndDamage() (claims []provenance.Claim, damaged int) {
	if n == nil {
		return nil, 0
	}
	files, skipped := decodeFiles(n.ofKind(KindFile))
	for _, file := range files {
		claims = append(claims, file.decode())
	}
	return claims, n.damaged + skipped
}

// decodeFiles returns the file records that no other has replaced, and counts the damaged ones.
func decodeFiles(records []Record) (files []fileRecord, damaged int) {
	replaced := map[string]bool{}
	for _, record := range records {
		var file fileRecord
		if json.Unmarshal([]byte(record.Line), &file) != nil {
			damaged++
			continue
		}
		files = append(files, file)
		for _, id := range file.Replaces {
			replaced[id] = true
		}
	}
	return slices.DeleteFunc(files, func(file fileRecord) bool { return replaced[file.ID] }), damaged
}

func encodeClaim(claim provenance.Claim) claimFields {
	fields := claimFields{Path: claim.Path, Blob: claim.Blob}
	indexes := map[provenance.Source]int{}
	indexOf := func(s provenance.Source) int {
		if _, seen := indexes[s]; !seen {
			indexes[s] = len(fields.Sources)
			fields.Sources = append(fields.Sources, sourceFields{s.Origin, s.Evidence, s.Agent, s.Session, s.Model, s.Call})
		}
		return indexes[s]
	}
	for _, run := range claim.Runs {
		prints := make([]byte, 0, printSize*len(run.Prints))
		for _, fingerprint := range run.Prints {
			prints = binary.BigEndian.AppendUint32(prints, uint32(fingerprint))
		}
		fields.Runs = append(fields.Runs, runFields{run.Line, indexOf(run.Source), prints})
	}
	for _, deletion := range claim.Deleted {
		fields.Deleted = append(fields.Deleted, deletionFields{deletion.Lines, indexOf(deletion.Source)})
	}
	return fields
}

// decode leaves out the runs and deletions that make no sense.
func (f claimFields) decode() provenance.Claim {
	claim := provenance.Claim{Path: f.Path, Blob: f.Blob}
	next := 1
	for _, stored := range f.Runs {
		source, known := f.source(stored.Source)
		if !known || stored.Line < next || stored.Line > maxLine || len(stored.Prints)%printSize != 0 {
			continue
		}
		run := provenance.Run{Line: stored.Line, Source: source}
		for bytes := range slices.Chunk(stored.Prints, printSize) {
			run.Prints = append(run.Prints, provenance.Fingerprint(binary.BigEndian.Uint32(bytes)))
		}
		claim.Runs, next = append(claim.Runs, run), run.Line+len(run.Prints)
	}
	for _, stored := range f.Deleted {
		if source, known := f.source(stored.Source); known && stored.Lines >= 0 && stored.Lines <= maxLine {
			claim.Deleted = append(claim.Deleted, provenance.Deletion{Lines: stored.Lines, Source: source})
		}
	}
	return claim
}

// maxLine keeps sums of line numbers from someone else's note from overflowing.
const maxLine = 1 << 30

func (f claimFields) source(index int) (provenance.Source, bool) {
	if index < 0 || index >= len(f.Sources) {
		return provenance.Source{}, false
	}
	s := f.Sources[index]
	if !s.Origin.Credited() && s.Origin != provenance.Context {
		return provenance.Source{Origin: provenance.Other}, true
	}
	return provenance.Source{Origin: s.Origin, Agent: s.Agent, Session: s.Session, Call: s.Call, Model: s.Model, Evidence: s.Evidence}, true
}
