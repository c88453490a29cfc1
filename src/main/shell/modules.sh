# shellcheck shell=sh disable=SC1091,SC2317
# Defines `module` and `ml` in bash, zsh or sh. Each of the other files here leads one kind of shell to this one.
if [ ! -r "${LMOD_PKG-}/init/sh" ]; then
  module() {
    echo "module: Lmod is not installed; install the package lmod, or set LMOD_PKG to its folder" >&2
    return 127
  }
  ml() { module; }
elif [ -n "${BASH_VERSION-}" ]; then
  . "$LMOD_PKG/init/bash"
elif [ -n "${ZSH_VERSION-}" ]; then
  . "$LMOD_PKG/init/zsh"
else
  . "$LMOD_PKG/init/sh"
fi
