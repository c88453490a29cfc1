#!/bin/sh
# usage: job.sh FOLDER NAME KIND EXIT_CODE SECONDS GATE
# A job that is its own witness. Its locks are held by all its processes, for as long as any of them lives.
cd "$1" || exit 99
name=$2 kind=$3 restarts=${SLURM_RESTART_COUNT:-0}

exec 4<"alive/$name"
flock --shared 4
fd=5 gpus=${SLURM_JOB_GPUS:-$SLURM_STEP_GPUS}
IFS=,
for gpu in $gpus; do
  eval "exec $fd<gpus/$gpu"
  flock --nonblock $fd || echo "clash $name $gpu" >>diary
  fd=$((fd + 1))
done
unset IFS

cgroup=-
while read -r line; do
  case $line in */berth-*-job-*) line=${line##*/berth-} cgroup=berth-${line%%-job-*} ;; esac
done </proc/self/cgroup

# This one leaves its parent, its session and its environment.
case $kind in straggling | doomed | requeued) (setsid env -i sleep 600 &) ;; esac
echo "ran $name ${SLURM_ARRAY_TASK_ID:-0} $restarts $PPID ${gpus:--} $cgroup" >>diary

case $kind.$restarts in
doomed.* | requeued.0) exec env -i sleep 600 ;;
lasting.*) flock --shared "gates/$6" true ;;
stepping.*) srun --quiet sh -c "echo step $name >>diary; sleep $5" || exit 98 ;;
*) sleep "$5" ;;
esac
exit "$4"
