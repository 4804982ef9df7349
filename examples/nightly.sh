#!/usr/bin/env bash
# nightly.sh HISTORY_FOLDER [ARGUMENT...]
#
# Calls `fprepro run` with the arguments, keeps its results in the folder, compares them with the
# night before, and draws all the nights in HISTORY_FOLDER/index.html. It exits with 1 if a cell
# failed or regressed, and with 2 if a step could not be made. The page then says so.
#
# With HUNT set to options for `fprepro hunt`, as in HUNT='--time 600 --cc clang', it also hunts with
# the date as its seed. A new finding fails the night, and is kept in HISTORY_FOLDER/hunts/DATE.
set -u

if (($# == 0)); then
    echo "usage: nightly.sh HISTORY_FOLDER [ARGUMENT...]" >&2
    exit 2
fi
mkdir -p -- "$1" && history=$(realpath -- "$1") || exit 2
shift

shopt -s nullglob
stamp=+night-%Y%m%dT%H%M%S.%3NZ.json
nights=("$history"/night-*.json)
tonight=$history/$(date -u "$stamp")
failed=$history/failed # what a failed run left, until the next run
errors=$history/errors.txt
rm -rf "$failed" "$history/latest.xml" # a run that cannot start writes none
: >"$errors" || exit 2
worst=0 stopped=0

# A signal is passed on, so that the page still gets drawn.
step() {
    fprepro "$@" 2>"$errors.new" &
    trap 'stopped=1; kill $! 2>/dev/null' HUP INT TERM
    wait $!
    status=$?
    trap - HUP INT TERM
    wait
    tee -a "$errors" <"$errors.new" >&2
    rm -f "$errors.new"
    ((status > 2)) && status=2
    ((status > worst)) && worst=$status
}

# As on the page, a second run does not hide what the first one found: the baseline is the last run
# of an earlier day that is 18 hours old, or else tonight's first.
compare_with_earlier_runs() {
    local old_enough today baseline=${nights[0]} night
    old_enough=$history/$(date -u -d '18 hours ago' "$stamp")
    today=$history/$(date -u -d 00:00 "$stamp")
    for night in "${nights[@]}"; do
        [[ $night < $old_enough && $night < $today ]] && baseline=$night
    done
    step compare "$baseline" "$tonight"
    [[ $baseline == "${nights[-1]}" ]] || step compare "${nights[-1]}" "$tonight"
}

# To the page, a result file with no cell is a run that failed, and its notes say why.
describe_failure() {
    printf '{"format": 1, "started": "%s", "tests": [], "notes": [' "$(date -u +%FT%T.%3NZ)"
    tail -n 20 "$errors" | LC_ALL=C tr -c '[:print:]\n' '?' | sed 's/["\\]/\\&/g; s/.*/"&",/'
    echo '"So the night ended with status 2."]}'
}

step run -s -o "$tonight" --xunit-xml-output "$history/latest.xml" "$@"
if ((worst > 1)); then
    mkdir "$failed" # a run that was cut short is no baseline for tomorrow
    [[ -s $tonight ]] && mv "$tonight" "$failed/1-results.json"
    rm -f "$tonight"
    describe_failure >"$failed/2-cause.json"
elif ((${#nights[@]})); then
    compare_with_earlier_runs
fi

step report "$history"/night-*.json "$failed"/*.json --html "$history/index.html"
if ((status)); then # yesterday's green page must not stay
    cat >"$history/index.html" <<END
<!DOCTYPE html>
<meta charset="utf-8"><meta name="viewport" content="width=device-width">
<title>The last run failed – fprepro</title>
<h1 style="color: #c22b2b">The last run failed, $(date -u '+%F %H:%M') UTC</h1>
<pre style="white-space: pre-wrap">$(tail -n 20 "$errors" | sed 's/&/\&amp;/g; s/</\&lt;/g')</pre>
END
fi

if [[ -v HUNT ]] && ((!stopped)); then
    seed=$(date -u +%Y%m%d)
    hunt_options=()
    eval "hunt_options=($HUNT)" || exit 2
    mkdir -p "$history/hunts/$seed"
    step hunt -q --seed "$seed" --save "$history/hunts/$seed" -o "$history/hunts/$seed/hunt.json" \
        "${hunt_options[@]}"
fi
exit "$worst"
