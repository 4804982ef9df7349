/* A small project with a shared library, an archive and a generated header. Its compensated sum
 * prints 150000, unless the shared library is compiled with fast-math. */
#ifndef RECORD_PROJECT_H
#define RECORD_PROJECT_H

#include "support/expect.h"

#include <string.h>

static inline void write_sources(struct sandbox *sandbox)
{
    sandbox_write(sandbox, "lib/clock.c",
                  "float clock_after(long steps)\n{\n"
                  "    float sum = 0, lost = 0;\n"
                  "    for (long i = 0; i < steps; i++) {\n"
                  "        float term = 0.1f - lost, next = sum + term;\n"
                  "        lost = (next - sum) - term;\n"
                  "        sum = next;\n"
                  "    }\n"
                  "    return sum;\n}\n");
    sandbox_write(sandbox, "lib/half.c", "double half(double x) { return x * HALF; }\n");
    sandbox_write(sandbox, "main.c",
                  "#include <stdio.h>\n#include \"steps.h\"\n"
                  "float clock_after(long);\ndouble half(double);\n"
                  "int main(void) { printf(\"%.9g\\n\", half(clock_after(STEPS))); }\n");
}

static inline void write_make_project(struct sandbox *sandbox)
{
    write_sources(sandbox);
    sandbox_write(
        sandbox, "Makefile",
        "CC = gcc\n"
        "app: main.c steps.h libclock.so libhalf.a\n"
        "\t$(CC) -O2 -MD main.c -L. -lclock -lhalf -lclock -Wl,-O1,-rpath,$(CURDIR) "
        "-Wl,-Map,$(CURDIR)/app.map -o $@\n"
        "steps.h:\n\techo '#define STEPS 3000000' >$@\n"
        "libclock.so: lib/clock.c\n"
        "\tcd lib && $(CC) -O3 -ffast-math -Werror -fPIC -MMD -MF $(CURDIR)/clock.d -c "
        "clock.c && $(CC) -shared -Wl,--push-state,--whole-archive clock.o -Wl,--pop-state "
        "-o ../$@\n"
        "libhalf.a: lib/half.c\n"
        "\tcd lib && $(CC) -O2 -DHALF=0.5 -c half.c && ar rc ../$@ half.o && rm half.o\n");
}

/* Runs strict, contract-off and as-built, the last of which is expected to fail. */
static inline json_t *replay(struct sandbox *sandbox, const char *options)
{
    expect_run(sandbox, 1,
               "fprepro run --build fprepro-build.json --executable app --rel 1e-6 "
               "--variant contract-off,as-built -o results.json %s",
               options);
    return sandbox_read_json(sandbox, "results.json");
}

static inline void expect_digest_of(struct sandbox *sandbox, json_t *cell, const char *command)
{
    expect_run(sandbox, 0, "%s | sha256sum", command);
    assert_int_equal(strlen(expect_field(cell, "sha256")), 64);
    expect_output(sandbox, expect_field(cell, "sha256"));
}

/* strict has the right answer, and as-built the wrong one that `own_program` prints. */
static inline void expect_fast_math_caught(struct sandbox *sandbox, const char *options,
                                           const char *own_program)
{
    json_t *results = replay(sandbox, options);
    expect_verdict(sandbox, results, "app/contract-off", "PASS", NULL);
    expect_digest_of(sandbox, expect_verdict(sandbox, results, "app/strict", "PASS", NULL),
                     "echo 150000");
    expect_digest_of(sandbox,
                     expect_verdict(sandbox, results, "app/as-built", "FAIL", "out-of-tolerance"),
                     own_program);
}

#endif
