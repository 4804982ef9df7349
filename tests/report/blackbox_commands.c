/* compare, merge and report, as a nightly script calls them. */
#include "made_results.h"
#include "support/expect.h"

#include <string.h>

/* With BROKEN set, fast-math builds of `b` drift. */
static void write_suite(struct sandbox *sandbox)
{
    sandbox_write(sandbox, "k.c",
                  "#include <fpkernel.h>\n"
                  "void fpk_kernel(struct fpk *k)\n{\n"
                  "    double *y = fpk_output_f64(k, \"y\", 1);\n"
                  "    *y = 3 * *fpk_input_f64(k, 1, 1, 2);\n"
                  "#if defined BROKEN && defined B && defined __FAST_MATH__\n"
                  "    *y += 1e-8;\n#endif\n}\n");
    sandbox_write(sandbox, "fprepro.yaml",
                  "suite: demo\n"
                  "defaults: {tolerance: {norm: 1e-14}}\n"
                  "tests:\n"
                  "  - {name: a, kernel: k.c, reference: none}\n"
                  "  - {name: b, kernel: k.c, reference: none, cflags: -DB}\n");
}

static void real_shards_merge_and_real_nights_compare(void **state)
{
    struct sandbox *sandbox = *state;
    write_suite(sandbox);
    expect_run(sandbox, 0, "fprepro run --variant ofast --repeat 3 -o good.json");
    for (int shard = 1; shard <= 3; shard++)
        expect_run(sandbox, shard == 2,
                   "fprepro run --variant ofast --cflags -DBROKEN --num-shards 3 --run-shard %d "
                   "-o %d.json",
                   shard, shard);

    expect_run(sandbox, 2, "fprepro merge 1.json 3.json -o bad.json");
    expect_output(sandbox, "missing shard 2 of 3");
    assert_null(sandbox_read_json(sandbox, "bad.json"));
    expect_run(sandbox, 2, "fprepro report 1.json 2.json --html page.html");
    expect_output(sandbox, "`fprepro merge` first");
    expect_run(sandbox, 1, "fprepro merge [123].json -o bad.json --xunit-xml-output bad.xml");
    expect_output(sandbox, "Failed Tests (1):\n  demo :: host/b/ofast\n");
    assert_non_null(strstr(sandbox_read(sandbox, "bad.xml"), "tests=\"4\" failures=\"1\""));

    expect_run(sandbox, 1, "fprepro compare good.json bad.json");
    expect_output(sandbox, "demo :: host/b/ofast  PASS -> FAIL (out-of-tolerance)\n");
    expect_run(sandbox, 0, "fprepro compare bad.json good.json");
    expect_output(sandbox, "4 cells compared: no regressions, 1 fixed\n");

    struct words other_options = WORDS("", "--cflags -DBROKEN --as-given");
    ARRAY_EACH (options, other_options) {
        expect_run(sandbox, 2,
                   "fprepro run --variant ofast %s --num-shards 3 --run-shard 2 -o 2.json; "
                   "fprepro merge [123].json -o bad.json",
                   *options);
        expect_output(sandbox, "mismatched runs");
    }
}

static void each_command_refuses_a_bad_file(void **state)
{
    static const char *const commands[] = {
        "compare good.json cut.json", "compare cut.json good.json", "merge cut.json -o out",
        "report good.json cut.json --html out", "report cut.json --lnt out --revision 1"};
    struct made *made = made_open(*state);
    made_pass(made, "host/a/strict", 0);
    made_write(made, "good.json");
    expect_run(*state, 0, "head -c 200 good.json >cut.json && echo kept >out");
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        expect_run(*state, 2, "fprepro %s", commands[i]);
        expect_output(*state, "cut.json: truncated");
        assert_string_equal(sandbox_read(*state, "out"), "kept\n");
    }
}

static void mistakes_on_the_command_line_lose_nothing(void **state)
{
    static const char *const cases[][2] = {
        {"merge 1.json", "needs -o FILE"},
        {"report 1.json", "--html FILE"},
        {"report 1.json --lnt out", "needs --revision"},
        {"report 1.json 2.json --lnt out --revision 1", "holds one run"},
        {"report 1.json --html absent/page.html", "cannot write"},
        {"report --html 1.json 2.json", "1.json: is a result file"},
        {"compare 1.json 2.json >/dev/full", "cannot write to standard output"},
    };
    struct made *made = made_open(*state);
    made_pass(made, "host/a/strict", 0);
    made_write(made, "1.json");
    made_write(made, "2.json");
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        expect_run(*state, 2, "fprepro %s", cases[i][0]);
        expect_output(*state, cases[i][1]);
    }
    expect_run(*state, 0, "cmp 1.json 2.json");
}

static void lnt_gets_only_what_its_schema_has(void **state)
{
    struct sandbox *sandbox = *state;
    struct made *made = made_open(sandbox);
    struct result *passed = made_pass(made, "pi/a/strict", 1e-9);
    made_times(made, passed, (const double[]){0.25, 0.5, 0});
    memset(passed->sha256.hex, 'b', 64);
    memset(passed->code_sha256.hex, 'a', 64);
    passed->metrics.code_size = 96;
    passed->metrics.compile_time = 0.125;
    made_cell(made, "pi/a/ofast", CODE_FAIL, "build-failed");
    made_cell(made, "pi/a/O2", CODE_XFAIL, "crash");
    made_cell(made, "pi/a/O1", CODE_UNRESOLVED, "device-lost");
    made_cell(made, "pi/a/lto", CODE_UNSUPPORTED, "too-big");
    made_write(made, "results.json");
    expect_run(sandbox, 0, "fprepro report results.json --lnt lnt.json --revision 512340");

    json_t *report = sandbox_read_json(sandbox, "lnt.json"), *run = json_object_get(report, "run");
    assert_string_equal(expect_field(report, "format_version"), "2");
    assert_string_equal(expect_field(json_object_get(report, "machine"), "name"), "pi");
    assert_string_equal(expect_field(run, "llvm_project_revision"), "512340");
    assert_string_equal(expect_field(run, "end_time"), "2026-03-01T02:00:01");
    assert_string_equal(
        strstr(sandbox_read(sandbox, "lnt.json"), "\"tests\""),
        "\"tests\": [\n"
        "  {\"name\": \"demo/a/strict\", \"compile_status\": 0, \"execution_status\": 0, "
        "\"compile_time\": [0.125], \"execution_time\": [0.25, 0.5], \"code_size\": 96, \"hash\": "
        "\"aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa\"},\n"
        "  {\"name\": \"demo/a/ofast\", \"compile_status\": 1, \"execution_status\": 1},\n"
        "  {\"name\": \"demo/a/O2\", \"compile_status\": 0, \"execution_status\": 2},\n"
        "  {\"name\": \"demo/a/O1\", \"compile_status\": 0, \"execution_status\": 1}\n ]}\n");
}

static void lnt_sees_other_code_behind_the_same_output(void **state)
{
    struct sandbox *sandbox = *state;
    sandbox_write(sandbox, "p.c",
                  "#include <stdio.h>\nint main(void)\n"
                  "{ for (volatile int i = 0; i < STEPS; i++); puts(\"1.5\"); }\n");
    const char *hashes[2];
    for (int i = 0; i < 2; i++) {
        expect_run(sandbox, 0,
                   "fprepro run p.c --variant strict --cflags -DSTEPS=%d -o r.json && "
                   "fprepro report r.json --lnt lnt.json --revision 1 --machine bot-7",
                   10 + 90 * i);
        json_t *report = sandbox_read_json(sandbox, "lnt.json");
        json_t *test = json_array_get(json_object_get(report, "tests"), 0);
        assert_string_equal(expect_field(json_object_get(report, "machine"), "name"), "bot-7");
        assert_in_range(json_integer_value(json_object_get(test, "code_size")), 20, 500);
        hashes[i] = expect_field(test, "hash");
    }
    assert_string_not_equal(hashes[0], hashes[1]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SANDBOX_TEST(real_shards_merge_and_real_nights_compare),
        SANDBOX_TEST(each_command_refuses_a_bad_file),
        SANDBOX_TEST(mistakes_on_the_command_line_lose_nothing),
        SANDBOX_TEST(lnt_sees_other_code_behind_the_same_output),
        SANDBOX_TEST(lnt_gets_only_what_its_schema_has),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
