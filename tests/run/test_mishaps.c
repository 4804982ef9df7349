/* Unruly kernels, Ctrl-C, and places that cannot be written. */
#include "run/planted.h"

#include <unistd.h>

/* C that appends the caller's process id to the sandbox's file `ids`. */
static const char *note_own_id(struct sandbox *sandbox)
{
    return text_format(&sandbox->arena,
                       "{ FILE *ids = fopen(\"%s/ids\", \"a\");\n"
                       "  fprintf(ids, \"%%d\\n\", getpid()); fclose(ids); }",
                       sandbox->folder);
}

static const char SYSTEM_HEADERS[] = "#include <stdio.h>\n#include <unistd.h>";

static void plant_unruly(struct sandbox *sandbox, const char *name, const char *body)
{
    plant_kernel(sandbox,
                 (struct plant){.name = name,
                                .prelude = SYSTEM_HEADERS,
                                .body = text_format(&sandbox->arena, IN_OFAST("%s"), body)});
}

static void an_unruly_kernel_harms_only_its_own_cell(void **state)
{
    struct sandbox *sandbox = *state;
    plant_unruly(sandbox, "babbles", "for (;;) printf(\"%4000d\\n\", 1);");
    plant_unruly(sandbox, "closes", "for (int fd = 0; fd < 64; fd++) close(fd); y[0] = 0;");
    plant_unruly(sandbox, "recurses",
                 "for (;;) *(volatile char *)__builtin_alloca(fpk_size(k, 999, 999, 999)) = 1;");
    plant_unruly(sandbox, "overruns", "((volatile double *)y)[n] = 1;");
    plant_unruly(
        sandbox, "breeds",
        text_format(&sandbox->arena,
                    "int ready[2]; char byte; if (pipe(ready)) return;\n"
                    "if (!fork()) { setsid(); %s close(ready[1]); sleep(600); _exit(0); }\n"
                    "close(ready[1]); if (read(ready[0], &byte, 1)) return;",
                    note_own_id(sandbox)));
    json_t *results = planted_run(sandbox, 1, "--variant ofast --timeout 60");
    expect_verdict(sandbox, results, "babbles/ofast", "FAIL", "crash");
    expect_verdict(sandbox, results, "closes/ofast", "FAIL", NULL);
    expect_verdict(sandbox, results, "recurses/ofast", "FAIL", "crash");
    expect_verdict(sandbox, results, "overruns/ofast", "FAIL", "crash");
    expect_verdict(sandbox, results, "breeds/ofast", "PASS", NULL);
    assert_int_equal(expect_count_code(results, "PASS"), 6);
    expect_run(sandbox, 0, "test $(wc -c <results.json) -lt 100000");
    planted_expect_gone(sandbox, "ids");
}

/* Starts a command, and interrupts it once a test has noted its id. A shell's background job
 * ignores SIGINT, so it is the signal that comes from the background. */
static void interrupt_once_running(struct sandbox *sandbox, const char *command)
{
    sandbox_run(sandbox,
                "(while [ ! -s ids ] && kill -0 $$; do sleep 0.05; done; kill -INT $$) &\nexec %s",
                command);
}

static void ctrl_c_leaves_no_child_and_writes_the_results_so_far(void **state)
{
    struct sandbox *sandbox = *state;
    plant_kernel(sandbox, (struct plant){.name = "quick"});
    plant_unruly(
        sandbox, "stuck",
        text_format(&sandbox->arena, "usleep(300000); %s sleep(600);", note_own_id(sandbox)));
    interrupt_once_running(sandbox, "fprepro run -j1 --variant ofast --timeout 0 -o results.json");
    expect_status(sandbox, 2);
    json_t *results = sandbox_read_json(sandbox, "results.json");
    expect_verdict(sandbox, results, "quick/ofast", "PASS", NULL);
    expect_verdict(sandbox, results, "stuck/ofast", "SKIPPED", NULL);
    planted_expect_gone(sandbox, "ids");
}

static void an_interrupted_or_cramped_bless_leaves_references_whole(void **state)
{
    struct sandbox *sandbox = *state;
    struct plant plant = {.name = "k", .keys = "variants: [strict]", .has_reference = true};
    plant_kernel(sandbox, plant);
    expect_run(sandbox, 0, "fprepro bless && cp -r reference before");

    plant.prelude = SYSTEM_HEADERS;
    plant.body = text_format(&sandbox->arena, "y[0] = 0; %s", note_own_id(sandbox));
    plant_kernel_source(sandbox, "k.c", plant);
    interrupt_once_running(sandbox, "fprepro bless --update");
    expect_status(sandbox, 2);
    expect_output(sandbox, "interrupted");
    expect_run(sandbox, 0, "diff -r before reference");

    expect_run(sandbox, 2, "ulimit -f 0; fprepro bless --update");
    expect_run(sandbox, 0, "diff -r before reference");
}

static void what_cannot_be_written_exits_2(void **state)
{
    struct sandbox *sandbox = *state;
    plant_kernel(sandbox, (struct plant){.name = "k", .keys = "variants: [strict]"});
    expect_run(sandbox, 2, "fprepro run -o absent/results.json");
    expect_output(sandbox, "absent/results.json");
    expect_run(sandbox, 2, "fprepro run -o /dev/full");
    expect_output(sandbox, "No space");
    expect_run(sandbox, 2, "fprepro run >/dev/full");
    expect_run(sandbox, 2, "fprepro run --work-dir k.c/work");
    expect_output(sandbox, "k.c/work");

    /* To a writer, a limit on file sizes is a disk that fills part of the way through. */
    expect_run(sandbox, 2, "ulimit -f 8; fprepro run --work-dir work");
    expect_no_output(sandbox, "build-failed");
    planted_run(sandbox, 0, "--work-dir work");

    if (geteuid() != 0) {
        expect_run(sandbox, 2,
                   "chmod -R a-w work; fprepro run --work-dir work; status=$?; "
                   "chmod -R u+w work; exit $status");
        expect_output(sandbox, "work");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SANDBOX_TEST(an_unruly_kernel_harms_only_its_own_cell),
        SANDBOX_TEST(ctrl_c_leaves_no_child_and_writes_the_results_so_far),
        SANDBOX_TEST(an_interrupted_or_cramped_bless_leaves_references_whole),
        SANDBOX_TEST(what_cannot_be_written_exits_2),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
