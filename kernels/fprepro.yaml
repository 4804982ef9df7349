# The bundled suite. docs/bundled-suite.md says how to read it and how to add to it.
#
# In the reasons below, u is one rounding: 1.1e-16 in double and 6e-8 in float. Roundings add up
# like a random walk, so n of them cost about sqrt(n) u. Each n is that of the large size, and each
# bound is a few times its estimate. No double bound comes near float's u.
suite: fprepro
references: ../reference

tests:
  # Dense linear algebra. Terms of both signs cancel, so the bound is relative to the largest entry.
  - name: gemm
    kernel: linalg/gemm.c
    tolerance: {norm: 4e-15} # sums of 331 terms
  - name: 2mm
    kernel: linalg/2mm.c
    tolerance: {norm: 3e-6} # two rounds of float sums of 251 terms
  - name: 3mm
    kernel: linalg/3mm.c
    tolerance: {rel: 8e-15} # three rounds of sums of 220 positive terms
    # At -O3, icx copies B into a transposed temporary, and A B comes out wrong by several percent.
    # A multiply-add from the front end (contract-on, pragma-on) keeps that pass away.
    xfail: icx-2025 && (contract-off || contract-fast || pragma-off || ofast || lto || unroll)
  - name: atax
    kernel: linalg/atax.c
    tolerance: {norm: 1e-14} # sums of 1,499 terms, and then of 2,998
  - name: doitgen
    kernel: linalg/doitgen.c
    tolerance: {norm: 5e-7} # float sums of 6 terms
  - name: gemver
    kernel: linalg/gemver.c
    tolerance: {norm: 1e-14} # two rounds of sums of 1,801 terms
  - name: gesummv
    kernel: linalg/gesummv.c
    tolerance: {norm: 6e-6} # float sums of 2,003 terms
  - name: mvt
    kernel: linalg/mvt.c
    tolerance: {norm: 1e-14} # sums of 2,203 terms
  - name: symm
    kernel: linalg/symm.c
    tolerance: {norm: 5e-15} # sums of 307 terms
  - name: syr2k
    kernel: linalg/syr2k.c
    tolerance: {norm: 8e-15} # sums of 662 terms
  - name: syrk
    kernel: linalg/syrk.c
    tolerance: {norm: 5e-6} # float sums of 671 terms
  - name: trmm
    kernel: linalg/trmm.c
    tolerance: {norm: 5e-15} # sums of up to 401 terms

  # Solvers
  - name: bicg
    kernel: solvers/bicg.c
    tolerance: {norm: 8e-15} # sums of 1,499 terms; each step corrects the one before
  - name: cholesky
    kernel: solvers/cholesky.c
    # Sums of up to 557 terms. `rel` is for the diagonal, and `abs` for the rest, which is below 0.3.
    tolerance: {rel: 8e-15, abs: 1e-15}
  - name: durbin
    kernel: solvers/durbin.c
    tolerance:
      norm: 8e-15 # each coefficient is updated up to 5,003 times
      outputs:
        prediction_error: {rel: 3e-14} # a product of 5,003 rounded factors
  - name: gramschmidt
    kernel: solvers/gramschmidt.c
    tolerance: {norm: 1.5e-14} # sums of 483 terms, times a condition number near 6
  - name: lu
    kernel: solvers/lu.c
    # Up to 449 updates. `rel` is for the diagonal, and `abs` for the rest, which is near 1 or less.
    tolerance: {rel: 5e-15, abs: 5e-15}
  - name: ludcmp
    kernel: solvers/ludcmp.c
    tolerance: {norm: 1e-11} # 401 updates, times a condition number of some thousands
  - name: trisolv
    kernel: solvers/trisolv.c
    tolerance: {norm: 2e-14} # sums of up to 2,503 terms; a dominant diagonal magnifies nothing

  # Stencils
  - name: adi
    kernel: stencils/adi.c
    tolerance: {rel: 4e-15} # 10 half steps of 8 roundings, on positive values
  - name: fdtd-2d
    kernel: stencils/fdtd-2d.c
    tolerance: {norm: 3e-6} # 20 undamped steps of 8 float roundings
  - name: heat-3d
    kernel: stencils/heat-3d.c
    tolerance: {rel: 3e-15} # 12 steps of 9 roundings, on values near 300
  - name: jacobi-1d
    kernel: stencils/jacobi-1d.c
    tolerance: {rel: 3e-6} # 20 steps; the error of float 1/3 has one sign, and adds up in full
  - name: jacobi-2d
    kernel: stencils/jacobi-2d.c
    tolerance: {norm: 1e-15} # 5 roundings a sweep, which later sweeps average away
  - name: seidel-2d
    kernel: stencils/seidel-2d.c
    tolerance: {rel: 6e-15} # 10 sweeps of 9 roundings; the error of 1/9 adds up in full

  # Statistics
  - name: correlation
    kernel: statistics/correlation.c
    tolerance: {norm: 8e-6} # three rounds of float sums of 1,009 terms
  - name: covariance
    kernel: statistics/covariance.c
    tolerance:
      norm: 1.5e-14 # sums of 2,003 terms; an error in the mean cancels to first order
      outputs:
        centred: {abs: 1.5e-11} # the error of a mean of 2,003 values near 1,000

  # Signals
  - name: convolution
    kernel: signal/convolution.c
    tolerance: {norm: 1e-15} # sums of 31 exact products
  - name: deriche
    kernel: signal/deriche.c
    tolerance: {rel: 3e-6} # four float filters, each with a feedback gain of 6.5
  - name: fft
    kernel: signal/fft.c
    tolerance: {norm: 3e-15} # 19 stages of 3 roundings, and as many in the roots of unity
  - name: recursive-filter
    kernel: signal/recursive-filter.c
    tolerance: {norm: 4e-15} # 9 roundings a sample, which ring for about 20 samples
  - name: wavelet
    kernel: signal/wavelet.c
    tolerance: {norm: 1.5e-6} # 13 float roundings, of intermediates twice the result's size

  # Differential equations and molecular dynamics
  - name: decay
    kernel: dynamics/decay.c
    tolerance: {abs: 2.3e-308} # a subnormal may be flushed to zero, and nothing else may move
  - name: lennard-jones
    kernel: dynamics/lennard-jones.c
    tolerance: {norm: 8e-6} # a few float roundings of r^2, magnified 7 times, in forces that cancel
  - name: lorenz
    kernel: dynamics/lorenz.c
    variants: [exact] # chaotic: after one different rounding, no tolerance means anything
  - name: n-body
    kernel: dynamics/n-body.c
    tolerance: {norm: 8e-15} # sums of 1,103 forces
  - name: runge-kutta
    kernel: dynamics/runge-kutta.c
    tolerance: {norm: 1e-14} # 100 steps, whose errors in phase are never damped

  # Geometry
  - name: orientation
    kernel: geometry/orientation.c
    variants: [exact] # the determinant is all rounding error, so fusing rightly flips its sign
  - name: quaternion
    kernel: geometry/quaternion.c
    tolerance: {abs: 2e-15} # a dozen roundings on the way to a unit vector
  - name: triangle-normal
    kernel: geometry/triangle-normal.c
    tolerance: {norm: 1e-6} # a dozen float roundings, and an estimated reciprocal root

  # Sums, error-free transforms and polynomials
  - name: plain-sum
    kernel: summation/plain-sum.c
    tolerance: {rel: 1.5e-13} # 500,009 positive terms
  - name: kahan-sum
    kernel: summation/kahan-sum.c
    variants: [exact, contract-on, contract-fast, pragma-on] # fast-math rightly deletes the carry
    tolerance: {ulp: 0} # contraction finds no product, so it must change nothing
  - name: two-sum
    kernel: summation/two-sum.c
    variants: [exact] # fast-math rightly folds the error term to zero
  - name: double-double
    kernel: summation/double-double.c
    variants: [exact] # fusing or regrouping rightly destroys the low word
  - name: horner
    kernel: polynomials/horner.c
    tolerance: {rel: 3e-15} # at most 24 roundings of positive terms
  - name: quadratic
    kernel: polynomials/quadratic.c
    tolerance: {rel: 1.5e-15} # 7 roundings, and no cancellation

  # IEEE 754's corners. Each is about bits that fast-math is allowed to change, so all are pinned.
  - name: add-patterns
    kernel: ieee/add-patterns.c
    variants: [exact] # the last bit of a single addition
    # libgcc's Arm assembly for double addition drops a rounding bit at an exponent gap of 33.
    # Thumb-1 cores use its C version, which is right.
    xfail: arm && soft-double && !thumb1
  - name: multiply-patterns
    kernel: ieee/multiply-patterns.c
    variants: [exact] # subnormals and infinities
  - name: float-patterns
    kernel: ieee/float-patterns.c
    variants: [exact] # subnormals and infinities
  - name: comparisons
    kernel: ieee/comparisons.c
    variants: [exact] # fast-math assumes that nothing is unordered
  - name: conversions
    kernel: ieee/conversions.c
    variants: [exact] # the last bit of a single conversion
    # qemu 7.2 rounds twice in xscvuxdsp and xscvsxdsp, through double. Optimising, gcc uses fcfids.
    xfail: ppc64le-qemu && (strict || clang)
  - name: nan-infinity
    kernel: ieee/nan-infinity.c
    variants: [exact] # fast-math assumes that neither occurs
  - name: rounding-modes
    kernel: ieee/rounding-modes.c
    cflags: -frounding-math
    requires: fenv && !soft-double # software arithmetic always rounds to nearest
    variants: [exact] # fast-math assumes rounding to nearest
  - name: signed-zeros
    kernel: ieee/signed-zeros.c
    variants: [exact] # a tolerance lets 0 pass for -0
  - name: whole-parts
    kernel: ieee/whole-parts.c
    variants: [exact] # nothing is rounded but to a whole number
    # picolibc 1.8's trunc() clears bits of a double that is whole already. Where there is an
    # instruction for it, only unoptimised gcc for an Armv7 processor calls the library.
    xfail: picolibc && (soft-double || riscv32 || gcc && arm && !mve && strict)
  - name: nearest-integers
    kernel: ieee/nearest-integers.c
    variants: [exact] # its outputs are integers
    # picolibc 1.8's llround() loses bits of a double above 2^53.
    xfail: picolibc
  - name: integer-round-trip
    kernel: ieee/integer-round-trip.c
    variants: [exact] # its outputs are integers
    # gcc converts in the x87 even under -mfpmath=sse, and there rounds only for an ISO -std.
    xfail: gcc && i386
  - name: subnormals
    kernel: ieee/subnormals.c
    variants: [exact] # flush-to-zero rightly wipes out every result

  # Other types. Each result is one rounding, or a chain of them that is written out.
  - name: half-operations
    kernel: types/half-operations.c
    variants: [exact] # fast-math may keep the extra precision
  - name: half-round-trip
    kernel: types/half-round-trip.c
    variants: [exact] # nothing is rounded but to a whole number
    # With half-precision instructions, which SVE implies, clang converts through a 16-bit integer.
    xfail:
      - clang-{{1[3-9]|2[0-2]}} && sve && !strict
      - clang-{{19|2[0-2]}} && sve
  - name: half-overflow
    kernel: types/half-overflow.c
    variants: [exact] # fast-math may take it that nothing is infinite
    # gcc 16 folds the test to true.
    xfail: gcc-16 && !strict
  - name: half-fma
    kernel: types/half-fma.c
    variants: [exact] # the last bit of a single operation
    # With no half-precision instruction, clang computes the fma in float and rounds twice.
    # For SVE, gcc 12's vectoriser narrows double to half through float, which rounds twice too.
    xfail:
      - clang-19 || (clang-22 && (arm || aarch64))
      - gcc-12 && sve && (contract-off || lto || unroll || trap-safe)
  - name: bfloat-dot
    kernel: types/bfloat-dot.c
    variants: [exact] # fast-math may keep the extra precision
  - name: quad-newton
    kernel: types/quad-newton.c
    tolerance: {rel: 1e-33} # 3 roundings of 1e-34 in the last step, which corrects those before
  - name: long-horner
    kernel: types/long-horner.c
    uses: [long-double]
    tolerance: {ulp: 32} # at most 24 roundings of positive terms

  # Bait for optimisers
  - name: float-counter
    kernel: optimiser/float-counter.c
    variants: [exact] # fast-math may count in integers
    # Optimising, clang takes a float counter with whole bounds and steps for an integer.
    xfail: clang-{{1[3-9]}} && !strict && !trap-safe
  - name: subnormal-lanes
    kernel: optimiser/subnormal-lanes.c
    variants: [exact] # flush-to-zero rightly wipes out every result
    # clang 19's SLP vectoriser puts the sums into NEON, which flushes.
    xfail: clang-19 && arm && neon && !strict && !O1
  - name: complex-multiply
    kernel: optimiser/complex-multiply.c
    tolerance: {abs: 5e-16} # one product below 1 is not rounded, and the sum below 2 rounds anew
    # gcc 12's SLP vectoriser emits vfmaddsub, or SVE's fcmla, in spite of -ffp-contract=off.
    xfail: gcc-12 && (x86_64 && fma || sve) && (contract-off || O2 || lto || unroll || trap-safe)
  - name: constant-operands
    kernel: optimiser/constant-operands.c
    tolerance: {ulp: 4} # at most four roundings, and no cancellation in the result
  - name: guarded-division
    kernel: optimiser/guarded-division.c
    tolerance: {rel: 2e-15} # at most 8 roundings of positive terms
  - name: guarded-division-vector
    kernel: optimiser/guarded-division-vector.c
    tolerance: {norm: 8e-7} # 5 float roundings, and an estimated reciprocal
  - name: paired-casts
    kernel: optimiser/paired-casts.c
    variants: [exact] # fast-math may keep the extra precision
    # gcc 11 and 12 vectorise the pair of conversions, and then fold narrowing and widening away.
    xfail:
      - gcc-11 && x86_64 && (contract-off || lto || unroll || trap-safe)
      - gcc-12 && x86_64 && (contract-off || O2 || lto || unroll || trap-safe)
  - name: reductions
    kernel: optimiser/reductions.c
    tolerance: {norm: 1.5e-13} # 200,002 terms or factors
  - name: remainder-loops
    kernel: optimiser/remainder-loops.c
    tolerance: {rel: 2e-6} # float sums of up to 70 positive terms
  - name: select-zero
    kernel: optimiser/select-zero.c
    variants: [exact] # a tolerance lets 0 pass for -0
    # InstCombine in clang 13 and 14 turns `r < 0` into `r <= 0`, so +0 comes out as -0.
    xfail: (clang-13 || clang-14) && !strict && !trap-safe
  - name: zero-minus
    kernel: optimiser/zero-minus.c
    variants: [exact] # a tolerance lets -0 pass for 0
    # Since version 12, gcc folds 0 - x to -x wherever x cannot be -0, even at -O0.
    xfail: gcc-{{1[2-6]}}
  - name: negated-fma
    kernel: optimiser/negated-fma.c
    variants: [exact] # a tolerance lets 0 pass for -0
    # They pick an instruction that negates the operands, where it is the sum that was negated.
    xfail:
      - gcc && fma && (x86_64 || i386 || aarch64 || riscv64 && !picolibc) && !strict
      - clang && aarch64
  - name: clamp-zero
    kernel: optimiser/clamp-zero.c
    variants: [exact] # a tolerance lets -0 pass for 0
    # clang's code generator makes the select a minimum. -ftrapping-math stops that in later versions.
    xfail:
      - clang-{{1[3-9]|2[0-2]}} && (aarch64 || riscv64 || riscv32) && !strict && !trap-safe
      - (clang-{{1[34]}} && aarch64 || clang-{{1[3-6]}} && (riscv64 || riscv32)) && trap-safe
      - clang-{{1[3-9]|2[0-2]}} && arm && bare-metal && !soft-double && !strict
  - name: widened-select
    kernel: optimiser/widened-select.c
    variants: [exact] # a tolerance lets 0 pass for -0
    # InstCombine moves the cast past the select, and on the way turns > into >=.
    xfail:
      - clang-{{1[3-9]|2[0-2]}} && !strict && (!trap-safe || arm)
      - (clang-{{1[34]}} && aarch64 || clang-{{1[3-6]}} && (riscv64 || riscv32)) && trap-safe
      - icx-2025 && !strict && !trap-safe # it is built on LLVM
  - name: conditional-sum
    kernel: optimiser/conditional-sum.c
    variants: [exact] # a tolerance lets 0 pass for -0
    # The vectorised loop adds +0 in each lane whose term is not chosen.
    xfail: gcc-12 && sve && (contract-off || lto || unroll || trap-safe)
  - name: rectified-sign
    kernel: optimiser/rectified-sign.c
    variants: [exact] # a tolerance lets -0 pass for 0
    # gcc drops the fabsf() everywhere. It shows where the library's fmaxf(-0, 0) is -0, as it may be.
    xfail: gcc && glibc && (arm || i386 || ppc64le || s390x)
  - name: paired-integers
    kernel: optimiser/paired-integers.c
    variants: [exact] # a tolerance would hide the second rounding
    # clang's vector code narrows from double. For qemu's own second rounding, see conversions.
    xfail:
      - clang-{{1[3-9]}} && aarch64 && !strict && !O1 && (!trap-safe || clang-{{1[34]}})
      - ppc64le-qemu && (strict || clang)
  - name: nan-lanes
    kernel: optimiser/nan-lanes.c
    variants: [exact] # fast-math may take it that there is no NaN
    # clang tests for x >= 0 and x < 0 together, of which a NaN meets only the second in MVE.
    xfail: clang-{{1[3-9]|2[0-2]}} && mve && !strict && !O1
  - name: subnormal-fma
    kernel: optimiser/subnormal-fma.c
    variants: [exact] # flush-to-zero rightly wipes out every result
    # gcc 12 takes AltiVec's vmaddfp for VSX's xvmaddasp, but Linux has AltiVec flush to zero.
    xfail: gcc-12 && ppc64le && (contract-off || O2 || lto || unroll || trap-safe)
  - name: masked-lanes
    kernel: optimiser/masked-lanes.c
    variants: [exact] # it only copies
    # The SLP vectoriser loads the second vector of values under the first one's flags.
    xfail:
      - gcc-12 && x86_64 && fma && (contract-off || O2 || lto || unroll || trap-safe)
      - (gcc-11 && x86_64 && fma || gcc-12 && sve) && (contract-off || lto || unroll || trap-safe)
  - name: last-chosen
    kernel: optimiser/last-chosen.c
    tolerance: {ulp: 1} # one product
    # Wherever there are vectors, the loop vectoriser takes the assignment for a reduction.
    xfail: clang-{{1[3-6]}} && ofast && (x86_64 || i386 || aarch64 || ppc64le || neon || mve)
  - name: peak-level
    kernel: optimiser/peak-level.c
    variants: [exact] # it only chooses
    # gcc 12 does not compile it: an internal error in vect_transform_reduction.
    xfail: gcc-12 && aarch64 && (contract-off || O2 || lto || unroll || trap-safe)
  - name: unroll
    kernel: optimiser/unroll.c
    tolerance:
      rel: 2e-15 # 3 roundings a step, forgotten after about 7 steps
      outputs:
        area: {rel: 1e-13} # 200,003 positive terms

  # Library functions. Vector versions promise 4 ulp, which is up to 8 u.
  - name: complex-divide
    kernel: libm/complex-divide.c
    uses: [complex]
    tolerance: {abs: 2e-15} # about 8 roundings by either formula, in a quotient near 1 or less
  - name: gamma-curve
    kernel: libm/gamma-curve.c
    uses: [libm]
    tolerance:
      norm: 1e-6 # one powf and two roundings
      variants:
        contract-off: {ulp: 0} # no argument is constant, so the same calls give the same bits
  - name: kepler
    kernel: libm/kepler.c
    uses: [libm]
    tolerance:
      abs: 4e-15 # the last step's sine over a slope of 0.5 or more, and one more call
      variants:
        contract-off: {ulp: 0} # no argument is constant, and sincos must agree with sin and cos
  - name: softmax
    kernel: libm/softmax.c
    uses: [libm]
    tolerance: {rel: 4e-15} # one exp, over a sum of 51 more

  # A C program
  - name: epidemic
    program: programs/epidemic.c
    tolerance: {rel: 4e-14} # 1,000 steps; the outbreak's growth magnifies early errors

  # C++
  - name: dual-numbers
    kernel: cxx/dual-numbers.cpp
    tolerance:
      norm: 3e-15 # about 20 roundings
      outputs:
        value_float: {norm: 1.5e-6} # the same, in float
        slope_float: {norm: 1.5e-6} # likewise
  - name: expression-templates
    kernel: cxx/expression-templates.cpp
    tolerance: {norm: 8e-16} # 5 roundings
  - name: static-table
    kernel: cxx/static-table.cpp
    tolerance: {rel: 8e-15} # an outer node's last bit moves its weight by 14 u
  - name: kalman
    program: cxx/kalman.cpp
    tolerance: {rel: 3e-14} # the speed comes from differences of positions 60 times their size

  # Fortran
  - name: burgers
    kernel: fortran/burgers.f90
    tolerance: {rel: 7e-15} # 20 steps of 5 roundings on positive values, doubled in the flux
  - name: parentheses
    kernel: fortran/parentheses.f90
    variants: [exact] # -Ofast rightly stops protecting parentheses
  - name: power-method
    kernel: fortran/power-method.f90
    uses: [fortran-runtime]
    tolerance: {rel: 2e-14} # the worst of 1,499 sums of 1,499 positive terms
  - name: spline
    kernel: fortran/spline.f90
    tolerance: {norm: 2e-15} # a dozen roundings; a dominant diagonal magnifies nothing
  - name: romberg
    program: fortran/romberg.f90
    tolerance: {rel: 2e-14} # a sum of 13,122 positive terms

  # C and Fortran together
  - name: chain
    program: [programs/chain/main.c, programs/chain/force.f90]
    tolerance: {abs: 1e-14} # 200 undamped steps, on values below 1

  # OpenMP
  - name: omp-reduction
    kernel: openmp/omp-reduction.c
    openmp: 4
    deterministic: false # the four partial sums are combined in any order
    tolerance: {rel: 1.5e-13} # 1,000,003 positive terms
  - name: omp-underflow
    kernel: openmp/omp-underflow.c
    openmp: 4
    tolerance: {abs: 4.1e-310} # each product may be flushed to zero, by all threads or by none
  - name: omp-wave
    kernel: openmp/omp-wave.c
    openmp: 4
    tolerance: {norm: 5e-15} # 4 undamped steps of 6 roundings, in the fastest mode's stencil

  # CUDA. These have never run on a GPU, so they have no reference, and their bounds are estimates.
  - name: cuda-clenshaw
    program: cuda/cuda-clenshaw.cu
    reference: none
    tolerance: {abs: 1e-14} # 16 steps of 3 roundings, each magnified up to 16 times near the ends
  - name: cuda-potential
    program: cuda/cuda-potential.cu
    reference: none
    tolerance: {rel: 3e-6} # 64 positive float terms, each from two 2-ulp approximations
