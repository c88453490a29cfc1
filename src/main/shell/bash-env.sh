# shellcheck shell=bash disable=SC1090,SC1091
# BASH_ENV names this file, and BERTH_USER_BASH_ENV the one that it named before.
. "${BASH_SOURCE[0]%/*}/modules.sh"
if shopt -q login_shell; then . "${BASH_SOURCE[0]%/*}/path.sh"; fi
# bash expands the name, as if it stood in double quotes.
eval "__berth_file=\"${BERTH_USER_BASH_ENV-}\""
if [[ -e ${__berth_file-} ]]; then . "$__berth_file"; fi
unset __berth_file
