/* What the page costs for many nights, beside only parsing their files. */
#include "base/scheduler.h"
#include "report/results.h"
#include "support/sandbox.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

enum {
    VARIANTS = 10,
    DISTINCT_NIGHTS = 7 /* given over and over, which spares the disk */
};

/* Times differ from night to night, and one error in twenty does. */
static struct result make_cell(struct arena *arena, int index, int night)
{
    struct result cell = {.suite = "bench", .target = "host", .code = CODE_PASS, .output = ""};
    cell.test = text_format(arena, "test-%d", index / VARIANTS);
    cell.variant = text_format(arena, "variant-%d", index % VARIANTS);
    cell.name = text_format(arena, "bench :: host/%s/%s", cell.test, cell.variant);
    words_extend(arena, &cell.flags, WORDS("-O3", "-ffp-contract=fast", "-mfma"));
    words_add(arena, &cell.sources, text_format(arena, "/home/user/suite/%s.c", cell.test));
    double error = 1e-16 * (index % 97) * (index % 20 ? 1 : night + 1);
    cell.sha256 = hash_bytes(&error, sizeof error);
    cell.metrics = (struct metrics){.compile_time = 0.05 + 0.02 * drand48(),
                                    .was_compared = true,
                                    .compared = 1000,
                                    .differing = 400,
                                    .max_error = {error, error, error * 1e16, error}};
    ARRAY_PUSH(arena, cell.metrics.exec_times, 0.001 + 0.001 * drand48());
    return cell;
}

static bool write_night(const char *path, int cells, int night)
{
    struct arena arena = {0};
    struct results results = {0};
    struct error error;
    for (int i = 0; i < cells; i++)
        ARRAY_PUSH(&arena, results.cells, make_cell(&arena, i, night));
    bool written = results_write_json(&results, path, &error);
    arena_free(&arena);
    return written;
}

/* The peak is that of all children so far, so the cases must grow. */
static bool measure(struct sandbox *sandbox, int cells, int nights)
{
    struct arena *arena = &sandbox->arena;
    struct words paths = {0};
    for (int night = 0; night < nights; night++) {
        const char *name = text_format(arena, "%d.json", night % DISTINCT_NIGHTS);
        words_add(arena, &paths, name);
        if (night < DISTINCT_NIGHTS && !write_night(sandbox_path(sandbox, name), cells, night))
            return false;
    }
    if (sandbox_run(sandbox, "fprepro report %s --html page.html && wc -c <page.html",
                    words_command(arena, paths)) != 0)
        return false;
    struct rusage usage;
    getrusage(RUSAGE_CHILDREN, &usage);

    double start = scheduler_now();
    for (int night = 0; night < DISTINCT_NIGHTS; night++)
        json_decref(json_load_file(sandbox_path(sandbox, paths.items[night]), 0, NULL));
    double parsing = (scheduler_now() - start) * nights / DISTINCT_NIGHTS;
    printf("%5d cells, %d nights: %.2f times parsing alone (%.1f s), %ld MiB at peak, "
           "a page of %.1f MB\n",
           cells, nights, sandbox->seconds / parsing, sandbox->seconds, usage.ru_maxrss / 1024,
           strtod(sandbox->output, NULL) / 1e6);
    return true;
}

int main(void)
{
    struct sandbox *sandbox = sandbox_open();
    bool measured = measure(sandbox, 600, 365) && measure(sandbox, 10000, 28);
    if (!measured)
        fprintf(stderr, "bench_report failed: %s\n", sandbox->output ? sandbox->output : "");
    sandbox_close(sandbox);
    return !measured;
}
