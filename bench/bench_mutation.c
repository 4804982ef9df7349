/*
 * How many bundled tests notice a compiler that spoils one variant's code.
 *
 * Each row runs the suite with mutating-compiler.sh in front of gcc, g++ and gfortran. A test
 * counts if the script changed its code, and is caught only if its own comparison then fails.
 */
#include "support/sandbox.h"

#include <stdio.h>
#include <string.h>

enum {
    GOAL_PERCENT = 95
};

struct mutation {
    const char *name, *variant, *description;
};

/* `ofast` tries the tolerances, and `contract-off` the digests, with the pinned tests. */
static const struct mutation mutations[] = {
    {"round", "ofast", "double results rounded to float"},
    {"round", "contract-off", "double results rounded to float"},
    {"swap", "ofast", "subtractions reversed"},
    {"swap", "contract-off", "subtractions reversed"},
    {"fuse", "contract-off", "products fused into sums"},
};

struct score {
    size_t caught;
    struct words survivors;
    struct words blind; /* expected to fail anyway, so they say nothing about the mutant */
};

static const char *field(json_t *cell, const char *key)
{
    const char *value = json_string_value(json_object_get(cell, key));
    return value ? value : "";
}

static bool was_changed(struct sandbox *sandbox, json_t *cell, const char *log)
{
    json_t *sources = json_object_get(cell, "sources");

    for (size_t i = 0; i < json_array_size(sources); i++) {
        const char *source = json_string_value(json_array_get(sources, i));
        if (strstr(log, text_format(&sandbox->arena, "%s\n", source)))
            return true;
    }
    return false;
}

static json_t *run_mutant(struct sandbox *sandbox, const struct mutation *mutation)
{
    static const char *const compilers[] = {"gcc", "g++", "gfortran"};
    struct arena *arena = &sandbox->arena;
    const char *log = words_quote(arena, sandbox_path(sandbox, "changed"));

    sandbox_write(sandbox, "changed", "");
    for (size_t i = 0; i < COUNT_OF(compilers); i++)
        sandbox_write_script(
            sandbox, text_format(arena, "mutant-%s", compilers[i]),
            text_format(arena, "exec %s %s %s %s \"$@\"\n",
                        words_quote(arena, SOURCE_DIR "/bench/mutating-compiler.sh"),
                        mutation->name, log, compilers[i]));
    /* A work folder of its own, because a cached build would be missing from the log. */
    sandbox_run(sandbox,
                "fprepro run \"$SOURCE_DIR/kernels\" -q --work-dir work -o results.json "
                "--cc ./mutant-gcc --cxx ./mutant-g++ --fc ./mutant-gfortran --variant %s",
                mutation->variant);
    return sandbox_read_json(sandbox, "results.json");
}

/* False where a cell shows that the mutant was not tried fairly. */
static bool score_mutant(struct sandbox *sandbox, const struct mutation *mutation, json_t *results,
                         struct score *score)
{
    json_t *cells = json_object_get(results, "tests");
    const char *log = sandbox_read(sandbox, "changed");

    for (size_t i = 0; i < json_array_size(cells); i++) {
        json_t *cell = json_array_get(cells, i);
        const char *code = field(cell, "code"), *reason = field(cell, "reason");
        bool mutated = text_equal(field(cell, "variant"), mutation->variant) &&
                       was_changed(sandbox, cell, log);

        if (mutated && text_equal(code, "PASS")) {
            words_add(&sandbox->arena, &score->survivors, field(cell, "test"));
        } else if (mutated && text_equal(code, "XFAIL")) {
            words_add(&sandbox->arena, &score->blind, field(cell, "test"));
        } else if (mutated &&
                   (text_equal(reason, "out-of-tolerance") || text_equal(reason, "not-exact"))) {
            score->caught++;
        } else if (mutated || text_equal(code, "FAIL") || text_equal(code, "UNRESOLVED")) {
            fprintf(stderr, "%s: %s\n%s\n", code, field(cell, "name"), field(cell, "output"));
            return false;
        }
    }
    return score->caught + score->survivors.count > 0;
}

static bool try_mutation(const struct mutation *mutation)
{
    struct sandbox *sandbox = sandbox_open();
    struct score score = {0};
    json_t *results = run_mutant(sandbox, mutation);
    bool measured = results && score_mutant(sandbox, mutation, results, &score);

    if (measured) {
        size_t changed = score.caught + score.survivors.count;
        printf("%-32s %-13s %3zu of %3zu caught, %5.1f%% (goal %d%%)\n", mutation->description,
               mutation->variant, score.caught, changed,
               100.0 * (double)score.caught / (double)changed, GOAL_PERCENT);
        if (score.survivors.count > 0)
            printf("    survived: %s\n", words_join(&sandbox->arena, score.survivors, ", "));
        if (score.blind.count > 0)
            printf("    XFAIL, not counted: %s\n", words_join(&sandbox->arena, score.blind, ", "));
        fflush(stdout);
    } else {
        fprintf(stderr, "%s in %s could not be measured\n%s", mutation->name, mutation->variant,
                results ? "" : sandbox->output);
    }
    sandbox_close(sandbox);
    return measured;
}

static bool has_x86_fma(void)
{
#ifdef __x86_64__
    return __builtin_cpu_supports("fma");
#else
    return false;
#endif
}

int main(void)
{
    if (!has_x86_fma()) {
        puts("skipped: the mutations are written for x86-64 with FMA");
        return 0;
    }
    for (size_t i = 0; i < COUNT_OF(mutations); i++)
        if (!try_mutation(&mutations[i]))
            return 1;
    return 0;
}
