package git

// PastUnreadable hands visit, in order, what read yields for each commit. Git ends
// at an object that it cannot read: that commit goes to skip, and the rest are
// read again. Read yields once for each commit, as [Repo.Changes] does.
func PastUnreadable[C, T any](commits []C, read func([]C, func(C, T) error) error, visit func(C, T) error, skip func(C, error)) error {
	// After a failure the parts start small, so that many failures cost linear time.
	for size := len(commits); len(commits) > 0; {
		part, visited := commits[:min(size, len(commits))], 0
		var visitErr error
		// What git printed of a commit is known to be whole only once the next has begun.
		visitLast := func() error { return nil }
		err := read(part, func(commit C, item T) error {
			visitErr = visitLast()
			visitLast = func() error {
				visited++
				return visit(commit, item)
			}
			return visitErr
		})
		switch {
		case visitErr != nil:
			return visitErr
		case err == nil:
			if err := visitLast(); err != nil {
				return err
			}
			commits, size = commits[len(part):], 2*len(part)
		case ExitCode(err) < 0:
			return err
		case len(part) > 1:
			commits, size = commits[visited:], 1
		default:
			skip(part[0], err)
			commits, size = commits[1:], 1
		}
	}
	return nil
}
