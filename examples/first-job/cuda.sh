#!/bin/bash
#SBATCH --job-name=first-cuda
#SBATCH --gpus=1
#SBATCH --mem=2G
#SBATCH --time=5

# Compiles and runs cuda.cu. On a cluster, load CUDA's module before you submit this.
set -eu

stop() {
  echo "$2" >&2
  exit "$1"
}

[[ -f cuda.cu ]] || stop 1 "FAILED: cuda.cu is not in $PWD. Submit this from the folder that has it."
command -v nvcc >/dev/null || stop 3 "NO COMPILER: nvcc is not on PATH. Load CUDA's module, or install its toolkit."

build=$(mktemp -d)
trap 'rm -rf "$build"' EXIT

# Code for the GPU at hand runs under an older driver too. Before CUDA 11.6, nvcc has no such option.
options=(-O2)
if nvcc --help | grep -q "'native'"; then options+=(-arch=native); fi
nvcc "${options[@]}" -o "$build/cuda" cuda.cu
"$build/cuda"
