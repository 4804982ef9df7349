#include "support/expect.h"
#include "support/sample_suite.h"

#define GOOD "- {name: good, kernel: sample.c}\n"
#define BAD "- {name: bad, kernel: sample.c, cflags: -DDRIFT}\n"
#define ABSENT "- {name: absent, kernel: sample.c, requires: no-such-feature}\n"

static void list_prints_cells_and_runs_no_compiler(void **state)
{
    struct sandbox *sandbox = *state;
    sample_suite_write(sandbox, GOOD BAD);
    expect_run(sandbox, 0, "fprepro list --cc ./nowhere --filter-out bad/strict");
    assert_string_equal(sandbox->output, "demo :: host/good/strict\ndemo :: host/good/O1\n"
                                         "demo :: host/bad/O1\n");
    expect_run(sandbox, 0, "LIT_FILTER=good fprepro list --tests-only --cc gcc --cc clang");
    assert_string_equal(sandbox->output, "good\nbad\n");
    expect_run(sandbox, 2, "fprepro list --filter nothing");
}

static void the_status_follows_the_cells(void **state)
{
    struct sandbox *sandbox = *state;
    sample_suite_write(sandbox, GOOD BAD ABSENT);
    expect_run(sandbox, 1, "fprepro run -sv -o r.json --xunit-xml-output r.xml");
    expect_verdict(sandbox, sandbox_read_json(sandbox, "r.json"), "bad/O1", "FAIL", "not-exact");
    expect_run(sandbox, 0, "grep -c '<failure' r.xml");
    expect_run(sandbox, 0, "fprepro run --test good --test absent");
    expect_run(sandbox, 0, "fprepro run --xfail 'demo :: host/bad/O1'");
    expect_run(sandbox, 2, "fprepro run --test absent");
    expect_output(sandbox, "none of the selected cells can run");
    expect_run(sandbox, 2, "fprepro run --filter nothing");
    expect_output(sandbox, "no cell is selected");
}

static void only_the_run_hint_keeps_repeat(void **state)
{
    struct sandbox *sandbox = *state;
    sample_suite_write(sandbox, BAD);
    expect_run(sandbox, 1, "fprepro run --repeat 3 >log");
    expect_run(sandbox, 0, "grep 'fprepro run .* --repeat 3' log");
    expect_run(sandbox, 0, "grep 'fprepro explain ' log | grep -v -e --repeat");
}

static void an_empty_shard_of_a_real_run_passes(void **state)
{
    struct sandbox *sandbox = *state;
    sample_suite_write(sandbox, GOOD);
    expect_run(sandbox, 0, "fprepro run --num-shards 2 --run-shard 2 -o r.json");
    json_t *cells = json_object_get(sandbox_read_json(sandbox, "r.json"), "tests");
    assert_true(json_is_array(cells) && !json_array_size(cells));
    expect_run(sandbox, 2, "fprepro run --num-shards 2 --run-shard 2 --filter nothing");
}

static void unwritable_results_are_refused_before_the_work(void **state)
{
    struct sandbox *sandbox = *state;
    sample_suite_write(sandbox, GOOD);
    sandbox_write_script(sandbox, "spy", "touch \"$(dirname \"$0\")/called\"; exec cc \"$@\"");
    struct words choices =
        WORDS("-o nowhere/r.json", "--xunit-xml-output .", "-o r --xunit-xml-output ./r");
    ARRAY_EACH (choice, choices) {
        expect_run(sandbox, 2, "fprepro run --cc ./spy %s", *choice);
        expect_run(sandbox, 1, "test -e called");
    }
    expect_run(sandbox, 2, "fprepro run -o /dev/full");
    expect_output(sandbox, "/dev/full: cannot write");
    expect_run(sandbox, 2, "fprepro run -o r.json >/dev/full");
    assert_non_null(sandbox_read_json(sandbox, "r.json"));
}

static void an_interrupt_leaves_the_results_so_far(void **state)
{
    struct sandbox *sandbox = *state;
    sample_suite_write(sandbox, GOOD "- {name: slow, kernel: sample.c, cflags: -DHANG}\n");
    expect_run(sandbox, 2,
               "fprepro run -j1 -o r.json & run=$!\n"
               "while test ! -e hanging && kill -0 $run; do sleep 0.05; done\n"
               "kill -INT $run; wait $run");
    expect_output(sandbox, "interrupted");
    json_t *results = sandbox_read_json(sandbox, "r.json");
    expect_verdict(sandbox, results, "good/O1", "PASS", NULL);
    expect_verdict(sandbox, results, "slow/O1", "SKIPPED", NULL);
}

static void bisecting_blames_only_a_failing_test(void **state)
{
    struct sandbox *sandbox = *state;
    sample_suite_write(sandbox,
                       GOOD BAD "- {name: broken, kernel: broken.c}\n"
                                "- {name: slow, kernel: sample.c, cflags: -DHANG, timeout: 0.2}\n");
    sandbox_write(sandbox, "broken.c", "#error\nvoid fpk_kernel(struct fpk *k) {}\n");
    sandbox_write_script(sandbox, "dead", "exit 1");
    sandbox_write_script(sandbox, "no-code",
                         "case \" $* \" in *' -c '*) kill -SEGV $$ ;; esac; exec cc \"$@\"");
    expect_run(sandbox, 0, "fprepro run --bisect --test good");
    expect_run(sandbox, 1, "fprepro run --bisect --filter-out slow");
    expect_run(sandbox, 1, "fprepro run --bisect --test slow");
    expect_run(sandbox, 125, "fprepro run --bisect --test broken");
    expect_run(sandbox, 125, "fprepro run --bisect --test broken --test good");
    expect_run(sandbox, 1, "fprepro run --bisect-on build-failed --test broken");
    expect_run(sandbox, 125, "fprepro run --bisect-on crash,timeout --filter-out slow");
    expect_run(sandbox, 128, "fprepro run --bisect-on crashes");
    struct words compilers = WORDS("./dead", "./no-code", "./never-built");
    ARRAY_EACH (compiler, compilers) {
        expect_run(sandbox, 125, "fprepro run --bisect --cc %s", *compiler);
        expect_run(sandbox, 2, "fprepro run --cc %s", *compiler);
    }
    expect_run(sandbox, 128, "fprepro run --bisect --test misspelt");
}

static void slurm_tasks_get_the_options_that_judge(void **state)
{
    struct sandbox *sandbox = *state;
    sample_suite_write(sandbox, GOOD);
    sandbox_write_script(sandbox, "bin/sbatch", "SLURM_ARRAY_TASK_ID=0 sh >&2; echo 1");
    sandbox_write_script(sandbox, "bin/squeue", "true");
    sandbox_write_script(sandbox, "bin/scancel", "true");
    expect_run(sandbox, 0, "PATH=$PWD/bin:$PATH fprepro run --slurm 1 --against host/O1");
}

static void init_starts_a_suite_and_never_overwrites(void **state)
{
    struct sandbox *sandbox = *state;
    sample_suite_write(sandbox, GOOD);
    const char *before = sandbox_read(sandbox, "fprepro.yaml");
    expect_run(sandbox, 2, "fprepro init sample.c");
    expect_output(sandbox, "exists already");
    assert_string_equal(sandbox_read(sandbox, "fprepro.yaml"), before);

    expect_run(sandbox, 2, "rm fprepro.yaml && fprepro init missing.c");
    expect_run(sandbox, 1, "test -e fprepro.yaml");
    expect_run(sandbox, 0,
               "mkdir sub && fprepro init sample.c -o sub && fprepro bless sub && "
               "fprepro run sub --variant O1");
    expect_output(sandbox, "host/sample/O1");
}

static void clean_spares_other_files(void **state)
{
    struct sandbox *sandbox = *state;
    sample_suite_write(sandbox, GOOD);
    sandbox_write(sandbox, "work/mine.o", "");
    expect_run(sandbox, 0, "fprepro run --variant strict --work-dir work");
    expect_run(sandbox, 0, "test $(find work -type f -size +0 | wc -l) -gt 0");
    expect_run(sandbox, 0, "fprepro clean --work-dir work");
    expect_run(sandbox, 0, "test -e work/mine.o -a $(find work -type f -size +0 | wc -l) = 0");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SANDBOX_TEST(list_prints_cells_and_runs_no_compiler),
        SANDBOX_TEST(the_status_follows_the_cells),
        SANDBOX_TEST(only_the_run_hint_keeps_repeat),
        SANDBOX_TEST(an_empty_shard_of_a_real_run_passes),
        SANDBOX_TEST(unwritable_results_are_refused_before_the_work),
        SANDBOX_TEST(an_interrupt_leaves_the_results_so_far),
        SANDBOX_TEST(bisecting_blames_only_a_failing_test),
        SANDBOX_TEST(slurm_tasks_get_the_options_that_judge),
        SANDBOX_TEST(init_starts_a_suite_and_never_overwrites),
        SANDBOX_TEST(clean_spares_other_files),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
