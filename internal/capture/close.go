package capture

import "errors"

// Close stops waiting for more prose for the commits' notes. A commit whose lines
// are still to be explained stays queued.
func (r *Recorder) Close(commits []string) error {
	urgent := map[string]bool{}
	for _, entry := range r.queue.Urgent() {
		urgent[entry.Commit] = true
	}
	var err error
	for _, commit := range commits {
		if !urgent[commit] {
			err = errors.Join(err, r.queue.Remove(commit))
		}
	}
	return err
}
