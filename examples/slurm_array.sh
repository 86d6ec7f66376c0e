#!/usr/bin/env bash
# Runs a suite as a Slurm job array, then merges the parts and gates the whole. It waits, and exits as the gate does.
#
#   slurm_array.sh PARTS FOLDER RUN_ARGUMENT... [-- GATE_FLAG...]
#
# FOLDER must be new. It, the working folder and the program must be on storage that the nodes share.
#   TILEMARK        the program; by default the one on the PATH
#   PART_OPTIONS    sbatch's options for each part; by default --gpus=1 --cpus-per-task=8
#   GATHER_OPTIONS  those for the job that merges and gates, after the parts' account, partition and QOS
set -euo pipefail

export TILEMARK=${TILEMARK:-tilemark}

die() {
    echo "slurm_array.sh: $2" >&2
    exit "$1"
}

# One task of the array. With `--device auto`, a node whose GPU has failed would measure its CPU instead.
part() {
    local parts=$1 folder=$2 index=$SLURM_ARRAY_TASK_ID
    exec "$TILEMARK" run --device cuda "${@:3}" --shard "$index/$parts" --json "$folder/part-$index.json"
}

# Runs when every part has ended, well or badly. A part's own exit code does not count: its rows say what went
# wrong, and a threshold that judged no row of one part may judge a row of another.
gather() {
    local parts=$1 folder=$2 index found=()
    for ((index = 1; index <= parts; index++)); do
        if [[ -f $folder/part-$index.json ]]; then
            found+=("$folder/part-$index.json")
        elif [[ -s $folder/part-$index.log ]]; then
            echo "part $index/$parts left no result. $folder/part-$index.log ends:"
            tail -n 5 "$folder/part-$index.log" | sed 's/^/    /'
        else
            echo "part $index/$parts left no result and no log: it was cancelled, or its node failed"
        fi
    done
    ((${#found[@]})) || die 4 "no part left a result"
    "$TILEMARK" merge "${found[@]}" --json "$folder/result.json" || die $? "the parts do not make a whole run"
    exec "$TILEMARK" gate "$folder/result.json" "${@:3}"
}

# Prints those of sbatch's options without which a cluster may refuse any job. GPUs are only for the parts.
admission_options() {
    while (($#)); do
        case $1 in
        --account | --partition | --qos | -[Apq]) printf '%s ' "$1" "${2-}" ;;
        --account=* | --partition=* | --qos=* | -[Apq]?*) printf '%s ' "$1" ;;
        esac
        shift
    done
}

submit() {
    [[ $# -ge 3 && $1 =~ ^[1-9][0-9]*$ ]] || die 2 "the arguments are PARTS FOLDER RUN_ARGUMENT... [-- GATE_FLAG...]"
    local parts=$1 run=() options gather_options array status=0
    folder=$2 # Not local: the trap below outlives this function.
    shift 2
    while (($#)) && [[ $1 != -- ]]; do
        run+=("$1")
        shift
    done
    read -ra options <<<"${PART_OPTIONS---gpus=1 --cpus-per-task=8}"
    read -ra gather_options <<<"$(admission_options "${options[@]}") ${GATHER_OPTIONS-}"

    mkdir -- "$folder" || die 2 "name a new folder, so that no part of an earlier run is merged"
    trap 'rmdir -- "$folder"' EXIT
    # A mistake in the config or a missing baseline shows now, not after a wait in the queue.
    "$TILEMARK" run --device cuda "${run[@]}" "${@:2}" --dry-run >/dev/null
    array=$(sbatch --parsable --job-name=tilemark --array="1-$parts" --output="$folder/part-%a.log" "${options[@]}" \
        "$0" --part "$parts" "$folder" "${run[@]}") || die 4 "Slurm refused the array; see PART_OPTIONS"
    trap - EXIT
    array=${array%%;*}
    echo "job $array runs $parts parts into $folder" >&2
    sbatch --wait --quiet --job-name=tilemark-gate --dependency="afterany:$array" --output="$folder/gate.log" \
        "${gather_options[@]}" "$0" --gather "$parts" "$folder" "${@:2}" || status=$?
    [[ -s $folder/gate.log ]] || die 4 "the job that merges and gates did not run; see GATHER_OPTIONS"
    cat "$folder/gate.log"
    return "$status"
}

case ${1-} in
--part | --gather) "${1#--}" "${@:2}" ;;
*) submit "$@" ;;
esac
