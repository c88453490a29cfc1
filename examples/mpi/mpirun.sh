#!/bin/bash
#SBATCH --job-name=mpi-mpirun
#SBATCH --ntasks=2
#SBATCH --time=5

# Compiles allreduce.c and starts it with mpirun: "mpirun.sh [WRAPPER...]", as in "mpirun.sh berth pin --".
# That suits any MPI. MPICC and MPIRUN name its compiler and its launcher.
set -eu

# Not in /tmp, which the other nodes do not share.
program=$PWD/allreduce-$SLURM_JOB_ID
trap 'rm -f "$program"' EXIT
"${MPICC:-mpicc}" -o "$program" allreduce.c

# The job says how many ranks there are, and where.
"${MPIRUN:-mpirun}" "$@" "$program"
