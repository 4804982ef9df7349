suite: example

variants:
  # clang only. At -O0 it selects AArch64 instructions with GlobalISel, and above that with
  # SelectionDAG. These two swap them, and both must give the reference's bits.
  globalisel:
    flags: -O2 -ffp-contract=off -fglobal-isel
    expect: exact
    on_request: true
  no-globalisel:
    flags: -O0 -ffp-contract=off -fno-global-isel
    expect: exact
    on_request: true

tests:
  - name: filter
    kernel: filter.c
    tolerance: {norm: 2e-15} # each output remembers about ten roundings
  - name: harmonic
    program: harmonic.c
    tolerance: {rel: 1e-13} # 100,000 roundings, which add up like a random walk
