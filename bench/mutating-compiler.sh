#!/bin/sh
# A gcc for x86-64 with AVX that spoils the optimised code of the bundled tests.
#
#   mutating-compiler.sh round|swap|fuse LOG COMPILER ARGUMENT...
#
# Strict builds, probes and the harness are left alone, so only a test's own check can notice.
# The path of each source whose code changed is appended to LOG.
set -eu

mutation=$1 log=$2
shift 2

source='' object='' compiles=false optimises=false previous=''
for argument; do
    case $argument in
    -c) compiles=true ;;
    -O3 | -Ofast) optimises=true ;;
    "$SOURCE_DIR"/kernels/*.c | "$SOURCE_DIR"/kernels/*.cpp | "$SOURCE_DIR"/kernels/*.f90)
        source=$argument
        ;;
    esac
    if [ "$previous" = -o ]; then
        object=$argument
    fi
    previous=$argument
done
if ! $compiles || ! $optimises || [ -z "$source" ]; then
    exec "$@"
fi

# Narrows the result of every double operation to float, and widens it again.
round() {
    operation='^\tv(add|sub|addsub|mul|div|sqrt|fn?m(add|sub)+[0-9]+)'
    sed -E "
        /${operation}sd\t/s/(%xmm[0-9]+)\$/&\n\tvcvtsd2ss \1, \1, \1\n\tvcvtss2sd \1, \1, \1/
        /${operation}pd\t/s/%[xy]mm([0-9]+)\$/&\n\tvcvtpd2ps &, %xmm\1\n\tvcvtps2pd %xmm\1, &/"
}

# Turns every a - b into b - a, fused ones too. An operand in memory goes through register 15.
swap() {
    sed -E '
        s/^\tvfmsub([0-9])/\tvfnmadd\1/; t
        s/^\tvfnmadd([0-9])/\tvfmsub\1/; t
        s/^\tvsub(..)\t(%[xy]mm[0-9]+), (%[xy]mm[0-9]+),/\tvsub\1 \3, \2,/; t
        s/^\tvsub(s.)\t(.*), (%xmm[0-9]+), %/\tvmov\1 \2, %xmm15\n\tvsub\1 \3, %xmm15, %/; t
        s/^\tvsub(p.)\t(.*), (%([xy])mm[0-9]+), %/\tvmovu\1 \2, %\4mm15\n\tvsub\1 \3, %\4mm15, %/'
}

# -S overrides -c, and leaves assembly where the object belongs.
"$@" -S -ffixed-xmm15
mv "$object" "$object.clean.s"
case $mutation in
round) round <"$object.clean.s" >"$object.mutant.s" ;;
swap) swap <"$object.clean.s" >"$object.mutant.s" ;;
fuse) "$@" -S -ffixed-xmm15 -ffp-contract=fast && mv "$object" "$object.mutant.s" ;;
esac
if ! cmp -s "$object.clean.s" "$object.mutant.s"; then
    echo "$source" >>"$log"
fi
as "$object.mutant.s" -o "$object"
rm "$object.clean.s" "$object.mutant.s"
