# shellcheck shell=sh disable=SC2154
# What a Session's requests call. Every name starts with berth_, so that none of the login's variables changes.

# berth_kill_family FILE: ends the process whose pid is in the file, with all that it has started.
berth_kill_family() {
  read -r berth_pid <"$1" || return
  # shellcheck disable=SC2046
  kill -s KILL $(ps -A -o pid= -o ppid= | awk -v top="$berth_pid" '
    function family(pid,  each) { print pid; for (each in parent) if (parent[each] == pid) family(each) }
    { parent[$1] = $2 }
    END { family(top) }')
} 2>/dev/null

# berth_kill ID: ends a request, if it is still running.
berth_kill() {
  [ -e "$1.out" ] && [ ! -e "$1.done" ] && berth_kill_family "$1.pid" && true >"$1.done"
}

trap 'for berth_file in *.pid; do berth_kill "${berth_file%.pid}"; done' EXIT

# Prints the home folder, the user, the umask, berth's folder and every variable, with the mark after each.
berth_describe() {
  cd || cd /
  printf "%s$berth_mark" "$PWD" "$(id -un)" "$(id -u)" "$(id -gn)" "$(id -g)" "$(umask)" "$(berth_release)"
  awk -v mark="$berth_mark" 'BEGIN { for (name in ENVIRON) printf "%s=%s%s", name, ENVIRON[name], mark }'
}

# berth_inspect PATH...: a line for each, with its kind, then w if it is writable and x if it is executable.
berth_inspect() {
  for berth_file; do
    if [ -d "$berth_file" ]; then printf FOLDER
    elif [ -f "$berth_file" ]; then printf FILE
    elif [ -e "$berth_file" ]; then printf SPECIAL
    else
      berth_above=$berth_file
      while [ "$berth_above" != "${berth_above%/*}" ] && [ ! -e "$berth_above" ]; do berth_above=${berth_above%/*}; done
      if [ -d "$berth_above" ] && [ ! -x "$berth_above" ]; then printf HIDDEN; else printf MISSING; fi
    fi
    printf ' '
    [ -w "$berth_file" ] && printf w
    [ -x "$berth_file" ] && printf x
    echo
  done
}

# berth_read LIMIT PATH...: for each, "+" and its first bytes if it is a regular file that can be read; then the mark.
berth_read() {
  berth_limit=$1
  shift
  for berth_file; do
    [ -f "$berth_file" ] && [ -r "$berth_file" ] && printf + && head -c "$berth_limit" <"$berth_file"
    printf %s "$berth_mark"
  done
}

# berth_piece PATH OFFSET LIMIT: a line with its size and, if stat can tell, when it changed; then the bytes.
berth_piece() {
  [ -f "$1" ] || return
  # A network file system gives a stale size unless the file is opened first.
  exec <"$1"
  berth_facts=$(stat -Lc '%s %.9Y' /dev/stdin) || berth_facts=$(($(wc -c <"$1")))
  echo "$berth_facts"
  berth_left=$((${berth_facts%% *} - $2))
  [ "$berth_left" -le "$3" ] || berth_left=$3
  [ "$berth_left" -le 0 ] || tail -c "+$(($2 + 1))" | head -c "$berth_left"
}

# berth_list FOLDER: its names, with a slash after each.
berth_list() {
  cd "$1" || return
  for berth_file in * .[!.]* ..?*; do
    if [ -e "$berth_file" ] || [ -L "$berth_file" ]; then printf %s/ "$berth_file"; fi
  done
}

# berth_write FOLDER PATH: the input becomes the file, in one step.
berth_write() {
  umask 077
  berth_file=$1/.$berth_mark.$berth_id
  mkdir -p "$1" && cat >"$berth_file" && mv -f "$berth_file" "$2" && return
  rm -f "$berth_file"
  return 1
}

# berth_once FOLDER: runs the function berth_work unless that has been claimed in the folder, and gives its reply.
berth_once() {
  if mkdir "$1/claimed" 2>/dev/null; then
    # As an orphan it outlives the session. cat returns once it has ended.
    ({
      berth_work >"$1/out" 2>"$1/err" &
      echo "$!" >"$1/pid.$(uname -n)"
      wait "$!" 2>/dev/null
      echo "$?" >"$1/status"
    } &) | cat
  fi
  until [ -s "$1/status" ]; do sleep 1; done
  cat "$1/out"
  cat "$1/err" >&2
  return "$(cat "$1/status")"
}

# berth_end_once FOLDER: ends that work, if it is still running on this machine.
berth_end_once() {
  [ -s "$1/status" ] || berth_kill_family "$1/pid.$(uname -n)"
}
