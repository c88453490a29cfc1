# shellcheck shell=bash disable=SC2154,SC2016
# tmux only keeps the screen and its history. It takes no key, so the user can run their own inside it.
cat >"$berth_folder/tmux.conf" <<'END'
set -g prefix None
set -g status off
set -g mouse on
set -g mode-keys emacs
set -g history-limit 20000
set -g default-terminal screen-256color
set -g default-command 'exec env -u TMUX -u TMUX_PANE "$SHELL"'
set -s escape-time 10
set -sa terminal-overrides ',xterm*:Tc'
unbind -n MouseDown3Pane
unbind -a -T copy-mode
bind -T copy-mode WheelUpPane send -X -N 3 scroll-up
bind -T copy-mode WheelDownPane send -X -N 3 scroll-down
bind -T copy-mode MouseDown1Pane send -X clear-selection
bind -T copy-mode MouseUp1Pane send -X clear-selection
bind -T copy-mode MouseDrag1Pane send -X begin-selection
bind -T copy-mode MouseDragEnd1Pane send -X copy-selection-and-cancel
bind -T copy-mode Any send -X cancel \; send
END

# The portal runs this from outside the job, where a tmux from a module would lack its libraries.
printf 'TERM=xterm-256color LD_LIBRARY_PATH=%q exec %q -u -S socket attach\n' \
  "$LD_LIBRARY_PATH" "$berth_tmux" >"$berth_folder/attach"

berth_terminal=("$berth_tmux" -u -S "$berth_folder/socket" -f "$berth_folder/tmux.conf")
trap '"${berth_terminal[@]}" kill-server 2>/dev/null; berth_leave' EXIT
"${berth_terminal[@]}" new-session -d || exit
berth_ready
# Nothing sends this, so it returns when the shell has exited.
"${berth_terminal[@]}" wait-for the-end 2>/dev/null &
wait "$!"
exit 0
