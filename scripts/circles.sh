#!/usr/bin/env bash
# circles.sh OBJECT...: fails, and names them, if objects use each other's symbols in a circle.
set -euo pipefail

nm --print-file-name --extern-only --portability "$@" | awk '
    $3 == "U" { user[++count] = $1; used[count] = $2; next }
    { owner[$2] = $1 }
    END { for (i = 1; i <= count; i++) if (used[i] in owner) print user[i], owner[used[i]] }
' | tsort >/dev/null
