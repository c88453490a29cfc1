#!/bin/sh
# Notes what a work tree's files held at submit, and at a job's start. It needs no git, which nodes may lack.
#
#   tree.sh record PROJECT NAMES   prints the name of a record; submits that find the same files share one
#   tree.sh check RECORD KEY       if the files differ, leaves RECORD/SUM.found and the empty RECORD/KEY/JOB.TASK.SUM
set -eu
export LC_ALL=C
records=${0%/*}

# each NAMES FIND_ACTIONS: passes over files that are gone.
each() { xargs -0r sh -c "find \"\$@\" -prune $2" sh <"$1" 2>/dev/null || :; }
stamps() { each "$1" "-printf '%T@ %s %p\n'"; }
contents() { each "$1" "\( -type f -size -1025k -exec cksum {} + -o -printf '%T@ %s %p\n' \)"; }
digest() { sha256sum | cut -c1-20; }

case $1 in
record)
  trap 'rm -f "$3"' EXIT
  cd "$2"
  name=$({ pwd && stamps "$3"; } | digest)
  if [ ! -e "$records/$name/submitted" ]; then
    find "$records" -mindepth 1 -maxdepth 1 -type d -mtime +90 -exec rm -rf {} + || :
    mkdir -p "$records/$name"
    ln -sfn "$2" "$records/$name/project"
    contents "$3" >"$records/$name/submitted.$$"
    mv "$3" "$records/$name/names"
    mv "$records/$name/submitted.$$" "$records/$name/submitted"
  fi
  touch "$records/$name"
  echo "$name"
  ;;
check)
  record=$records/$2
  cd "$(readlink "$record/project" || echo /nonexistent)"
  [ "$({ pwd && stamps "$record/names"; } | digest)" != "$2" ] || exit 0
  found=$record/found.$SLURM_JOB_ID
  contents "$record/names" >"$found"
  if cmp -s "$found" "$record/submitted"; then exec rm "$found"; fi
  sum=$(digest <"$found")
  mv "$found" "$record/$sum.found"
  mkdir -p "$record/$3"
  : >"$record/$3/$SLURM_JOB_ID.${SLURM_ARRAY_JOB_ID:-$SLURM_JOB_ID}${SLURM_ARRAY_TASK_ID:+_$SLURM_ARRAY_TASK_ID}.$sum"
  ;;
esac
