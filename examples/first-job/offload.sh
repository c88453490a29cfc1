#!/bin/bash
#SBATCH --job-name=first-offload
#SBATCH --gpus=1
#SBATCH --mem=2G
#SBATCH --time=5

# Compiles and runs offload.c: "offload.sh [openmp|openacc]". OFFLOAD_CC names another compiler, with its options.
set -eu

stop() {
  echo "$2" >&2
  exit "$1"
}

[[ -f offload.c ]] || stop 1 "FAILED: offload.c is not in $PWD. Submit this from the folder that has it."

case ${1:-openmp} in
  openmp) compilers=("nvc -mp=gpu" "icx -fiopenmp -fopenmp-targets=spir64" "amdclang -fopenmp --offload-arch=native" "gcc -fopenmp") ;;
  openacc) compilers=("nvc -acc=gpu" "gcc -fopenacc") ;;
  *) stop 1 "usage: offload.sh [openmp|openacc]" ;;
esac
[[ -z ${OFFLOAD_CC-} ]] || compilers=("$OFFLOAD_CC")

build=$(mktemp -d)
trap 'rm -rf "$build"' EXIT

for compiler in "${compilers[@]}"; do
  read -ra words <<<"$compiler"
  command -v "${words[0]}" >/dev/null || continue
  echo "Compiling with $compiler"
  "${words[@]}" -O2 -o "$build/offload" offload.c
  "$build/offload"
  exit
done
stop 3 "NO COMPILER: none of these is on PATH: ${compilers[*]%% *}. Load a compiler's module, or set OFFLOAD_CC."
