#!/usr/bin/env bash
# One run as a Slurm job array. The arguments go to `opconform run`, which takes its shard from
# Slurm's variables. From a folder that every node sees:
#
#   job=$(sbatch --parsable --wait shards.sbatch --backend ./libmylib.so --known known.json) || true
#   opconform merge "shards-${job%;*}"/* --out out
#
#SBATCH --job-name=opconform
#SBATCH --array=1-4
#SBATCH --cpus-per-task=1
#SBATCH --time=30
#SBATCH --output=opconform-%A-%a.log
set -u

opconform run "$@" --jobs "$SLURM_CPUS_PER_TASK" \
  --out "shards-$SLURM_ARRAY_JOB_ID/$SLURM_ARRAY_TASK_ID"
status=$?
# Findings, which exit with 1, are left for the merge to judge.
exit $((status == 1 ? 0 : status))
