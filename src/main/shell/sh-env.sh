# shellcheck shell=sh disable=SC1090,SC1091
# ENV names this file, for an interactive sh, and BERTH_USER_ENV the one that it named before.
. "$BERTH_HOOKS/modules.sh"
eval "__berth_file=\"${BERTH_USER_ENV-}\""
if [ -e "${__berth_file-}" ]; then . "$__berth_file"; fi
unset __berth_file
