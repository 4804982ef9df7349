/* Suite files as people save and mistype them, through the real binary. tests/suite has the rest.
 */
#include "run/planted.h"

static void a_suite_runs_the_same_however_it_was_saved(void **state)
{
    struct sandbox *sandbox = *state;
    plant_kernel_source(sandbox, "mes données/a b.c",
                        (struct plant){.body = IN_OFAST("y[0] *= 1 + 1e-8;")});
    sandbox_write(sandbox, "clean",
                  "---\n"
                  "suite: saved\n"
                  "tests:\n"
                  "  - &first\n"
                  "    name: tight\n"
                  "    kernel: a b.c\n"
                  "    reference: none\n"
                  "    tolerance: {rel: '1e-12'}\n"
                  "  - <<: *first\n"
                  "    name: loose\n"
                  "    tolerance: {rel: \"1e-6\"}\n"
                  "...\n");
    struct words savings =
        WORDS("cat", "sed 's/$/\\r/'", "sed '1s/^/\\xef\\xbb\\xbf/'", "iconv -f UTF-8 -t UTF-16");
    ARRAY_EACH (saving, savings) {
        expect_run(sandbox, 0, "%s <clean >'mes données/fprepro.yaml'", *saving);
        json_t *results = planted_run(sandbox, 1, "'mes données' --variant ofast");
        expect_verdict(sandbox, results, "tight/ofast", "FAIL", "out-of-tolerance");
        assert_int_equal(expect_count_code(results, "PASS"), 3);
    }
}

static void a_mistake_exits_2_with_its_line_and_text(void **state)
{
    static const struct {
        const char *ending, *place, *text;
    } mistakes[] = {
        {"    tolerence: {abs: 1}\n", "fprepro.yaml:5", "tolerance"},
        {"    kernel: a.c\n", "fprepro.yaml:5", "kernel"},
        {"  - {name: first, kernel: a.c}\n", "fprepro.yaml:5", "first"},
        {"    tolerance: {abs: -1e-9}\n", "fprepro.yaml:5", "-1e-9"},
        {"    tolerance:\n      rel: 0,001\n", "fprepro.yaml:6", "0,001"},
        {"    tolerance: {rel: 0,001}\n", "fprepro.yaml:5", "001"},
        {"  - {name: second, kernel: absent.c}\n", "fprepro.yaml:5", "absent.c"},
        {"  - {name: ../x, kernel: a.c}\n", "fprepro.yaml:5", "../x"},
    };
    struct sandbox *sandbox = *state;
    plant_kernel_source(sandbox, "a.c", (struct plant){0});
    for (size_t i = 0; i < COUNT_OF(mistakes); i++) {
        sandbox_write(sandbox, "fprepro.yaml",
                      text_format(&sandbox->arena,
                                  "suite: s\ntests:\n  - name: first\n    kernel: a.c\n%s",
                                  mistakes[i].ending));
        expect_run(sandbox, 2, "fprepro run");
        expect_output(sandbox, mistakes[i].place);
        expect_output(sandbox, mistakes[i].text);
    }
    expect_run(sandbox, 2, ": >fprepro.yaml && fprepro run");
    expect_output(sandbox, "empty");
}

static void deep_nesting_and_alias_bombs_are_refused(void **state)
{
    struct sandbox *sandbox = *state;
    expect_run(sandbox, 2,
               "{ printf 'tests: '; head -c 500000 /dev/zero | tr '\\0' '['; } >fprepro.yaml && "
               "ulimit -t 2 && fprepro run");
    expect_output(sandbox, "fprepro.yaml:1");

    struct text bomb = {.arena = &sandbox->arena};
    text_append(&bomb, "tests:\n  - name: a\n    args:\n      - &l0 [x, x, x, x]\n");
    for (int level = 1; level < 30; level++)
        text_append(&bomb, "      - &l%d [*l%d, *l%d, *l%d, *l%d]\n", level, level - 1, level - 1,
                    level - 1, level - 1);
    sandbox_write(sandbox, "fprepro.yaml", text_string(&bomb));
    expect_run(sandbox, 2, "ulimit -t 2 && fprepro run");
    expect_output(sandbox, "alias");
}

static void odd_names_flags_and_arguments_stay_text(void **state)
{
    struct sandbox *sandbox = *state;
    const char *folder = "it's \"$(touch hit)\" #1;\nnext";
    struct arena *arena = &sandbox->arena;
    plant_kernel_source(sandbox, text_format(arena, "%s/-k `touch hit`.c", folder),
                        (struct plant){.prelude = "#include \"a b.h\"",
                                       .body = "if (sizeof TEXT != 17) __builtin_trap();"});
    sandbox_write(sandbox, text_format(arena, "%s/a b.h", folder), "\n");
    plant_program_source(
        sandbox, text_format(arena, "%s/-p.c", folder),
        (struct plant){.prelude = "#include <string.h>",
                       .body =
                           "if (argc != 4 || strcmp(argv[1], \"$(touch hit)\") ||\n"
                           "    strcmp(argv[2], \"a\\n'b\") || strcmp(argv[3], \"\")) return 9;"});
    sandbox_write(sandbox, text_format(arena, "%s/fprepro.yaml", folder),
                  "suite: odd\n"
                  "tests:\n"
                  "  - name: kernel\n"
                  "    kernel: -k `touch hit`.c\n"
                  "    cflags: ['-DTEXT=\"$(touch hit) ''x''\"']\n"
                  "  - name: program\n"
                  "    program: -p.c\n"
                  "    args: ['$(touch hit)', \"a\\n'b\", '']\n");
    const char *quoted = words_quote(arena, folder);
    expect_run(sandbox, 0, "fprepro bless %s", quoted);
    json_t *results = planted_run(sandbox, 0, "%s --variant contract-off", quoted);
    assert_int_equal(expect_count_code(results, "PASS"), 4);

    expect_run(sandbox, 1, "cd %s && fprepro run --variant strict -- -p.c", quoted);
    expect_output(sandbox, "status 9");
    expect_run(sandbox, 0, "test -z \"$(find . -name hit)\"");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SANDBOX_TEST(a_suite_runs_the_same_however_it_was_saved),
        SANDBOX_TEST(a_mistake_exits_2_with_its_line_and_text),
        SANDBOX_TEST(deep_nesting_and_alias_bombs_are_refused),
        SANDBOX_TEST(odd_names_flags_and_arguments_stay_text),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
