#include "base/file.h"
#include "made_results.h"
#include "support/expect.h"

#include <float.h>
#include <math.h>
#include <string.h>

static struct results read_file(struct sandbox *sandbox, const char *name)
{
    struct results results;
    struct error error;
    if (!results_read(&sandbox->arena, sandbox_path(sandbox, name), &results, &error))
        fail_msg("%s", error.message);
    return results;
}

static struct made *full_run(struct sandbox *sandbox)
{
    struct made *made = made_open(sandbox);
    struct result *cell = made_pass(made, "host/caf\xc3\xa9/ofast", 0x1.123456789abcdp-40);
    made_times(made, cell, (const double[]){0.003, 0.001, 0.002, 0});
    cell->metrics.max_error[FPCMP_REL] = INFINITY;
    cell->metrics.failing = 7;
    cell->metrics.printed_digits = 6;
    cell->elapsed = 0.25;
    cell->ineffective = true;
    cell->same_code_as = "contract-on";
    words_extend(&sandbox->arena, &cell->warnings, WORDS("careful"));
    words_extend(&sandbox->arena, &cell->sources, WORDS("/a b/c.c"));
    words_extend(&sandbox->arena, &cell->flags, WORDS("-O3", "-DX=\"y\""));
    made_cell(made, "pi/gemm.v2/strict", CODE_FAIL, "build-failed")->output = MADE_HOSTILE;
    made_cell(made, "pi/gemm.v2/<a&\"b>", CODE_UNSUPPORTED, "too-big")->output = "needs <1> MiB\n";
    words_add(&sandbox->arena, &made->results.notes, "a note");
    made_shard(made, 2, 3, 9);
    made->results.interrupted = true;
    return made;
}

static void reading_keeps_all_that_was_written(void **state)
{
    struct sandbox *sandbox = *state;
    made_write(full_run(sandbox), "first.json");
    struct made again = {sandbox, read_file(sandbox, "first.json")};
    made_write(&again, "second.json");
    assert_string_equal(sandbox_read(sandbox, "first.json"), sandbox_read(sandbox, "second.json"));

    const struct result *cell = again.results.cells.items;
    assert_true(cell->metrics.max_error[FPCMP_ABS] == 0x1.123456789abcdp-40);
    assert_true(isinf(cell->metrics.max_error[FPCMP_REL]));
    assert_int_equal(cell->metrics.exec_times.count, 3);
    assert_true(cell->metrics.failing == 7 && cell->metrics.printed_digits == 6);
    assert_true(cell->ineffective && cell->elapsed == 0.25 && cell->sha256.hex[63]);
    assert_string_equal(cell->same_code_as, "contract-on");
    assert_string_equal(cell->warnings.items[0], "careful");
    assert_string_equal(cell->sources.items[0], "/a b/c.c");
    assert_string_equal(cell->flags.items[1], "-DX=\"y\"");
    assert_string_equal(again.results.targets.items[1].libc, "glibc 2.36");
    assert_string_equal(again.results.notes.items[0], "a note");
    assert_true(again.results.shard == 2 && again.results.shards == 3 &&
                again.results.planned == 9);
    assert_true(again.results.interrupted && again.results.plan.hex[63]);
}

static void other_programs_read_it_as_lits_json(void **state)
{
    struct sandbox *sandbox = *state;
    made_write(full_run(sandbox), "results.json");
    json_t *root = sandbox_read_json(sandbox, "results.json");
    assert_int_equal(json_integer_value(json_object_get(root, "format")), 1);
    assert_int_equal(json_array_size(json_object_get(root, "__version__")), 3);

    json_t *metrics = json_object_get(expect_cell(sandbox, root, "ofast"), "metrics");
    assert_true(json_real_value(json_object_get(metrics, "exec_time")) == 0.002);
    assert_true(json_real_value(json_object_get(metrics, "max_rel_error")) == DBL_MAX);
    json_t *failed = expect_verdict(sandbox, root, "strict", "FAIL", "build-failed");
    assert_true(json_is_true(json_object_get(failed, "effective")));
    assert_true(text_ends_with(expect_field(failed, "output"), "\\x1b[31m\\xff'"));
}

static void accepts_what_editors_and_scripts_write(void **state)
{
    sandbox_write(*state, "edited.json",
                  "\xef\xbb\xbf{\"format\": 1.0, \"later\": [1], \"tests\": [\r\n"
                  "{\"name\": \"s :: t/a/b/v\", \"code\": \"PASS\", \"reason\": null,\r\n"
                  "\"output\": \"a\\u0000b\", \"exec_times\": [1, 1], \"metrics\": {\"exec_time\": "
                  "2}}]}\r\n");
    const struct result *cell = read_file(*state, "edited.json").cells.items;
    assert_string_equal(cell->target, "t");
    assert_string_equal(cell->test, "a/b");
    assert_string_equal(cell->variant, "v");
    assert_string_equal(cell->output, "a\\x00b");
    assert_true(cell->metrics.exec_times.items[0] == 2 && !cell->ineffective);
}

/* Whether `copy` holds all that `original` does. A later release may add to it. */
static bool holds_all(json_t *copy, json_t *original)
{
    bool holds = json_is_object(original) || json_is_array(original)
                     ? copy && json_array_size(copy) == json_array_size(original)
                     : json_equal(copy, original);
    for (size_t i = 0; i < json_array_size(original); i++)
        holds = holds && holds_all(json_array_get(copy, i), json_array_get(original, i));
    for (void *at = json_object_iter(original); at; at = json_object_iter_next(original, at))
        holds = holds && holds_all(json_object_get(copy, json_object_iter_key(at)),
                                   json_object_iter_value(at));
    return holds;
}

/* A real run wrote the fixture. Never edit it: users keep years of such files. */
static void reads_the_whole_of_format_1(void **state)
{
    struct sandbox *sandbox = *state;
    const char *fixture = SOURCE_DIR "/tests/fixtures/format-1/results.json";
    struct made made = {sandbox, read_file(sandbox, fixture)};
    made_write(&made, "copy.json");
    json_t *copy = sandbox_read_json(sandbox, "copy.json");
    json_t *original = sandbox_read_json(sandbox, fixture);
    json_object_del(original, "fprepro");
    assert_true(holds_all(copy, original));
    expect_verdict(sandbox, copy, "kahan/ofast", "FAIL", "out-of-tolerance");

    json_object_del(json_object_get(expect_cell(sandbox, copy, "kahan/ofast"), "metrics"),
                    "failing");
    assert_false(holds_all(copy, original));
}

static void expect_refusal(struct sandbox *sandbox, const char *path, const char *cause)
{
    struct results results;
    struct error error;
    assert_false(results_read(&sandbox->arena, path, &results, &error));
    if (!text_starts_with(error.message, path) || !strstr(error.message, cause))
        fail_msg("\"%s\" lacks the file or \"%s\"", error.message, cause);
}

#define CELLS(cells) "{\"format\": 1, \"tests\": [" cells "]}"
#define CELL(fields) "{\"name\": \"s :: t/a/v\", " fields "}"
#define PASSING(fields) CELLS(CELL("\"code\": \"PASS\", " fields))

static void names_the_file_and_the_cause(void **state)
{
    static const char *const cases[][2] = {
        {"", "empty"},
        {"PASS: demo :: host/a/strict", "not JSON: line 1"},
        {"{\"format\": 1,, \"tests\": []}", "not JSON"},
        {"{\"format\": 1, \"tests\": [],}\n", "not JSON"},
        {CELLS("") CELLS(""), "not JSON"},
        {"\xff\xfe{", "UTF-16"},
        {"[1]", "not an object"},
        {"{\"tests\": []}", "\"format\" is missing"},
        {"{\"__version__\": [19, 1, 7], \"tests\": []}", "lit's own JSON"},
        {"{\"format\": 2, \"tests\": 7}", "format 2 is newer"},
        {"{\"format\": \"1\", \"tests\": []}", "\"format\" is not a number"},
        {"{\"format\": 1, \"explanations\": []}", "\"tests\" is missing"},
        {"{\"format\": 1, \"tests\": {}}", "\"tests\" is not an array"},
        {"{\"format\": 1, \"tests\": [], \"targets\": {\"t\": 1}}", "\"t\" is not an object"},
        {"{\"format\": 1, \"tests\": [], \"shard\": 3, \"shards\": 2}", "no shard 3 of 2"},
        {CELLS("7"), "entry 1 of \"tests\""},
        {CELLS("{\"name\": \"a\", \"code\": \"PASS\"}"), "SUITE :: TARGET/TEST/VARIANT"},
        {CELLS(CELL("\"output\": \"\"")), "s :: t/a/v: \"code\" is missing"},
        {CELLS(CELL("\"code\": \"pass\"")), "unknown code \"pass\""},
        {CELLS(CELL("\"code\": \"FAIL\", \"code\": \"PASS\"")), "duplicate object key"},
        {CELLS(CELL("\"code\": \"FAIL\"") "," CELL("\"code\": \"PASS\"")), "appears twice"},
        {PASSING("\"effective\": \"no\""), "\"effective\" is not true or false"},
        {PASSING("\"sha256\": \"abc\""), "64 lower-case hex digits"},
        {PASSING("\"flags\": [1]"), "not a string"},
        {PASSING("\"exec_times\": [\"1\"]"), "not a time"},
        {PASSING("\"metrics\": {\"max_abs_error\": \"inf\"}"), "is not a number"},
        {PASSING("\"metrics\": {\"max_abs_error\": -1}"), "negative"},
        {PASSING("\"metrics\": {\"compared\": 1e300}"), "not a count"},
    };
    struct sandbox *sandbox = *state;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        sandbox_write(sandbox, "bad.json", cases[i][0]);
        expect_refusal(sandbox, sandbox_path(sandbox, "bad.json"), cases[i][1]);
    }
    expect_refusal(sandbox, sandbox->folder, "is a folder");
    expect_refusal(sandbox, sandbox_path(sandbox, "absent.json"), "No such file");
}

static void a_cut_at_any_byte_reads_as_truncated(void **state)
{
    struct sandbox *sandbox = *state;
    made_write(full_run(sandbox), "whole.json");
    const char *whole = sandbox_read(sandbox, "whole.json"), *cut = sandbox_path(sandbox, "cut");
    for (size_t length = 1; length < strlen(whole) - 1; length++) {
        struct error error;
        file_remove(cut);
        assert_true(file_write(cut, whole, length, &error));
        expect_refusal(sandbox, cut, "truncated");
    }
}

static void writes_xunit_as_lit_does(void **state)
{
    struct sandbox *sandbox = *state;
    struct error error;
    assert_true(
        results_write_xunit(&full_run(sandbox)->results, sandbox_path(sandbox, "r.xml"), &error));
    assert_string_equal(
        sandbox_read(sandbox, "r.xml"),
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites time=\"1.50\">\n"
        "<testsuite name=\"demo\" tests=\"3\" failures=\"1\" skipped=\"1\">\n"
        "<testcase classname=\"demo.host/caf\xc3\xa9\" name=\"ofast\" time=\"0.25\"/>\n"
        "<testcase classname=\"demo.pi/gemm_v2\" name=\"strict\" time=\"0.00\">\n"
        "  <failure><![CDATA[</script><img src=x onerror=\"document.title='ran'\">&amp;"
        "]]]]><![CDATA[>\\x1b[31m\\xff']]></failure>\n</testcase>\n"
        "<testcase classname=\"demo.pi/gemm_v2\" name=\"&lt;a&amp;&quot;b&gt;\" time=\"0.00\">\n"
        "  <skipped message=\"needs &lt;1&gt; MiB\"/>\n</testcase>\n"
        "</testsuite>\n</testsuites>\n");

    expect_program_or_skip(sandbox, "python3");
    expect_run(sandbox, 0,
               "python3 -c 'import xml.etree.ElementTree as x; "
               "print(x.parse(\"r.xml\").find(\".//failure\").text)'");
    expect_output(sandbox, "&amp;]]>\\x1b");
}

static void only_a_whole_run_without_failure_exits_with_0(void **state)
{
    static const struct {
        enum code first, second;
        bool interrupted;
        int status;
    } cases[] = {
        {CODE_PASS, CODE_UNSUPPORTED, false, 0}, {CODE_XFAIL, CODE_XFAIL, false, 0},
        {CODE_PASS, CODE_FAIL, false, 1},        {CODE_PASS, CODE_XPASS, false, 1},
        {CODE_PASS, CODE_UNRESOLVED, false, 1},  {CODE_SKIPPED, CODE_TIMEOUT, true, 1},
        {CODE_PASS, CODE_PASS, true, 2},         {CODE_UNSUPPORTED, CODE_UNSUPPORTED, false, 2},
        {CODE_PASS, CODE_SKIPPED, false, 2},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct made *made = made_open(*state);
        made_cell(made, "host/a/strict", cases[i].first, NULL);
        made_cell(made, "host/b/strict", cases[i].second, NULL);
        made->results.interrupted = cases[i].interrupted;
        assert_int_equal(results_exit_status(&made->results), cases[i].status);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SANDBOX_TEST(reading_keeps_all_that_was_written),
        SANDBOX_TEST(other_programs_read_it_as_lits_json),
        SANDBOX_TEST(accepts_what_editors_and_scripts_write),
        SANDBOX_TEST(reads_the_whole_of_format_1),
        SANDBOX_TEST(names_the_file_and_the_cause),
        SANDBOX_TEST(a_cut_at_any_byte_reads_as_truncated),
        SANDBOX_TEST(writes_xunit_as_lit_does),
        SANDBOX_TEST(only_a_whole_run_without_failure_exits_with_0),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
