# shellcheck shell=sh
# A login shell's profile may have set PATH afresh, and left the machine's own srun or ssh in place of berth's.
case $PATH: in
  "$BERTH_PATH":*) ;;
  *) PATH=$BERTH_PATH:$PATH ;;
esac
