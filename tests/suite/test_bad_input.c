/* Each mistake is refused with its file, its line, its text and its cause. */
#include "loading.h"
#include "suite/document.h"

#define KERNEL "tests:\n  - kernel: a.c\n"
#define PROGRAM "tests:\n  - program: a.c\n"
#define TARGET "targets:\n  t:\n"

static const struct mistake {
    const char *text;
    int line;
    const char *offending, *cause;
} mistakes[] = {
    {"", 1, "", "empty"},
    {"# only a comment\n---\n", 1, "", "empty"},
    {"suite: x\ntests: []\n", 2, "", "no tests"},
    {"- kernel: a.c\n", 1, "", "under `tests:`"},
    {"tests:\n  kernel: a.c\n", 1, "tests", "must be a list"},
    {"tests:\n  - a.c\n", 2, "a.c", "- kernel: FILE"},
    {"format: 2\nnovelty: 1\n", 1, "format: 2", "upgrade"},
    {"test:\n  - kernel: a.c\n", 1, "`test`", "did you mean `tests`"},
    {KERNEL "    tolerence: {abs: 1}\n", 3, "tolerence", "did you mean `tolerance`"},
    {KERNEL "    tolerance: {abs:1}\n", 3, "abs:1", "space after the colon"},
    {KERNEL "    kernel: b.c\n", 3, "duplicate key `kernel`", "line 2"},
    {KERNEL "  - kernel: b.c\n    name: a\n", 4, "duplicate test `a`", "line 2"},
    {KERNEL "---\n" KERNEL, 3, "---", "second document"},
    {KERNEL "    program: b.c\n", 3, "program", "keep one"},
    {KERNEL "    args: [1]\n", 3, "args", "only to a `program`"},
    {"tests:\n  - name: x\n", 2, "`x`", "no sources"},
    {"defaults: {name: x}\n" KERNEL, 1, "name", "unknown key"},

    {KERNEL "    tolerance: {abs: -1}\n", 3, "abs: -1", "negative"},
    {KERNEL "    tolerance: {abs: .nan}\n", 3, ".nan", "such as"},
    {KERNEL "    tolerance: {abs: }\n", 3, "abs", "no value"},
    {KERNEL "    tolerance: {abs: 0,001}\n", 3, "0,001", "decimal point"},
    {KERNEL "    tolerance:\n      rel: 0,001\n", 4, "0,001", "0.001"},
    {KERNEL "    tolerance: {rel: 1e\u22129}\n", 3, "1e\u22129", "U+2212"},
    {KERNEL "    tolerance: 1e-9\n", 3, "1e-9", "abs, rel"},
    {KERNEL "    tolerance: {variants: {Ofst: {abs: 1}}}\n", 3, "Ofst", "`ofast`"},
    {PROGRAM "    tolerance: {outputs: {stdot: {abs: 1}}}\n", 3, "stdot", "`stdout`"},
    {KERNEL "    timeout: 60s\n", 3, "60s", "seconds"},
    {KERNEL "    timeout: \uff16\U0001d7ce\n", 3, "U+FF16", "U+1D7CE"},
    {KERNEL "    timeout: nan\n", 3, "nan", "seconds"},
    {KERNEL "    openmp: true\n", 3, "true", "whole number"},
    {KERNEL "    uses: [math]\n", 3, "math", "libm"},
    {KERNEL "    variants: [contract-of]\n", 3, "contract-of", "`contract-off`"},
    {KERNEL "    variants: []\n", 3, "variants", "[strict]"},
    {KERNEL "    reference: a.ref\n", 3, "a.ref", "none"},
    {KERNEL "    xfail: gcc and clang\n", 3, "gcc and clang", "&& or ||"},
    {KERNEL "    xfail: !gcc\n", 3, "!gcc", "in quotes"},
    {KERNEL "    xfail: ! gcc\n", 3, "!", "in quotes"},
    {KERNEL "    xfail: *\n", 3, "xfail: *", "in quotes"},
    {KERNEL "    xfail: {{gcc.*}}\n", 3, "xfail", "in quotes"},

    {"tests:\n  - kernel: ab.c\n", 2, "ab.c", "does not exist"},
    {"tests:\n  - kernel: '*.cpp'\n", 2, "*.cpp", "matches no file"},
    {"tests:\n  - kernel: *.c\n", 2, "*.c", "in quotes"},
    {"tests:\n  - kernel: src\\a.c\n", 2, "src\\a.c", "write /"},
    {"tests:\n  - kernel: [a.c, fprepro.yaml]\n", 2, "fprepro.yaml", "no source"},
    {"tests:\n  - kernel: .\n", 2, ".", "folder"},
    {KERNEL "    name: ../x\n", 3, "../x", "leave"},
    {KERNEL "    name: /x\n", 3, "/x", "leave"},
    {KERNEL "    name: x//y\n", 3, "x//y", "empty"},
    {KERNEL "    name: \"x\\0y\"\n", 3, "x", "NUL"},
    {PROGRAM "    outputs: [x/../../y]\n", 3, "x/../../y", "own folder"},
    {PROGRAM "    outputs: /tmp/y\n", 3, "/tmp/y", "own folder"},
    {PROGRAM "    outputs: []\n", 3, "outputs", "nothing to compare"},
    {PROGRAM "    stdin: gone.txt\n", 3, "gone.txt", "does not exist"},
    {PROGRAM "    reference_output: a.reference_output\n", 3, "a.reference_output", "not exist"},
    {PROGRAM "    exit: 256\n", 3, "256", "0 to 255"},
    {PROGRAM "    exit: failure\n", 3, "failure", "or nonzero"},
    {PROGRAM "    env: [SEED]\n", 3, "SEED", "NAME=VALUE"},
    {PROGRAM "    args: it's\n", 3, "it's", "never closed"},
    {PROGRAM "    ignore: '(time'\n", 3, "(time", "regex"},
    {PROGRAM "    ignore: '\\Atime'\n", 3, "\\A", "not supported"},
    {PROGRAM "    ignore: .+\n", 3, ".+", "every line"},
    {PROGRAM "    ignore: 'time|'\n", 3, "time|", "every line"},
    {PROGRAM "    ignore: '((a{99}){99}){99}'\n", 3, "a{99}", "limit"},
    {PROGRAM "    ignore: \"\\d+\"\n", 3, "\\d+", "single quotes"},

    {KERNEL "    ldflags: [-Wl,-z,now]\n", 3, "-Wl,-z,now", "in quotes"},
    {KERNEL "    cflags: [-fsanitize=address,undefined]\n", 3, "address,undefined", "in quotes"},
    {"tests: [{kernel: a.c, ldflags: -Wl,-s}]\n", 1, "-Wl,-s", "in quotes"},
    {KERNEL "    cflags: -g \u2013O2\n", 3, "\u2013O2", "U+2013"},
    {KERNEL "    cflags: -DA\u00a0-DB\n", 3, "-DA", "U+00A0"},
    {KERNEL "    name: \u201cx\u201d\n", 3, "\u201cx\u201d", "U+201C"},
    {KERNEL "    name:\u00a0x\n", 3, "name:", "U+00A0"},
    {KERNEL "\u00a0\u00a0\u00a0\u00a0name: x\n", 3, "name", "U+00A0"},
    {"suite:\u00a0x\n" KERNEL, 1, "suite:", "U+00A0"},
    {"```yaml\n" KERNEL, 1, "```yaml", "Markdown"},
    {PROGRAM "    ignore: [0-9]+ ms\n", 3, "[0-9]+ ms", "starts with [ in quotes"},
    {KERNEL "\tname: x\n", 3, "name: x", "tab"},
    {KERNEL "    name: \"x\n    exit: 1\n", 3, "\"x", "close the quote"},
    {KERNEL "    # caf\xe9 au lait\n", 3, "# caf", "UTF-8"},
    {KERNEL "<<<<<<< HEAD\n    name: x\n", 3, "<<<<<<<", "merge conflict"},
    {"x-a: &a [*a]\n", 1, "*a", "cycle"},
    {KERNEL "    <<: 3\n", 3, "<<", "map"},

    {"variants:\n  fast: {expect: exact}\n", 2, "fast", "no `flags`"},
    {"variants:\n  custom: {flags: -O2}\n", 2, "custom", "reserved"},
    {"variants:\n  strict\u00a0: {flags: -O2}\n", 2, "strict", "U+00A0"},
    {"variants:\n  a/b: {flags: -O2}\n", 2, "a/b", "slash"},
    {"variants:\n  strict: {expect: tolerance}\n", 2, "strict", "exact"},
    {"families:\n  f: {driver: gcc}\n", 2, "`f`", "macro"},
    {"families:\n  f: {like: clnag}\n", 2, "clnag", "`clang`"},
    {TARGET "    like: hots\n", 3, "hots", "`host`"},
    {TARGET "    device: {ssh: a, under: b}\n", 3, "ssh", "keep one"},
    {TARGET "    device: {jobs: 2}\n", 3, "device", "needs one of"},
    {TARGET "    device: {ssh: -oX}\n", 3, "-oX", "USER@HOST"},
    {TARGET "    device: {ssh: a, baud: 9600}\n", 3, "baud", "`serial`"},
    {TARGET "    device: {serial: tty}\n", 3, "serial", "flash"},
    {TARGET "    device: {command: run}\n", 3, "run", "{exe}"},
    {TARGET "    device: {command: run {exe}}\n", 3, "run {exe}", "in quotes"},
    {TARGET "    board: {flash: 1M, ram: 16Q}\n", 3, "16Q", "16K"},
    {TARGET "    board: {flash: 1M}\n", 3, "ram", "size"},
};

static void expect_refused(struct sandbox *sandbox, const char *path, struct mistake mistake)
{
    struct suite suite;
    struct error error;
    if (suite_load(&sandbox->arena, path, &suite, &error))
        fail_msg("accepted:\n%.200s", mistake.text);
    expect_error(sandbox, &error, path, mistake.line, mistake.offending);
    expect_error(sandbox, &error, path, mistake.line, mistake.cause);
}

static void test_mistakes(void **state)
{
    for (size_t i = 0; i < COUNT_OF(mistakes); i++)
        expect_refused(*state, loading_write(*state, mistakes[i].text), mistakes[i]);
}

static void test_utf16_errors_have_true_lines(void **state)
{
    loading_write(*state, KERNEL "    name: x\001\n");
    expect_run(*state, 0, "iconv -f UTF-8 -t UTF-16 fprepro.yaml > wide.yaml");
    expect_refused(*state, sandbox_path(*state, "wide.yaml"),
                   (struct mistake){"", 3, "name: x", "control characters"});
}

static void test_bombs_and_nesting(void **state)
{
    struct sandbox *sandbox = *state;
    struct text bomb = {.arena = &sandbox->arena}, nest = bomb, merges = bomb;
    text_append(&bomb, "x-bomb: [&a0 x");
    for (int i = 0; i < 100; i++)
        text_append(&bomb, ", &a%d [*a%d, *a%d]", i + 1, i, i);
    text_append(&merges, "x-chain: [&a0 {k: 1}");
    for (int i = 0; i < 3000; i++)
        text_append(&merges, ", &a%d {<<: *a%d, k%d: 1}", i + 1, i, i);
    for (int i = 0; i < 100000; i++)
        text_append(&nest, "[");
    expect_refused(sandbox, loading_write(sandbox, bomb.bytes),
                   (struct mistake){"", 1, "aliases", "limit"});
    expect_refused(sandbox, loading_write(sandbox, merges.bytes),
                   (struct mistake){"", 1, "aliases", "limit"});
    expect_refused(sandbox, loading_write(sandbox, nest.bytes),
                   (struct mistake){"", 1, "nesting", "limit of 64"});
}

static void test_size_limit(void **state)
{
    struct sandbox *sandbox = *state;
    struct suite suite;
    struct error error;
    expect_run(sandbox, 0, "truncate -s %d big.yaml", DOCUMENT_SIZE_LIMIT + 1);
    assert_false(suite_load(&sandbox->arena, sandbox_path(sandbox, "big.yaml"), &suite, &error));
    assert_non_null(strstr(error.message, "big.yaml: larger than the limit"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SANDBOX_TEST(test_mistakes),
        SANDBOX_TEST(test_utf16_errors_have_true_lines),
        SANDBOX_TEST(test_bombs_and_nesting),
        SANDBOX_TEST(test_size_limit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
