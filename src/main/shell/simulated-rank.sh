# shellcheck shell=sh
# Becomes an MPI rank on a simulated node: simulated-rank.sh PROGRAM [ARGUMENT...]

note() { [ "${PMI_RANK-0}" != 0 ] || echo "berth: this node is simulated, so the ranks get $1" >&2; }

# With these, MPI_Init fails for want of the real GPU or fabric.
case ${I_MPI_OFFLOAD:-0} in
  0) ;;
  *) export I_MPI_OFFLOAD=0 && note "I_MPI_OFFLOAD=0; to see each rank's GPU or tile, put 'berth pin --' before the program" ;;
esac
case ${FI_PROVIDER:-tcp} in
  tcp* | shm | sockets | ^*) ;;
  *) export FI_PROVIDER=tcp && note FI_PROVIDER=tcp ;;
esac

# Intel's mpirun gives every rank the variables of its own node. Those of this node are still the parent's.
of_the_node() { grep -E '^(SLURMD_NODENAME|SLURM_GPUS_ON_NODE|BERTH_SIMULATED_[A-Z]+|ZE_AFFINITY_MASK|[A-Z]+_VISIBLE_[A-Z]+)='; }
if [ -n "${MPI_LOCALRANKID-}" ]; then
  settings=$(tr '\0' '\n' <"/proc/$PPID/environ" | of_the_node)
  if [ -n "$settings" ] && ! echo "$settings" | grep -qxF "SLURMD_NODENAME=${SLURMD_NODENAME-}"; then
    set -f
    IFS='
'
    for setting in $(env | of_the_node); do unset "${setting%%=*}"; done
    for setting in $settings; do export "${setting?}"; done
  fi
fi

# Launchers also find a program in the current folder.
program=$1
shift
command -v "$program" >/dev/null || [ ! -x "./$program" ] || program=./$program
exec "$program" "$@"
