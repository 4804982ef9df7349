/* The runner's overhead on the bundled suite: cold, warm, and after an edit. */
#include "support/sandbox.h"

#include "base/process.h"
#include "suite/suite.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    JOBS = 2,
    ROUNDS = 3
};

struct bare_build {
    struct sandbox *sandbox;
    struct scheduler scheduler;
    ARRAY(json_t *) cells;
};

static void require(struct sandbox *sandbox, bool succeeded)
{
    if (!succeeded) {
        fprintf(stderr, "$ %s\n%s", sandbox->command, sandbox->output);
        exit(1);
    }
}

static struct words words_of(struct arena *arena, json_t *cell, const char *key)
{
    struct words words = {0};
    json_t *array = json_object_get(cell, key);
    for (size_t i = 0; i < json_array_size(array); i++)
        words_add(arena, &words, json_string_value(json_array_get(array, i)));
    return words;
}

/* Only `-c` of the test's own sources: no link, no harness, no run. */
static void compile_cell(void *context, size_t index)
{
    static const char *const compilers[LANGUAGE_COUNT] = {"gcc", "g++", "gfortran", "nvcc"};
    struct bare_build *build = context;
    struct arena *arena = &build->sandbox->arena;
    struct words sources = words_of(arena, build->cells.items[index], "sources");
    ARRAY_EACH (source, sources) {
        struct process process = {
            .command =
                words_copy(arena, WORDS(compilers[language_of(*source)], "-c", *source, "-I..")),
            .folder = sandbox_path(build->sandbox, text_format(arena, "bare/%zu", index)),
        };
        words_extend(arena, &process.command, words_of(arena, build->cells.items[index], "flags"));
        struct process_result result;
        if (!process_run(arena, &build->scheduler, &process, &result)) {
            fprintf(stderr, "$ %s\n%s", words_command(arena, process.command),
                    text_string(&result.output));
            exit(1);
        }
    }
}

static double time_bare_compiles(struct sandbox *sandbox, size_t *count)
{
    struct bare_build build = {.sandbox = sandbox};
    json_t *cells = json_object_get(sandbox_read_json(sandbox, "results.json"), "tests");
    for (size_t i = 0; i < json_array_size(cells); i++) {
        json_t *cell = json_array_get(cells, i);
        if (!text_equal(json_string_value(json_object_get(cell, "code")), "UNSUPPORTED"))
            ARRAY_PUSH(&sandbox->arena, build.cells, cell);
    }
    *count = build.cells.count;
    require(sandbox, sandbox_run(sandbox,
                                 "rm -rf bare && mkdir bare && cd bare && mkdir $(seq 0 %zu) && "
                                 "gfortran -c \"$SOURCE_DIR/harness/fpkernel.f90\"",
                                 *count) == 0);

    scheduler_open(&build.scheduler, JOBS);
    double started = scheduler_now();
    scheduler_map(&build.scheduler, build.cells.count, compile_cell, &build);
    double seconds = scheduler_now() - started;
    scheduler_close(&build.scheduler);
    return seconds;
}

static double time_run(struct sandbox *sandbox)
{
    require(sandbox, sandbox_run(sandbox,
                                 "fprepro run kernels -q -j%d --cc gcc --work-dir work "
                                 "-o results.json",
                                 JOBS) == 0);
    return sandbox->seconds;
}

static void count_work_after_an_edit(struct sandbox *sandbox)
{
    sandbox_write_script(sandbox, "logging-cc",
                         "echo \"$*\" >> \"$(dirname \"$0\")/calls\"; exec gcc \"$@\"");
    const char *run =
        "fprepro run kernels -q -j2 --cc ./logging-cc --cxx g++ --fc gfortran --work-dir work";
    require(sandbox,
            sandbox_run(sandbox,
                        "%s && : > calls && echo 'int edited;' | tee -a kernels/*/gemm.c && %s",
                        run, run) == 0);
    require(sandbox,
            sandbox_run(
                sandbox,
                "grep -c ' -MD .*' calls; grep -c '/gemm.c ' calls; grep -c -- --trace calls") ==
                0);
    char *rest;
    long compiles = strtol(sandbox->output, &rest, 10), own = strtol(rest, &rest, 10);
    printf("after editing gemm.c: %ld compiles, %ld of them its own, and %ld link\n", compiles, own,
           strtol(rest, NULL, 10));
}

int main(void)
{
    struct sandbox *sandbox = sandbox_open();
    require(sandbox,
            sandbox_run(sandbox, "cp -r \"$SOURCE_DIR/kernels\" \"$SOURCE_DIR/reference\" .") == 0);

    /* In turns, so that a machine whose speed drifts slows all three alike. */
    double cold = 0, warm = 0, bare = 0;
    size_t cells = 0;
    for (int round = 0; round < ROUNDS; round++) {
        sandbox_run(sandbox, "rm -rf work");
        cold += time_run(sandbox) / ROUNDS;
        warm += time_run(sandbox) / ROUNDS;
        bare += time_bare_compiles(sandbox, &cells) / ROUNDS;
    }
    printf("the bundled suite with gcc at -j%d, %zu cells, mean of %d rounds\n", JOBS, cells,
           ROUNDS);
    printf("bare compiles %6.2f s\n", bare);
    printf("cold run      %6.2f s  %.2f times bare (target: at most 1.12)\n", cold, cold / bare);
    printf("warm run      %6.2f s  %.3f times bare, %.3f times cold (target: at most 0.04)\n", warm,
           warm / bare, warm / cold);
    count_work_after_an_edit(sandbox);
    sandbox_close(sandbox);
    return 0;
}
