#!/bin/bash
#SBATCH --job-name=gpu
#SBATCH --gpus=2
#SBATCH --time=5

echo "Job $SLURM_JOB_ID has GPUs $SLURM_JOB_GPUS on $SLURMD_NODENAME."
sleep 10
