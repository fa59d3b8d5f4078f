#!/usr/bin/env bash
# Tells Spark which GPUs may be used here, numbered as CUDA numbers them for this process.
set -euo pipefail
if [[ -v CUDA_VISIBLE_DEVICES ]]; then
  # Slurm sets this to a job's own cards. CUDA counts them from 0, and stops at a negative entry.
  count=$(tr ',' '\n' <<<"$CUDA_VISIBLE_DEVICES" | awk '!/^ *([0-9]+ *$|GPU-|MIG-)/ {exit} {n++} END {print n + 0}')
else
  count=$(nvidia-smi --query-gpu=index --format=csv,noheader | wc -l)
fi
addresses=$(seq 0 $((count - 1)) | sed 's/.*/"&"/' | paste -sd,)
echo "{\"name\": \"gpu\", \"addresses\": [$addresses]}"
