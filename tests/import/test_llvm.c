/* `init --llvm`, on a folder laid out as a build of LLVM's test-suite is. */
#include "support/expect.h"

#include <string.h>

/* Prints its argument, its standard input and a file's number, added up. */
static const char sum[] =
    "#include <stdio.h>\n#include <stdlib.h>\n"
    "int main(int argc, char **argv)\n{\n    double a = 0, b = 0;\n"
    "#ifdef SMALL_PROBLEM_SIZE\n    puts(\"small\");\n#endif\n"
    "    if (!fopen(\"Output/log\", \"w\")) return 1;\n"
    "    FILE *file = fopen(\"inputs/b.txt\", \"r+\");\n"
    "    if (scanf(\"%lf\", &a) + fscanf(file, \"%lf\", &b) != 2) return 1;\n"
    "    fputs(\"0\", file);\n    printf(\"%g\\n\", atof(argv[1]) + a + b);\n}\n";

static void write_script(struct sandbox *sandbox, const char *name, const char *verify)
{
    sandbox_write(sandbox, text_format(&sandbox->arena, "build/Bench/%s.test", name),
                  text_format(&sandbox->arena,
                              "RUN: cd %%S ; %%S/sum 1 < %%S/sum.reference_input\n%s\n", verify));
}

static void build(struct sandbox *sandbox, const char *flags)
{
    sandbox_write(sandbox, "source/sum.c", sum);
    sandbox_write(sandbox, "source/inputs/b.txt", "4\n");
    sandbox_write(sandbox, "build/Bench/sum.reference_input", "2\n");
    expect_run(sandbox, 0,
               "ln -s ../../source/inputs build/Bench && fprepro record -- cc -O2 %s source/sum.c "
               "-o build/Bench/sum",
               flags);
}

static void references_tolerances_and_data_are_taken(void **state)
{
    struct sandbox *sandbox = *state;
    build(sandbox, "");
    sandbox_write(sandbox, "build/Bench/near.reference_output", "7.001\nexit 0\n");
    sandbox_write(sandbox, "build/Bench/near.reference_output.small", "of another build\nexit 0\n");
    expect_run(sandbox, 0,
               "printf '7\\nexit 0\\n' | md5sum | cut -c-32 >build/Bench/hashed.reference_output");
    write_script(sandbox, "loose",
                 "VERIFY: %b/fpcmp-target -r 0.001 -i %o %S/near.reference_output");
    write_script(sandbox, "tight", "VERIFY: %b/fpcmp-target -a 1e-5 %o %S/near.reference_output");
    write_script(sandbox, "hashed",
                 "VERIFY: %b/HashProgramOutput.sh %o\nVERIFY: %b/fpcmp -r 0.1 %o "
                 "%S/hashed.reference_output");
    write_script(sandbox, "bare", "METRIC: size: true");
    write_script(sandbox, "diffed", "VERIFY: diff %o %S/near.reference_output");
    write_script(sandbox, "lost", "VERIFY: %b/fpcmp %o %S/lost.reference_output");
    write_script(sandbox, "twice", "RUN: %S/sum 2");
    sandbox_write(sandbox, "build/Bench/piped.test", "RUN: %S/sum 1 | sort\n");
    sandbox_write(sandbox, "build/Bench/unbuilt.test", "RUN: %S/unbuilt\n");

    expect_run(sandbox, 0, "fprepro init --build fprepro-build.json --llvm build");
    expect_output(sandbox, "Bench/diffed: its VERIFY line");
    expect_output(sandbox, "lost.reference_output: cannot read");
    expect_output(sandbox, "Bench/twice: it has several RUN lines");
    expect_output(sandbox, "Bench/piped: its RUN line needs a shell");
    expect_output(sandbox, "Bench/unbuilt: the recording has no executable");

    expect_run(sandbox, 1, "fprepro run --variant ofast -o results.json");
    json_t *results = sandbox_read_json(sandbox, "results.json");
    expect_verdict(sandbox, results, "loose/strict", "PASS", NULL);
    expect_verdict(sandbox, results, "loose/ofast", "PASS", NULL);
    expect_verdict(sandbox, results, "tight/strict", "FAIL", NULL);
    expect_verdict(sandbox, results, "hashed/strict", "PASS", NULL);
    expect_verdict(sandbox, results, "bare/ofast", "PASS", NULL);
    assert_int_equal(json_array_size(json_object_get(results, "tests")), 7); /* hashed is pinned */
    assert_string_equal(sandbox_read(sandbox, "source/inputs/b.txt"), "4\n");
}

static void polybench_has_its_dump_watched(void **state)
{
    struct sandbox *sandbox = *state;
    sandbox_write(sandbox, "build/dump.test", "RUN: %S/dump\n");
    sandbox_write(sandbox, "build/text.test", "RUN: %S/text\n");
    sandbox_write(sandbox, "text.c", "int main(void) {}\n");
    sandbox_write(sandbox, "dump.c", "void print_element(double el) {}\nint main(void) {}\n");
    expect_run(sandbox, 0,
               "fprepro record -- sh -c 'for p in dump text; do "
               "cc -DPOLYBENCH_DUMP_ARRAYS $p.c -o build/$p; done' && "
               "fprepro init --build fprepro-build.json --llvm build");
    const char *suite = sandbox_read(sandbox, "fprepro.yaml"), *text = strstr(suite, "name: text");
    assert_non_null(strstr(suite, "watch: {function: print_element, value: el}"));
    assert_null(strstr(text, "watch"));
}

static void a_small_build_is_no_large_one(void **state)
{
    struct sandbox *sandbox = *state;
    build(sandbox, "-DSMALL_PROBLEM_SIZE");
    sandbox_write(sandbox, "build/Bench/sum.reference_output.small", "small\n7\nexit 0\n");
    write_script(sandbox, "sum", "VERIFY: %b/fpcmp %o %S/sum.reference_output.small");
    expect_run(sandbox, 0, "fprepro init --build fprepro-build.json --llvm build");
    expect_run(sandbox, 0, "fprepro run --variant strict");
    expect_output(sandbox, "PASS: ");
    sandbox_run(sandbox, "fprepro run --variant strict --size large");
    expect_output(sandbox, "Unsupported: 1");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SANDBOX_TEST(references_tolerances_and_data_are_taken),
        SANDBOX_TEST(polybench_has_its_dump_watched),
        SANDBOX_TEST(a_small_build_is_no_large_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
