# shellcheck shell=bash disable=SC2154,SC2016
# Anyone on the node can reach X's own sockets, so they demand a cookie. It is written here, since xauth would have it
# among its arguments: any family, address and display, then the scheme and 16 random bytes.
export XAUTHORITY=$berth_folder/authority
{ printf '\377\377\0\0\0\0\0\22MIT-MAGIC-COOKIE-1\0\20' && head -c 16 /dev/urandom; } >"$XAUTHORITY" || exit

# With no window manager, xterm has the keyboard only under the pointer. So it fills a screen that keeps its size.
berth_resizes=1
if [[ $BERTH_DESKTOP == */xterm ]]; then
  berth_resizes=0
  export BERTH_HINT='berth: this node has only xterm. For windows, install a desktop such as xfce4.'
  BERTH_DESKTOP+=' -maximized -fa Monospace -fs 14 -e sh -c '\''echo "$BERTH_HINT"; exec "${SHELL:-sh}"'\'
fi

# What the X server prints would bury the desktop's own errors, so it is shown only if the server does not start.
trap 'cat "$berth_folder/log" >&2; berth_leave' EXIT
# X keeps its abstract socket. Clients try that first, so another user who took the name would be sent the cookie.
"$berth_vnc" -displayfd 3 -auth "$XAUTHORITY" -nolisten tcp -noreset -geometry 1280x800 -depth 24 \
  -rfbport -1 -rfbunixpath "$berth_folder/socket" -SecurityTypes None -AlwaysShared \
  -AcceptSetDesktopSize="$berth_resizes" 3>"$berth_folder/display" &>"$berth_folder/log" &
berth_await "$!" -s "$berth_folder/display"
trap berth_leave EXIT
DISPLAY=:$(<"$berth_folder/display")
export DISPLAY XDG_SESSION_TYPE=x11

# A bare window manager would show nothing at all.
[[ $BERTH_DESKTOP != */@(jwm|fluxbox|openbox) ]] || xterm &
berth_bus=$(type -P dbus-run-session)
${berth_bus:+"$berth_bus" --} /bin/sh -c "$BERTH_DESKTOP" &
berth_ready
wait "$!"
