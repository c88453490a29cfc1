# shellcheck shell=bash disable=SC2154
# Anyone on the node can reach X's own sockets, so they demand a cookie. It is written here, since xauth would have it
# among its arguments: any family, address and display, then the scheme and 16 random bytes.
export XAUTHORITY=$berth_folder/authority
{ printf '\377\377\0\0\0\0\0\22MIT-MAGIC-COOKIE-1\0\20' && head -c 16 /dev/urandom; } >"$XAUTHORITY" || exit

# X keeps its abstract socket. Clients try that first, so another user who took the name would be sent the cookie.
"$berth_vnc" -displayfd 3 -auth "$XAUTHORITY" -nolisten tcp -noreset -geometry 1280x800 -depth 24 \
  -rfbport -1 -rfbunixpath "$berth_folder/socket" -SecurityTypes None -AlwaysShared 3>"$berth_folder/display" &
berth_await "$!" -s "$berth_folder/display"
DISPLAY=:$(<"$berth_folder/display")
export DISPLAY XDG_SESSION_TYPE=x11

# A bare window manager would show nothing at all.
[[ $BERTH_DESKTOP != */@(jwm|fluxbox|openbox) ]] || xterm &
berth_bus=$(type -P dbus-run-session)
${berth_bus:+"$berth_bus" --} /bin/sh -c "$BERTH_DESKTOP" &
berth_ready
wait "$!"
