# shellcheck shell=bash
# From here on berth wrote the script. All that others must not reach lies in one private folder.
set +eux

# berth_find ADVICE NAME...: prints the first program that there is.
berth_find() {
  local name
  for name in "${@:2}"; do type -P "$name" && return; done
  echo "berth: error: on ${SLURMD_NODENAME:-$HOSTNAME}, $1" >&2
  return 127
}

# berth_await PID TEST...: waits until the test holds, and ends the job if that process ends first.
berth_await() {
  until test "${@:2}"; do
    kill -0 "$1" 2>/dev/null || { wait "$1"; exit; }
    sleep 0.1
  done
}

# The portal reads this line from the job's output.
berth_ready() { printf '\nberth: ready on %s in %s\n' "$SLURMD_NODENAME" "$berth_folder"; }

berth_leave() {
  # shellcheck disable=SC2046
  kill $(jobs -p) 2>/dev/null
  rm -rf "$berth_folder"
}

# Not TMPDIR, which may be too long for a socket's path, or on a file system that has no sockets.
berth_folder=$(mktemp -d /tmp/berth-interactive.XXXXXXXXXX) || exit
trap berth_leave EXIT
trap 'exit 143' TERM

# Those of the login that submitted the job would lead out of it.
unset DISPLAY WAYLAND_DISPLAY XAUTHORITY DBUS_SESSION_BUS_ADDRESS SESSION_MANAGER TMUX TMUX_PANE
export XDG_RUNTIME_DIR=$berth_folder

