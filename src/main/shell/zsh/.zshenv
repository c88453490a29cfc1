# ZDOTDIR names this folder, and BERTH_USER_ZDOTDIR the one that it named before. zsh must find the user's files there.
if [[ -n ${BERTH_USER_ZDOTDIR-} ]]; then ZDOTDIR=$BERTH_USER_ZDOTDIR; else unset ZDOTDIR; fi
. "$BERTH_HOOKS/modules.sh"
if [[ -r ${ZDOTDIR:-$HOME}/.zshenv ]]; then . "${ZDOTDIR:-$HOME}/.zshenv"; fi
# A script reads no more start-up files, so the shells that it starts can be led here too.
if [[ ! -o interactive && ! -o login ]]; then export ZDOTDIR=$BERTH_HOOKS/zsh; fi
