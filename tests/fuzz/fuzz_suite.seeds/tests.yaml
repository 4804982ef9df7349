x-a: &a {timeout: 2, cflags: [-O2 -g, "-Wl,-z"]}
defaults: {env: {A: b}, tolerance: {norm: 1e-9}}
tests:
  - {kernel: a.c, <<: [*a], xfail: "gcc && {{o.*}}", variants: [exact, O2], openmp: 2}
  - name: b
    program: ["*.c"]
    args: -n '1 2'
    stdin: a.c
    data: [a.c]
    env: A=1
    exit: 1
    outputs: [stdout, x]
    ignore: ['^t\d+']
    uses: libm
    reference_output: a.c
    tolerance: {abs: 1, outputs: {x: {ulp: 2}}, variants: {ofast: {rel: 0.1}}}
