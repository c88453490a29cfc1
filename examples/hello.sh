#!/bin/bash
#SBATCH --job-name=hello
#SBATCH --time=5

echo "Hello from job $SLURM_JOB_ID on $SLURMD_NODENAME, with $(nproc) CPU(s)."
for step in 1 2 3; do
  sleep 0.3
  echo "step $step of 3"
done
