#!/bin/bash
#SBATCH --job-name=mpi-srun
#SBATCH --ntasks=2
#SBATCH --time=5

# Compiles allreduce.c and starts it with srun: "srun.sh [WRAPPER...]", as in "srun.sh berth pin --".
# That suits MPICH and Intel MPI. MPICC names the compiler.
set -eu

# Not in /tmp, which the other nodes do not share.
program=$PWD/allreduce-$SLURM_JOB_ID
trap 'rm -f "$program"' EXIT
"${MPICC:-mpicc}" -o "$program" allreduce.c

srun --mpi=pmi2 "$@" "$program"
