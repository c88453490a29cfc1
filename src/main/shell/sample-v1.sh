# shellcheck shell=bash disable=SC2034
# Starts the sampler on one node of a real Slurm's job. cluster/sampling/Wrapper runs it beside the job's script, with
# BERTH_SAMPLE_SCRIPT naming that process, and OtherNodes runs it in a step. The "v1" stands for those variables and for
# the files that it writes, so that berth on another machine can tell whether this one suits it.

# Warnings are sent to all of a job's processes. TERM is left, since Slurm waits for whatever outlives it.
trap '' HUP INT QUIT USR1 USR2 ALRM
release=${BASH_SOURCE[0]%/libexec/shell/*}
# The cache knows the jar by a path from here.
cd "$release/lib" || exit
# If the job runs out of memory, the kernel takes the sampler first.
echo 1000 >/proc/self/oom_score_adj

if [[ -n ${BERTH_SAMPLE_SCRIPT-} ]]; then
  BERTH_SAMPLE_STARTED=$(command -p date +%s%3N)
  BERTH_SAMPLE_GPUS=${SLURM_JOB_GPUS-}
  BERTH_SAMPLE_MEMORY=${SLURM_MEM_PER_NODE:-$((SLURM_MEM_PER_CPU * SLURM_CPUS_ON_NODE + SLURM_MEM_PER_GPU * SLURM_GPUS_ON_NODE))}
  # A JVM is not worth starting for a job that is over at once, nor safe in a very small one's memory.
  ((BERTH_SAMPLE_MEMORY == 0 || BERTH_SAMPLE_MEMORY >= BERTH_SAMPLE_LEAST_MEMORY)) || exit
  command -p sleep 2
  kill -0 "$BERTH_SAMPLE_SCRIPT" || exit
else
  BERTH_SAMPLE_GPUS=${SLURM_STEP_GPUS-}
fi

# The job's other variables would be options to the JVM and to srun.
kept=(LC_ALL=C.UTF-8 MALLOC_ARENA_MAX=2)
for name in "${!BERTH_SAMPLE_@}" PATH HOME LD_LIBRARY_PATH CUDA_VISIBLE_DEVICES SLURMD_NODENAME \
  SLURM_{CONF,CONF_SERVER,RESTART_COUNT,CPUS_ON_NODE,SHARDS_ON_NODE,ARRAY_JOB_ID,ARRAY_TASK_ID} \
  SLURM_JOB_{ID,NAME,USER,PARTITION,NODELIST}; do
  [[ -z ${!name+set} ]] || kept+=("$name=${!name}")
done
PATH=/usr/bin:/bin:$PATH exec env -i "${kept[@]}" "$release/runtime/bin/java" "@$release/lib/jvm.options" -Xmx64m \
  "-XX:AOTCache=$release/lib/berth.aot" "-Dberth.release=$release" -cp berth.jar \
  berth.cluster.sampling.SamplerMain
