/* What explain costs: each recorded case against one bare build and run, and builds against size.
 */
#include "support/haystack.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    BARE_ROUNDS = 5,
    MOST_TIMES_BARE = 200
};

static const char *text_of(json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "-";
}

/* With an empty cache, so the probes count too. */
static json_t *explain(struct sandbox *sandbox, const char *arguments, const char *flags)
{
    sandbox_run(sandbox, "rm -rf work");
    if (sandbox_run(sandbox, "fprepro explain -q -j2 %s --flags '%s' --work-dir work -o why.json",
                    arguments, flags) != 0) {
        fprintf(stderr, "$ %s\n%s", sandbox->command, sandbox->output);
        exit(1);
    }
    json_t *all = json_object_get(sandbox_read_json(sandbox, "why.json"), "explanations");
    return json_array_get(all, json_array_size(all) - 1);
}

static void measure_case(struct sandbox *sandbox, json_t *recorded)
{
    const char *file = text_of(recorded, "file"), *compiler = text_of(recorded, "compiler");
    const char *flags = text_of(recorded, "flags");
    if (!text_equal(text_of(recorded, "target"), "host") || !sandbox_has_program(sandbox, compiler))
        return;
    const char *source = text_format(&sandbox->arena, "\"$SOURCE_DIR\"/tests/cases/%s", file);
    double bare = 0;
    for (int round = 0; round < BARE_ROUNDS; round++) {
        sandbox_run(sandbox, "%s %s %s -lm -o bare && ./bare", compiler, flags, source);
        bare += sandbox->seconds / BARE_ROUNDS;
    }
    json_t *found = explain(sandbox,
                            text_format(&sandbox->arena, "%s --%s %s", source,
                                        text_ends_with(file, ".f90") ? "fc" : "cc", compiler),
                            flags);
    printf("%-26s %-9s %6.3f %8.2f %6.0f %7lld  %s\n", file, compiler, bare, sandbox->seconds,
           sandbox->seconds / bare, json_integer_value(json_object_get(found, "builds")),
           text_of(found, "verdict"));
    fflush(stdout);
}

static void measure_haystack(struct sandbox *sandbox, int files, int functions_per_file)
{
    struct haystack haystack = haystack_write(sandbox, files, functions_per_file);
    sandbox_run(sandbox, "gcc -Ofast %s/*.c -o bare && ./bare", haystack.suite);
    double bare = sandbox->seconds;
    json_t *found =
        explain(sandbox, text_format(&sandbox->arena, "%s --cc gcc", haystack.suite), "-Ofast");
    printf("%5d %9d %5.1f %7lld %6.2f %8.2f %6.0f  %s\n", files, files * functions_per_file,
           log2(files * functions_per_file), json_integer_value(json_object_get(found, "builds")),
           bare, sandbox->seconds, sandbox->seconds / bare,
           text_equal(text_of(found, "function"), haystack.function) ? "found" : "MISSED");
    fflush(stdout);
}

int main(void)
{
    struct sandbox *sandbox = sandbox_open();
    sandbox_run(sandbox, "cat \"$SOURCE_DIR\"/tests/cases/cases.jsonl");
    const char *cursor = sandbox->output;
    printf("explain at -j2 with an empty cache (target: at most %d times bare)\n", MOST_TIMES_BARE);
    printf("%-26s %-9s %6s %8s %6s %7s  verdict\n", "case", "compiler", "bare s", "explain s",
           "times", "builds");
    for (const char *line; (line = text_next_line(&sandbox->arena, &cursor));) {
        json_t *recorded = json_loads(line, 0, NULL);
        measure_case(sandbox, recorded);
        json_decref(recorded);
    }

    printf("\none sensitive function in a generated program, with gcc -Ofast\n"
           "files functions  log2  builds bare s explain s times\n");
    static const int sizes[][2] = {{2, 4}, {5, 10}, {20, 10}, {40, 20}};
    for (size_t i = 0; i < COUNT_OF(sizes); i++)
        measure_haystack(sandbox, sizes[i][0], sizes[i][1]);
    sandbox_close(sandbox);
    return 0;
}
