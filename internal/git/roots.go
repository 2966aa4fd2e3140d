package git

// WorkTreeRoots returns the folders of [Repo.WorkTrees].
func (r *Repo) WorkTreeRoots() []string {
	var roots []string
	for _, tree := range r.WorkTrees() {
		roots = append(roots, tree.WorkTree)
	}
	return roots
}
