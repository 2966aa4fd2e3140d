package cli

import (
	"errors"
	"io"

	"github.com/spf13/cobra"
)

// gitCompletion is the function that git's own completion calls for git ctx.
const gitCompletion = `
_git_ctx()
{
    local at=${__git_cmd_idx:-1} choices
    choices=$(git-ctx __completeNoDesc "${words[@]:at+1:cword-at-1}" "$cur" 2>/dev/null)
    # The last line is a directive. Without choices, bash offers files.
    choices=${choices%:*}
    if [[ -n $choices ]]; then
        __gitcomp_nl "$choices" "" "${cur#--*=}"
    fi
}
`

func (a *App) completionCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "completion bash|zsh|fish|powershell",
		Short: "Print a shell's completion script",
		Long:  "Print a script that completes ctx's commands and flags. Bash's also completes git ctx.",
		Example: "  source <(ctx completion bash)\n  ctx completion zsh > \"${fpath[1]}/_ctx\"\n" +
			"  ctx completion fish > ~/.config/fish/completions/ctx.fish",
		ValidArgs: []string{"bash", "zsh", "fish", "powershell"},
		Args:      cobra.MatchAll(cobra.ExactArgs(1), cobra.OnlyValidArgs),
		RunE: func(cmd *cobra.Command, args []string) error {
			switch root := cmd.Root(); args[0] {
			case "zsh":
				return root.GenZshCompletion(a.Stdout)
			case "fish":
				return root.GenFishCompletion(a.Stdout, true)
			case "powershell":
				return root.GenPowerShellCompletionWithDesc(a.Stdout)
			default:
				err := root.GenBashCompletionV2(a.Stdout, true)
				_, writeErr := io.WriteString(a.Stdout, gitCompletion)
				return errors.Join(err, writeErr)
			}
		},
	}
}
