# Gives an interactive fish berth's man pages and completion. `berth env` has fish read it.
if status is-interactive
    set -l share (string replace -r '/libexec/[^/]*/[^/]*$' /share (status filename))
    # An empty entry stands for the system's pages.
    set -q MANPATH[1]; or set -gx MANPATH ''
    contains $share/man $MANPATH; or set -gx MANPATH $share/man $MANPATH
    contains $share/fish/vendor_completions.d $fish_complete_path
    or set -g fish_complete_path $share/fish/vendor_completions.d $fish_complete_path
end
