package git

import "context"

// A ConfigFile edits one of the files that hold git's settings.
type ConfigFile struct {
	repo  *Repo
	scope string
}

// LocalConfig returns the repository's own file.
func (r *Repo) LocalConfig() ConfigFile { return ConfigFile{r, "--local"} }

// GlobalConfig returns the user's file.
func (r *Repo) GlobalConfig() ConfigFile { return ConfigFile{r, "--global"} }

// Set gives a key one value, in place of all that it had.
func (f ConfigFile) Set(ctx context.Context, key, value string) error {
	return f.edit(ctx, "--replace-all", "--", key, value)
}

// Add makes value one of a key's values, once.
func (f ConfigFile) Add(ctx context.Context, key, value string) error {
	return f.edit(ctx, "--fixed-value", "--replace-all", "--", key, value, value)
}

// Unset removes a key. One that is not set is no error.
func (f ConfigFile) Unset(ctx context.Context, key string) error {
	return f.unset(ctx, "--", key)
}

// Remove undoes [ConfigFile.Add].
func (f ConfigFile) Remove(ctx context.Context, key, value string) error {
	return f.unset(ctx, "--fixed-value", "--", key, value)
}

func (f ConfigFile) unset(ctx context.Context, args ...string) error {
	const notSet = 5
	if err := f.edit(ctx, append([]string{"--unset-all"}, args...)...); ExitCode(err) != notSet {
		return err
	}
	return nil
}

func (f ConfigFile) edit(ctx context.Context, args ...string) error {
	_, err := f.repo.Run(ctx, append([]string{"config", f.scope}, args...)...)
	return err
}
