# shellcheck shell=sh
# In the home folder, prints the folder that berth is unpacked in.
berth_release() {
  for berth_file in "$(command -v berth)" .local/bin/berth bin/berth berth/bin/berth berth-*/bin/berth; do
    [ -x "$berth_file" ] || continue
    berth_file=$(readlink -f "$berth_file")
    [ -e "${berth_file%/bin/berth}/lib/berth.jar" ] && printf %s "${berth_file%/bin/berth}" && return
  done
}
