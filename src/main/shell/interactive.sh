# shellcheck shell=sh disable=SC1091,SC3028
# Gives an interactive bash or zsh berth's man pages and completion. `berth env` has every shell but fish read it.
case $-:${BASH_VERSION-}${ZSH_VERSION-} in
  *i*:?*) ;;
  *) return 0 ;;
esac
__berth_share=${BASH_SOURCE:-$0}
__berth_share=${__berth_share%/libexec/*}/share

# An empty entry stands for the system's pages.
case :${MANPATH-}: in
  *:"$__berth_share/man":*) ;;
  *) export MANPATH="$__berth_share/man:${MANPATH-}" ;;
esac

if [ -n "${BASH_VERSION-}" ]; then
  . "$__berth_share/bash-completion/completions/berth"
else
  # Not through fpath, where compinit objects to a folder of another user's. At the first prompt, compinit has run.
  autoload -Uz add-zsh-hook "$__berth_share/zsh/site-functions/_berth"
  __berth_register() {
    add-zsh-hook -d precmd __berth_register
    if command -v compdef >/dev/null; then compdef _berth berth; fi
  }
  add-zsh-hook precmd __berth_register
fi
unset __berth_share
