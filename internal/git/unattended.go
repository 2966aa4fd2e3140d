package git

// Unattended makes sure that neither git nor a program that it starts asks for
// a password or a confirmation. Stored credentials and key agents still work.
func (c *Command) Unattended() *Command {
	// ssh asks on the terminal itself, whatever its input is.
	detach(c.cmd)
	c.cmd.Args = append([]string{c.cmd.Args[0], "-c", "credential.interactive=false"}, c.cmd.Args[1:]...)
	return c.Env("GIT_TERMINAL_PROMPT=0", "GIT_ASKPASS=", "SSH_ASKPASS=", "SSH_ASKPASS_REQUIRE=never", "GCM_INTERACTIVE=never")
}
