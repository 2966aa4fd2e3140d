package capture

import "context"

// parentText returns a reader of files as a commit's parent has them. What it cannot
// read is left out, and the note then holds less.
func (b *batch) parentText(ctx context.Context, s subject) func(paths []string) map[string]string {
	const largest = 4 << 20
	return func(paths []string) map[string]string {
		if s.parentID == "" {
			return nil
		}
		objects, err := b.repo.Objects(ctx)
		if err != nil {
			return nil
		}
		defer objects.Close()
		texts := map[string]string{}
		for _, path := range paths {
			if object, err := objects.Get(s.parentID+":"+path, largest); err == nil {
				texts[path] = string(object.Data)
			}
		}
		return texts
	}
}
