#include "harness/planted.h"

#include <string.h>

#define KERNEL                                                                                     \
    "#include <fpkernel.h>\n"                                                                      \
    "#include <stdio.h>\n"                                                                         \
    "#include <stdlib.h>\n"                                                                        \
    "#ifdef __linux__\n"                                                                           \
    "#include <fenv.h>\n#include <signal.h>\n#include <unistd.h>\n"                                \
    "int feenableexcept(int);\n"                                                                   \
    "#endif\n"                                                                                     \
    "static volatile double zero;\n"                                                               \
    "static int descend(volatile char *above) {\n"                                                 \
    "    volatile char frame[40];\n"                                                               \
    "    for (int i = 0; i < 40; i++) frame[i] = 1;\n"                                             \
    "    return above[0] ? descend(frame) + frame[1] : 0;\n"                                       \
    "}\n"                                                                                          \
    "void fpk_kernel(struct fpk *k) {\n"                                                           \
    "    size_t n = fpk_size(k, 10, 10, 10);\n"                                                    \
    "    const double *x = fpk_input_f64(k, n, 1, 2);\n"                                           \
    "    double *y = fpk_output_f64(k, \"y\", n), *s = fpk_scratch(k, n * sizeof *s);\n"           \
    "    for (size_t i = 0; i < n; i++) y[i] += s[i] + x[i] / 3, s[i] = %zu;\n"                    \
    "#ifdef __FAST_MATH__\n"                                                                       \
    "    %s\n"                                                                                     \
    "#endif\n"                                                                                     \
    "}\n"

void planted_write(struct sandbox *sandbox, const struct plant *plants, size_t count,
                   const char *more)
{
    struct arena *arena = &sandbox->arena;
    struct text suite = {.arena = arena};
    text_append(&suite, "suite: planted\n"
                        "defaults: {tolerance: {rel: 1e-14}, reference: none,\n"
                        "           variants: [strict, ofast, O1]}\n"
                        "tests:\n");
    for (size_t i = 0; i < count; i++) {
        const char *name = plants[i].name;
        sandbox_write(sandbox, text_format(arena, "%s.c", name),
                      text_format(arena, KERNEL, i + 1, plants[i].statements));
        text_append(&suite, "  - {name: %s, kernel: %s.c%s}\n", name, name,
                    text_equal(plants[i].code, "TIMEOUT") ? ", timeout: 2" : "");
    }
    text_append(&suite, "%s", more);
    sandbox_write(sandbox, "fprepro.yaml", text_string(&suite));
}

void planted_write_clean(struct sandbox *sandbox, size_t count, const char *more)
{
    struct plant *plants = ARENA_NEW_ARRAY(&sandbox->arena, struct plant, count);
    for (size_t i = 0; i < count; i++)
        plants[i] =
            (struct plant){text_format(&sandbox->arena, "clean%zu", i), "", "PASS", NULL, NULL};
    planted_write(sandbox, plants, count, more);
}

json_t *planted_run(struct sandbox *sandbox, int status, const char *options)
{
    expect_run(sandbox, status, "fprepro run -v -o results.json %s", options);
    json_t *results = sandbox_read_json(sandbox, "results.json");
    assert_non_null(results);
    return results;
}

json_t *planted_expect(struct sandbox *sandbox, json_t *results, const char *cell, const char *code,
                       const char *reason, const char *part)
{
    json_t *found = expect_verdict(sandbox, results, cell, code, reason);
    const char *output = expect_field(found, "output");
    if (part && !strstr(output, part))
        fail_msg("%s does not say \"%s\":\n%s", cell, part, output);
    return found;
}

void planted_check(struct sandbox *sandbox, json_t *results, const struct plant *plants,
                   size_t count)
{
    struct arena *arena = &sandbox->arena;
    for (const struct plant *plant = plants; plant < plants + count; plant++) {
        planted_expect(sandbox, results, text_format(arena, "%s/ofast", plant->name), plant->code,
                       plant->reason, plant->output);
        expect_verdict(sandbox, results, text_format(arena, "%s/strict", plant->name), "PASS",
                       NULL);
        expect_verdict(sandbox, results, text_format(arena, "%s/O1", plant->name), "PASS", NULL);
    }
}
