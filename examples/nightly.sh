#!/usr/bin/env bash
# nightly.sh HISTORY_FOLDER [ARGUMENT...]
#
# Calls `fprepro run` with the arguments, keeps its results in the folder, compares them with the
# night before, and draws all the nights in HISTORY_FOLDER/index.html. It exits with 1 if a cell
# failed or regressed, and with 2 if a step could not be made.
set -u

if (($# == 0)); then
    echo "usage: nightly.sh HISTORY_FOLDER [ARGUMENT...]" >&2
    exit 2
fi
mkdir -p -- "$1" && history=$(realpath -- "$1") || exit 2
shift

shopt -s nullglob
nights=("$history"/night-*.json)
tonight=$history/night-$(date -u +%Y%m%dT%H%M%S.%3NZ).json

fprepro run -s -o "$tonight" --xunit-xml-output "$history/latest.xml" "$@"
worst=$?
if ((worst > 1)); then
    rm -f "$tonight" # a run that was cut short is no baseline for tomorrow
    exit 2
fi

step() {
    fprepro "$@"
    local status=$?
    ((status > worst)) && worst=$status
}

((${#nights[@]})) && step compare "${nights[-1]}" "$tonight"
step report "${nights[@]}" "$tonight" --html "$history/index.html"
exit "$worst"
