# shellcheck shell=sh disable=SC2154,SC2046
# The far end of a Session. One shell reads requests and runs each in the background, with its output in files. As
# each ends, a loop sends it back whole, so that replies never mix. All of it ends when the input does.
for berth_tmp in "${TMPDIR:-/tmp}" /tmp "$HOME"; do
  berth_tmp=$berth_tmp/.$berth_mark
  mkdir -m 700 "$berth_tmp" 2>/dev/null && break
done
cd "$berth_tmp" || exit
berth_tmp=$PWD
$berth_shell -s | while read -r berth_id berth_status; do
  set -- $(wc -c "$berth_id.out" "$berth_id.err")
  printf '\n%s %s %s %s %s\n' "$berth_mark" "$berth_id" "$berth_status" "${1:-0}" "${3:-0}"
  cat "$berth_id.out" "$berth_id.err"
  rm -f "$berth_id".*
done
cd / && rm -rf "$berth_tmp"
