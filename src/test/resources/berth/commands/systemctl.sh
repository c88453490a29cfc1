#!/bin/bash
# Stands in for systemctl and journalctl, as far as berth uses them. bench/server tries the units under the real ones.
unit=/etc/systemd/system/berth.service state=/run/systemd
wanted=/etc/systemd/system/multi-user.target.wants/berth.service

runs() { [[ -s $state/pid ]] && grep -qs '^State:.[^Z]' "/proc/$(<$state/pid)/status"; }

start() {
  runs && return
  rm -f $state/journal
  # shellcheck disable=SC2046
  setsid $(sed -n 's/^ExecStart=//p' $state/loaded) </dev/null &>$state/journal &
  echo $! >$state/pid
  until grep -qs 'berth: serving' $state/journal; do
    runs || { echo "Job for berth.service failed." >&2 && return 1; }
    sleep 0.05
  done
}

stop() {
  ! runs || kill "$(<$state/pid)"
  while runs; do sleep 0.05; done
}

case ${0##*/}:$1:${2-} in
  journalctl:*) cat $state/journal ;;
  *:daemon-reload:) [[ ! -e $unit ]] || cp $unit $state/loaded ;;
  *:enable:berth.service) mkdir -p "${wanted%/*}" && ln -sf $unit $wanted ;;
  *:disable:berth.service) rm -f $wanted ;;
  *:start:berth.service) start ;;
  *:stop:berth.service) stop ;;
  *:is-active:*) if runs; then echo active; else echo inactive && false; fi ;;
  *) echo "the stand-in does not know: $*" >&2 && false ;;
esac
