#!/bin/bash
# Tunes a list of problems on a Slurm cluster. Each task of the array takes one share of the list,
# tunes it on a node of its own into a node-local database, and pushes to the central daemon.
#
#   sbatch --array=1-8 --constraint=KIND tune-fleet.sbatch https://head:7340 --suite full
#
# The arguments after the URL go to `redtune tune`. Submit one array for each kind of node, since
# unlike nodes do not share results. From the environment:
#
#   REDTUNE             the program (default: redtune on the PATH)
#   REDTUNE_TOKEN_FILE  the daemon's token, private to you (default: ~/.config/redtune/token)
#   REDTUNE_CA_FILE     the certificate to trust, if the system does not
#   REDTUNE_RETRIES     how often to retry the push (default: 10, about two minutes)
#   REDTUNE_SPOOL       where a database goes that could not be pushed (default: ./redtune-unpushed)
#
#SBATCH --job-name=redtune
#SBATCH --nodes=1
#SBATCH --exclusive
#SBATCH --mem=0
#SBATCH --time=1:00:00
#SBATCH --signal=B:TERM@300
set -uo pipefail

if (($# < 2)); then
    echo "usage: sbatch [--array=1-N] tune-fleet.sbatch URL TUNE-OPTIONS..." >&2
    exit 2
fi
redtune=${REDTUNE:-redtune}
spool=${REDTUNE_SPOOL:-$PWD/redtune-unpushed}
token_file=${REDTUNE_TOKEN_FILE:-$HOME/.config/redtune/token}
push=(--server "$1" --retries "${REDTUNE_RETRIES:-10}")
[[ -n ${REDTUNE_TOKEN-} ]] || push+=(--token-file "$token_file")
[[ -z ${REDTUNE_CA_FILE-} ]] || push+=(--ca-file "$REDTUNE_CA_FILE")
shift

# Shares count from 1, whichever index the array starts at and whatever its step.
first=${SLURM_ARRAY_TASK_MIN:-1} step=${SLURM_ARRAY_TASK_STEP:-1} count=${SLURM_ARRAY_TASK_COUNT:-1}
if (((${SLURM_ARRAY_TASK_MAX:-1} - first) / step + 1 != count)); then
    echo "the array has gaps, so its tasks cannot number their shares: use --array=1-N" >&2
    exit 2
fi
share=$(((${SLURM_ARRAY_TASK_ID:-1} - first) / step + 1))

scratch=$(mktemp -d "${SLURM_TMPDIR:-${TMPDIR:-/tmp}}/redtune.XXXXXX") || exit
database=$scratch/node.db

# Five minutes before the time limit Slurm sends SIGTERM: stop tuning and push what is finished.
"$redtune" tune --db "$database" --shard "$share/$count" "$@" &
tuner=$!
trap 'kill -TERM "$tuner" 2>/dev/null' TERM
wait "$tuner"
status=$?
while kill -0 "$tuner" 2>/dev/null; do
    wait "$tuner"
done
trap '' TERM

# The copy comes first, so that the results outlive the node even if the job is killed in mid-push.
if [[ -e $database ]]; then
    kept=$spool/${SLURM_JOB_ID:-job}-$share-${scratch##*.}.db
    mkdir -p "$spool" && "$redtune" backup --db "$database" "$kept" >/dev/null || kept=$database
    if ! "$redtune" push --db "$database" "${push[@]}"; then
        echo "the results are in $kept; send them later with: redtune push --db $kept ${push[*]}" >&2
        [[ $kept == "$database" ]] || rm -r "$scratch"
        exit 1
    fi
    rm "$kept"
fi
rm -r "$scratch"
exit "$status"
