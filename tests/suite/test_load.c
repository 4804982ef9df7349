/* What well-formed suites mean. */
#include "loading.h"
#include "toolchain/flag_table.h"

static void test_every_way_of_saving(void **state)
{
    static const char *const savings[] = {
        "cat",
        "sed 's/$/\\r/'",
        "tr '\\n' '\\r'",
        "{ printf '\\357\\273\\277'; cat; }",
        "iconv -f UTF-8 -t UTF-16",
        "{ echo ---; cat; echo ...; }",
        "{ cat; echo ---; }",
        "sed 's/1e-9/\"1e-9\"/; s/: 5/: \"5\"/'",
        "head -c -1",
    };
    struct sandbox *sandbox = *state;
    sandbox_write(sandbox, "d\u00e9j\u00e0 [v]*u/a.c", "");
    sandbox_write(sandbox, "clean",
                  ".base: &base {timeout: 5, cflags: -DBASE}\n"
                  "x-more: &more {timeout: 6, openmp: 2}\n"
                  "tests:\n"
                  "  - <<: [*base, *more]\n"
                  "    kernel: '*.c'\n"
                  "    cflags: -DOWN\n"
                  "    tolerance: {rel: 1e-9}\n");
    for (size_t i = 0; i < COUNT_OF(savings); i++) {
        const char *path = sandbox_path(sandbox, "d\u00e9j\u00e0 [v]*u/fprepro.yaml");
        expect_run(sandbox, 0, "%s < clean > '%s'", savings[i], path);
        struct suite suite = load_file(sandbox, path);
        const struct test *test = suite.tests.items;
        assert_string_equal(suite.name, "d\u00e9j\u00e0 [v]*u");
        assert_string_equal(test->name, "a");
        expect_words(sandbox, test->sources, "@/d\u00e9j\u00e0 [v]*u/a.c|");
        expect_words(sandbox, test->cflags, "-DOWN|");
        assert_true(test->timeout == 5 && test->openmp_threads == 2);
        assert_string_equal(test_tolerance(test, "ofast", NULL).bound[FPCMP_REL], "1e-9");
    }
}

static void test_words_stay_text(void **state)
{
    struct suite suite = load_text(
        *state, "tests:\n"
                "  - name: \"it's $(a) \\\"b\\\"/\u00e9\\n\"\n"
                "    program: a.c\n"
                "    cflags: [-O2 -ffast-math, -DA=a b, -DB=1 -1, -I/my files, -include x.h, "
                "-DC=\u2013]\n"
                "    ldflags: -Wl,-z,now '-L a'\n"
                "    args: [a b, '', -x -y, null]\n"
                "    env: A=two words\n"
                "    xfail: 'gcc, {{a{1,2}}}'\n"
                "    ignore: '^t=\\d+[\\d.]'\n");
    const struct test *test = suite.tests.items;
    assert_string_equal(test->name, "it's $(a) \"b\"/\u00e9\n");
    expect_words(*state, test->cflags,
                 "-O2|-ffast-math|-DA=a b|-DB=1 -1|-I/my files|-include|x.h|-DC=\u2013|");
    expect_words(*state, test->ldflags, "-Wl,-z,now|-L a|");
    expect_words(*state, test->args, "a b||-x -y|null|");
    expect_words(*state, test->environment, "A=two words|");
    expect_words(*state, test->xfail, "gcc|{{a{1,2}}}|");
    assert_string_equal(test->ignore, "^t=[0-9]+[0-9.]");
}

static void test_an_option_and_its_value_may_share_an_item(void **state)
{
    sandbox_write(*state, "my files/a.h", "");
    struct suite suite =
        load_text(*state, "tests:\n"
                          "  - kernel: a.c\n"
                          "    cflags: [-iquote a, -g -idirafter b, -Xassembler c,\n"
                          "             -Ino such, -isystemmy files]\n");
    expect_words(*state, suite.tests.items->cflags,
                 "-iquote|a|-g|-idirafter|b|-Xassembler|c|-Ino such|-isystemmy files|");
}

/* The loader goes by an option's shape, which must agree with the table of flags. */
static void test_every_known_option_is_split_from_its_value(void **state)
{
    struct arena *arena = &((struct sandbox *)*state)->arena;
    struct flag_table table = flag_table();
    struct words options = {0}, expected = {0};
    struct error error;
    ARRAY_EACH (row, table)
        if (row->value != VALUE_NONE)
            assert_true(words_split(arena, &options, row->spellings, &error));
    struct text text = {.arena = arena};
    text_append(&text, "tests:\n- kernel: a.c\n  cflags:\n");
    ARRAY_EACH (option, options)
        if (**option == '-' && !strpbrk(*option, "*[")) {
            text_append(&text, "  - %s value\n", *option);
            words_extend(arena, &expected, WORDS(*option, "value"));
        }
    assert_true(words_contain(expected, "-iquote"));
    expect_words(*state, load_text(*state, text.bytes).tests.items->cflags,
                 show_words(*state, expected));
}

static void test_back_references_keep_their_groups(void **state)
{
    struct suite suite = load_text(
        *state, "tests:\n  - {program: a.c, ignore: ['(a)(b*)*', '(?:c)(d+?)\\1', 'e)']}\n");
    assert_string_equal(suite.tests.items->ignore, "(a)(b*)*|(c)(d+)\\4|e\\)");
}

static void test_defaults(void **state)
{
    struct suite suite =
        load_text(*state, "defaults: {tolerance: {abs: 1}, cflags: -g -Wall -w, args: x, exit: 2}\n"
                          "tests:\n"
                          "  - {kernel: a.c, cflags: -DA, tolerance: {rel: 2}}\n"
                          "  - {program: b.c, cflags: -DB}\n");
    const struct test *kernel = &suite.tests.items[0], *program = &suite.tests.items[1];
    expect_words(*state, kernel->cflags, "-g|-Wall|-w|-DA|");
    expect_words(*state, program->cflags, "-g|-Wall|-w|-DB|");
    expect_words(*state, kernel->args, "");
    expect_words(*state, program->args, "x|");
    expect_words(*state, test_output_names(*state, program), "stdout|");
    assert_null(test_tolerance(kernel, "ofast", NULL).bound[FPCMP_ABS]);
    assert_string_equal(test_tolerance(program, "ofast", "stdout").bound[FPCMP_ABS], "1");
    assert_string_equal(suite.references, sandbox_path(*state, "reference"));
}

static void test_default_tolerances_serve_both_kinds(void **state)
{
    struct suite suite = load_text(
        *state, "defaults:\n"
                "  tolerance: {abs: 1, outputs: {./a.dat: {abs: 2}}}\n"
                "  sizes: {large: {tolerance: {abs: 3, fields: [{line: ^step, abs: 4}]}}}\n"
                "tests: [{kernel: a.c}, {program: b.c, outputs: ./a.dat}]\n");
    const struct test *kernel = test_at_size(&suite.tests.items[0], SIZE_LARGE),
                      *program = &suite.tests.items[1];
    assert_string_equal(test_tolerance(kernel, "ofast", NULL).bound[FPCMP_ABS], "3");
    assert_string_equal(
        test_tolerance(program, "ofast", program->outputs.items[0].name).bound[FPCMP_ABS], "2");

    suite =
        load_text(*state, "defaults: {tolerance: {outputs: {a.dat: {abs: 2}, q.dat: {abs: 3}}}}\n"
                          "tests: [{program: b.c, outputs: ./a.dat}]\n");
    assert_int_equal(suite.notes.count, 1);
    assert_non_null(strstr(suite.notes.items[0], ":1: no test has the output 'q.dat'"));
}

static void test_pins(void **state)
{
    struct suite suite = load_text(*state, "defaults: {variants: 'O2, custom'}\n"
                                           "tests:\n"
                                           "  - {kernel: a.c}\n"
                                           "  - {kernel: b.c, variants: tolerance}\n"
                                           "  - {kernel: b.c, name: c, variants: all}\n");
    expect_words(*state, suite.tests.items[0].variants, "strict|O2|custom|");
    expect_words(*state, suite.tests.items[0].named_variants, "O2|custom|");
    expect_words(*state, suite.tests.items[1].variants,
                 "strict|contract-on|contract-fast|pragma-on|ofast|as-built|custom|");
    expect_words(*state, suite.tests.items[1].named_variants, "");
    expect_words(*state, suite.tests.items[2].variants, "");
}

static void test_files(void **state)
{
    expect_run(*state, 0,
               "mkdir s s/in && touch up.txt s/in/2.txt s/in/1.txt s/z.c s/y.S s/x.h s/lib.a");
    sandbox_write(*state, "s/f.yaml",
                  "tests:\n"
                  "  - program: [z.c, './*.[cSha]']\n"
                  "    ldflags: -lz\n"
                  "    data: [./in/*.txt, ../up.txt]\n"
                  "    outputs: [./out//e.dat, ./stdout]\n");
    const struct test *test = load_file(*state, sandbox_path(*state, "s/f.yaml")).tests.items;
    expect_words(*state, test->sources, "@/s/z.c|@/s/y.S|");
    expect_words(*state, test->ldflags, "@/s/lib.a|-lz|");
    expect_words(*state, test_output_names(*state, test), "out/e.dat|./stdout|");
    assert_int_equal(test->data.count, 3);
    assert_string_equal(test->data.items[0].name, "in/1.txt");
    assert_string_equal(test->data.items[2].name, "up.txt");
    assert_string_equal(test->data.items[2].path, sandbox_path(*state, "up.txt"));
}

static struct words flags_of(const struct suite *suite, const char *family_name,
                             const char *variant)
{
    ARRAY_EACH (family, suite->families)
        if (text_equal(family->name, family_name))
            return family_variant_of(family, suite_find_variant(suite, variant)).flags;
    return (struct words){0};
}

static void test_known_names_change_only_what_is_given(void **state)
{
    struct suite suite =
        load_text(*state, "variants:\n"
                          "  pragma-off: {flags: -O1}\n"
                          "  lto: {on_request: no}\n"
                          "  trap-safe: {flags: -O2}\n"
                          "  mine: {flags: -O3}\n"
                          "families:\n"
                          "  gcc: {variants: {trap-safe: -Og}}\n"
                          "  pgi: {like: gcc, macro: __PGI, variants: {O1: -x}}\n"
                          "targets:\n"
                          "  host: {cflags: -m32, families: {gcc: {cflags: -a}}}\n"
                          "  other: {like: host, families: {gcc: {cflags: -b}}}\n");
    const struct variant *pragma = suite_find_variant(&suite, "pragma-off");
    assert_true(pragma->pragma == PRAGMA_OFF && pragma->expect == EXPECT_EXACT);
    assert_int_equal(suite_find_variant(&suite, "mine")->expect, EXPECT_TOLERANCE);
    assert_false(suite_find_variant(&suite, "lto")->on_request);
    assert_true(words_contain(flags_of(&suite, "clang", "lto"), "-fuse-ld=lld"));
    expect_words(*state, flags_of(&suite, "clang", "trap-safe"), "-O2|");
    expect_words(*state, flags_of(&suite, "gcc", "trap-safe"), "-Og|");
    expect_words(*state, flags_of(&suite, "pgi", "O1"), "-x|");
    expect_words(*state, flags_of(&suite, "gcc", "O1"), "-O1|-ffp-contract=off|");
    assert_string_equal(suite.families.items[0].name, "pgi");
    assert_false(words_contain(suite.families.items[0].unless, "__PGI"));

    const struct target *host = suite_find_target(&suite, "host");
    expect_words(*state, host->compilers[LANGUAGE_C], "cc|");
    expect_words(*state, host->families.items[0].cflags, "-a|");
    expect_words(*state, suite_find_target(&suite, "other")->cflags, "-m32|");
}

static struct words command_of(struct sandbox *sandbox, const char *line)
{
    struct suite suite = load_text(
        sandbox, text_format(&sandbox->arena,
                             "targets:\n  t:\n    device:\n      command: |\n        %s\n", line));
    return suite_find_target(&suite, "t")->device.command;
}

static void test_commands(void **state)
{
    struct sandbox *sandbox = *state;
    expect_words(sandbox, command_of(sandbox, "bin/run -k {exe}"), "@/bin/run|-k|{exe}|");
    expect_words(sandbox, command_of(sandbox, "gdb -ex 'load; $x' {exe}"),
                 "gdb|-ex|load; $x|{exe}|");
    expect_words(sandbox, command_of(sandbox, "A=b/c run {exe}"), "env|A=b/c|run|{exe}|");

    sandbox_write_script(sandbox, "show", "printf '<%s>' \"$@\"");
    struct words command = command_of(sandbox, "./show {exe} 'a {exe}' \"b {exe}\" && echo done");
    assert_string_equal(command.items[command.count - 1], "{exe}");
    command.items[command.count - 1] = "x $(y)";
    expect_run(sandbox, 0, "cd / && %s", words_command(&sandbox->arena, command));
    expect_output(sandbox, "<x $(y)><a x $(y)><b x $(y)>done");
}

static void test_bundled_suite_loads(void **state)
{
    assert_true(load_file(*state, SOURCE_DIR "/kernels/fprepro.yaml").tests.count >= 72);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SANDBOX_TEST(test_every_way_of_saving),
        SANDBOX_TEST(test_words_stay_text),
        SANDBOX_TEST(test_an_option_and_its_value_may_share_an_item),
        SANDBOX_TEST(test_every_known_option_is_split_from_its_value),
        SANDBOX_TEST(test_back_references_keep_their_groups),
        SANDBOX_TEST(test_defaults),
        SANDBOX_TEST(test_default_tolerances_serve_both_kinds),
        SANDBOX_TEST(test_pins),
        SANDBOX_TEST(test_files),
        SANDBOX_TEST(test_known_names_change_only_what_is_given),
        SANDBOX_TEST(test_commands),
        SANDBOX_TEST(test_bundled_suite_loads),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
