#!/bin/bash
#SBATCH --job-name=first-pytorch
#SBATCH --gpus=1
#SBATCH --mem=4G
#SBATCH --time=5

# Runs pytorch.py: "pytorch.sh [cuda|xpu|hpu]". Load or activate PyTorch before you submit this.
set -eu

stop() {
  echo "$2" >&2
  exit "$1"
}

[[ -f pytorch.py ]] || stop 1 "FAILED: pytorch.py is not in $PWD. Submit this from the folder that has it."
command -v python3 >/dev/null || stop 3 "NO PYTORCH: python3 is not on PATH. Load its module, or activate its environment."

python3 pytorch.py "$@"
