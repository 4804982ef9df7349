/* Time and memory for 1,000 generated tests, against 100. */
#include "support/sandbox.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>

static void generate(struct sandbox *sandbox, int count)
{
    struct arena *arena = &sandbox->arena;
    struct text suite = {.arena = arena};
    text_append(&suite, "defaults: {tolerance: {norm: 1e-12}, reference: none}\ntests:\n");
    for (int i = 0; i < count; i++) {
        text_append(&suite, "  - kernel: k%d.c\n", i);
        sandbox_write(sandbox, text_format(arena, "k%d.c", i),
                      text_format(arena,
                                  "#include <fpkernel.h>\n"
                                  "void fpk_kernel(struct fpk *k) {\n"
                                  "  const double *x = fpk_input_f64(k, 100, -1, 1);\n"
                                  "  double *y = fpk_output_f64(k, \"y\", 100);\n"
                                  "  for (int i = 1; i < 100; i++) y[i] = 0.%d * y[i - 1] + x[i];\n"
                                  "}\n",
                                  1000 + i));
    }
    sandbox_write(sandbox, "fprepro.yaml", suite.bytes);
}

static double time_run(struct sandbox *sandbox)
{
    if (sandbox_run(sandbox, "fprepro run -q -j2 --cc gcc --work-dir work -o results.json") != 0) {
        fputs(sandbox->output, stderr);
        exit(1);
    }
    return sandbox->seconds;
}

int main(void)
{
    const int counts[] = {100, 1000};
    double cold[2], warm[2];
    for (int i = 0; i < 2; i++) {
        struct sandbox *sandbox = sandbox_open();
        generate(sandbox, counts[i]);
        cold[i] = time_run(sandbox);
        warm[i] = time_run(sandbox);
        printf("%4d tests: cold %6.2f s, warm %5.2f s\n", counts[i], cold[i], warm[i]);
        sandbox_close(sandbox);
    }

    struct rusage usage;
    getrusage(RUSAGE_CHILDREN, &usage);
    printf("1,000 against 100: cold %.1f times, warm %.1f times (target: at most 11)\n",
           cold[1] / cold[0], warm[1] / warm[0]);
    printf("largest process, the runner or a compiler: %.0f MiB (target: under 100)\n",
           (double)usage.ru_maxrss / 1024);
    return 0;
}
