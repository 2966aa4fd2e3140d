package withhold

import (
	"bytes"
	"context"
	"path"
	"strings"
	"unicode"

	"github.com/git-ctx/ctx/internal/git"
)

// sharedFilter stores a file's text elsewhere, for whoever can read the repository.
const sharedFilter = "lfs"

// mayHaveFilters spares most repositories the question. A locked one has the
// attribute without the setting.
func (p *Paths) mayHaveFilters() bool {
	if p.repo.WorkTree == "" {
		return false
	}
	for key := range p.config {
		if strings.HasPrefix(key, "filter.") && !strings.HasPrefix(key, "filter."+sharedFilter+".") {
			return true
		}
	}
	attributes := readSmall(p.onDisk(".gitattributes"))
	return bytes.Count(attributes, []byte("filter=")) > bytes.Count(attributes, []byte("filter="+sharedFilter))
}

// findEncrypted settles the paths that are not known yet. A filter counts as
// encrypting a file unless git's copy shows otherwise, as a formatter's does.
func (p *Paths) findEncrypted(ctx context.Context, names []string) {
	if len(names) == 0 || !p.filtered() {
		return
	}
	var asked, targets []string
	for _, name := range names {
		if _, known := p.encrypted[name]; !known && !strings.Contains(name, "\x00") {
			p.encrypted[name] = false
			asked, targets = append(asked, name), append(targets, p.follow(name))
		}
	}
	filters, err := p.repo.WorkTreeAttribute(ctx, "filter", targets)
	var objects *git.Objects
	for i, name := range asked {
		filter, file := filters[targets[i]], targets[i]
		if err == nil && (filter == "" || filter == "unset" || filter == sharedFilter) {
			continue
		}
		if info := p.stat(file); info == nil || info.IsDir() {
			p.encrypted[name] = info == nil && hasExtension(file) // most words name no file
			continue
		}
		if objects == nil && err == nil {
			objects, err = p.repo.Objects(ctx)
		}
		// While a repository is locked, the work tree has the ciphertext too.
		unlocked := p.config.Get("filter."+filter+".clean")+p.config.Get("filter."+filter+".process") != ""
		p.encrypted[name] = err != nil || !unlocked || !p.storesEveryWord(objects, file)
	}
	if objects != nil {
		_ = objects.Close() // it only read
	}
}

func (p *Paths) storesEveryWord(objects *git.Objects, file string) bool {
	stored, err := objects.Get(":0:"+file, git.MaxTextSize)
	isGap := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	has, count := map[string]bool{}, 0
	for word := range bytes.FieldsFuncSeq(stored.Data, isGap) {
		has[string(word)] = true
	}
	for word := range bytes.FieldsFuncSeq(readSmall(p.onDisk(file)), isGap) {
		if count++; !has[string(word)] {
			return false
		}
	}
	return err == nil && count > 0
}

func hasExtension(name string) bool { return len(path.Ext(name)) > 1 }
