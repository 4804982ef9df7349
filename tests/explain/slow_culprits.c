/* explain on tests of several files. */
#include "explain/explaining.h"

#define SUM                                                                                        \
    "(long n) { float sum = 0, lost = 0; for (long i = 0; i < n; i++) {\n"                         \
    "  float part = 0.1f - lost, next = sum + part; lost = (next - sum) - part; sum = next; }\n"   \
    "  return sum; }\n"

/* Reassociation spoils near.c a little, and far.c much. */
static void write_project(struct sandbox *sandbox)
{
    sandbox_write(sandbox, "near.c", "float near" SUM);
    sandbox_write(sandbox, "far.c", "float idle(float x) { return x; }\nfloat far" SUM);
    sandbox_write(sandbox, "half.c", "double half(double x) { return x * 0.5; }\n");
    sandbox_write(sandbox, "main.c",
                  "#include <stdio.h>\nfloat near(long), far(long);\ndouble half(double);\n"
                  "int main(void) { printf(\"%.9g %.9g\\n\", near(3000), half(far(3000000))); }\n");
    sandbox_write(sandbox, "fprepro.yaml",
                  "tests: [{name: t, program: [main.c, near.c, half.c, far.c], reference: none,\n"
                  "         tolerance: {rel: 1e-7}}]\n");
    sandbox_write_script(sandbox, "cc",
                         "echo \"$* \" >> \"$(dirname \"$0\")/calls\"; exec gcc \"$@\"");
}

static json_t *expect_culprit(struct sandbox *sandbox, json_t *found, size_t rank, const char *file,
                              const char *function)
{
    json_t *culprit = json_array_get(json_object_get(found, "culprits"), rank);
    assert_non_null(culprit);
    expect_finding(sandbox, culprit, "file", file);
    expect_finding(sandbox, culprit, "function", function);
    return culprit;
}

static void expect_compiles(struct sandbox *sandbox, const char *source, const char *count)
{
    expect_run(sandbox, 0, "grep -c '/%s ' calls", source);
    assert_string_equal(text_trim(&sandbox->arena, sandbox->output), count);
}

static void lists_every_culprit_and_cures_them_all(void **state)
{
    struct sandbox *sandbox = *state;
    write_project(sandbox);
    json_t *found = explain(sandbox, "--cc ./cc", "-Ofast");
    json_t *worst = expect_culprit(sandbox, found, 0, "*/far.c", "far");
    json_t *next = expect_culprit(sandbox, found, 1, "*/near.c", "near");
    assert_int_equal(json_array_size(json_object_get(found, "culprits")), 2);
    assert_true(json_number_value(json_object_get(worst, "error")) >
                100 * json_number_value(json_object_get(next, "error")));
    expect_finding(sandbox, found, "gives_variant_result", "true");
    expect_finding(sandbox, found, "cure.flags", "-fno-associative-math");
    expect_finding(sandbox, found, "cure.gives_strict_result", "true");
    expect_finding(sandbox, found, "cure.source", "null"); /* one function would not be enough */
    assert_int_equal(json_array_size(json_object_get(json_object_get(found, "cure"), "files")), 2);
    expect_compiles(sandbox, "main.c", "2");
    expect_compiles(sandbox, "half.c", "2");
}

static void compiles_no_fortran_module_or_user_again(void **state)
{
    struct sandbox *sandbox = *state;
    expect_program_or_skip(sandbox, "gfortran");
    sandbox_write(sandbox, "kinds.f90", "module kinds\nreal, parameter :: step = 0.1\nend\n");
    sandbox_write(sandbox, "sums.f90",
                  "module sums\nuse kinds\ncontains\nreal function total(n)\nreal lost, next\n"
                  "total = 0; lost = 0\ndo i = 1, n\npart = step - lost; next = total + part\n"
                  "lost = next - total - part; total = next\nend do\nend function\nend\n");
    sandbox_write(sandbox, "main.f90", "use sums\nprint *, total(3000000)\nend\n");
    sandbox_write(
        sandbox, "fprepro.yaml",
        "tests: [{name: t, program: [main.f90, sums.f90, kinds.f90], reference: none}]\n");
    sandbox_write_script(sandbox, "fc",
                         "echo \"$* \" >> \"$(dirname \"$0\")/calls\"; exec gfortran \"$@\"");
    json_t *found = explain(sandbox, "--cc gcc --fc ./fc", "-Ofast");
    expect_culprit(sandbox, found, 0, "*/sums.f90", "total");
    expect_finding(sandbox, found, "cure.files", "*/sums.f90");
    expect_finding(sandbox, found, "cure.gives_strict_result", "true");
    expect_compiles(sandbox, "main.f90", "2");
    expect_compiles(sandbox, "kinds.f90", "2");
}

static void lays_flushing_to_the_link(void **state)
{
    struct sandbox *sandbox = *state;
    need_fma(sandbox);
    write_project(sandbox);
    sandbox_write(sandbox, "main.c",
                  "#include <stdio.h>\ndouble half(double);\n"
                  "int main(void) { printf(\"%g\\n\", half(3e-308)); }\n");
    json_t *found = explain(sandbox, "--cc ./cc", "-Ofast");
    expect_finding(sandbox, found, "flags", "flush-to-zero");
    expect_finding(sandbox, found, "culprits", "");
    expect_finding(sandbox, found, "link_moves_result", "true");
    expect_finding(sandbox, found, "cure.link_without_fast_math", "true");
    expect_compiles(sandbox, "half.c", "2");
}

/* Unoptimised, first.cpp has a copy of the template, which then serves second.cpp too. */
static void finds_files_that_share_a_template(void **state)
{
    struct sandbox *sandbox = *state;
    sandbox_write(sandbox, "sum.h", "template <int> __attribute__((noinline)) float total" SUM);
    sandbox_write(sandbox, "first.cpp",
                  "#include \"sum.h\"\nfloat first(long n) { bool on = false; return on ? "
                  "total<0>(n) : 0; }\n");
    sandbox_write(sandbox, "second.cpp",
                  "#include \"sum.h\"\n#include <stdio.h>\nvolatile long n = 3000000;\n"
                  "int main() { printf(\"%.9g\\n\", total<0>(n)); }\n");
    sandbox_write(sandbox, "fprepro.yaml",
                  "tests: [{name: t, program: [first.cpp, second.cpp], reference: none}]\n");
    json_t *found = explain(sandbox, "--cc gcc", "-Ofast");
    expect_finding(sandbox, found, "culprits", "");
    expect_finding(sandbox, found, "accomplices", "*/second.cpp");
    expect_finding(sandbox, found, "verdict", "permitted");
    expect_finding(sandbox, found, "cure.gives_strict_result", "true");
}

/* The compiler does `action` at the first compile that is neither strict's nor the variant's. */
static void stop_after_the_files(struct sandbox *sandbox, const char *action)
{
    write_project(sandbox);
    sandbox_write_script(sandbox, "cc",
                         text_format(&sandbox->arena,
                                     "case \"$*\" in *-O3*' -w '*.c*) %s; sleep 100;; esac\n"
                                     "exec gcc \"$@\"",
                                     action));
}

static void keeps_and_has_printed_its_findings_when_interrupted(void **state)
{
    struct sandbox *sandbox = *state;
    stop_after_the_files(sandbox,
                         "cd \"$(dirname \"$0\")\"; cp log early; kill -s INT \"$(cat pid)\"");
    expect_run(sandbox, 2,
               "sh -c 'echo $$ >pid; exec fprepro explain --cc ./cc --flags -Ofast -o why.json "
               ">log'");
    json_t *found = explanation_of(sandbox, "/custom");
    expect_culprit(sandbox, found, 0, "*/far.c", "null");
    expect_finding(sandbox, found, "verdict", "null");
    assert_true(text_starts_with(field(sandbox, found, "not_reached"), "flags "));
    expect_run(sandbox, 0, "grep 'far.c: rel error' early && grep 'Not reached: flags' log");
}

static void names_the_cells_that_its_time_did_not_reach(void **state)
{
    struct sandbox *sandbox = *state;
    sandbox_write(sandbox, "slow.c", "#include <unistd.h>\nint main(void) { sleep(100); }\n");
    expect_run(sandbox, 2, "fprepro explain slow.c --flags -Ofast --time 0.5 -o why.json");
    expect_output(sandbox, "raise --time");
    assert_true(text_starts_with(field(sandbox, explanation_of(sandbox, "/custom"), "not_reached"),
                                 "files "));
}

static void follows_a_recorded_build_into_its_libraries(void **state)
{
    struct sandbox *sandbox = *state;
    write_project(sandbox);
    expect_run(sandbox, 0,
               "rm fprepro.yaml && fprepro record -- sh -ec 'gcc -O2 -ffast-math -fPIC -c far.c; "
               "gcc -shared far.o -o libfar.so; gcc -O3 -ffast-math -c near.c; gcc -O2 -c half.c; "
               "ar rc libnear.a near.o half.o; gcc -O2 main.c -L. -lfar -lnear -o app' && "
               "fprepro explain --build fprepro-build.json --executable app --rel 1e-7 "
               "--variant contract-off --against host/as-built -o why.json");
    json_t *found = explanation_of(sandbox, "/contract-off");
    expect_finding(sandbox, found, "verdict", "permitted");
    expect_finding(sandbox, found, "variant", "as-built");
    expect_finding(sandbox, found, "context", "-O2");
    expect_culprit(sandbox, found, 0, "*/far.c", "far");
    expect_culprit(sandbox, found, 1, "*/near.c", "near");
    expect_finding(sandbox, found, "cure.gives_strict_result", "true");
}

static void lays_a_failure_against_another_compiler_to_the_target(void **state)
{
    struct sandbox *sandbox = *state;
    sandbox_write(sandbox, "p.c", "#include <stdio.h>\nint main(void) { printf(\"%g\\n\", X); }\n");
    sandbox_write_script(sandbox, "one", "exec gcc -DX=1.5 \"$@\"");
    sandbox_write_script(sandbox, "two", "exec gcc -DX=2.5 \"$@\"");
    expect_run(sandbox, 0,
               "fprepro explain p.c --cc ./one --cc ./two --variant ofast --rel 1e-9 "
               "--against host@one -o why.json");
    expect_finding(sandbox, explanation_of(sandbox, "@one/p/ofast"), "verdict", "same");
    expect_finding(sandbox, explanation_of(sandbox, "@two/p/ofast"), "verdict", "target");
    expect_finding(sandbox, explanation_of(sandbox, "@two/p/strict"), "verdict", "target");
}

static void blames_no_liberty_that_the_baseline_shares(void **state)
{
    struct sandbox *sandbox = *state;
    need_fma(sandbox);
    sandbox_write(sandbox, "both.c",
                  "#include <math.h>\n#include <stdio.h>\n"
                  "volatile double a = 0.7, b = 10, c = 7, d = 147;\n"
                  "int main(void) { printf(\"%.17g %g\\n\", c - a * b, floor(d / 49)); }\n");
    expect_run(sandbox, 0,
               "fprepro explain both.c --cc gcc --variant contract-fast --against host/ofast "
               "--filter contract-fast -o why.json");
    json_t *found = explanation_of(sandbox, "/contract-fast");
    expect_finding(sandbox, found, "flags", "-freciprocal-math");
    expect_finding(sandbox, found, "variant", "ofast");
    expect_finding(sandbox, found, "baseline", "contract-fast");
}

static void accuses_no_compiler_while_a_file_is_unchecked(void **state)
{
    struct sandbox *sandbox = *state;
    sandbox_write(sandbox, "sign.c",
                  "double sign(int n) { int m = n + 1; return m > n ? 1.5 : -1.5; }\n");
    sandbox_write(sandbox, "main.c",
                  "#include <stdio.h>\ndouble sign(int);\n"
                  "int main(void) { printf(\"%g\\n\", sign(2147483647)); }\n");
    sandbox_write(sandbox, "fprepro.yaml",
                  "tests: [{name: t, program: [main.c, sign.c], reference: none}]\n");
    sandbox_write_script(sandbox, "cc",
                         "echo \"$* \" >> \"$(dirname \"$0\")/calls\"; exec gcc \"$@\"");
    json_t *found = explain(sandbox, "--cc ./cc", "-O2 -ffp-contract=off");
    expect_finding(sandbox, found, "suspicion", "undefined-behaviour");
    expect_compiles(sandbox, "main.c", "2");

    /* No check finds a fault in this compiler's work. */
    sandbox_write(sandbox, "sign.c", "double sign(int n) { return n > 0 ? X : 0; }\n");
    sandbox_write_script(sandbox, "bad",
                         "x=1.5; for a; do case $a in -O0) x=1.5;; -O2) x=2.5;; esac; done\n"
                         "case \"$*\" in *' -dM '*) x=1.5;; esac\n"
                         "exec gcc -DX=$x \"$@\"");
    found = explain(sandbox, "--cc ./bad", "-O2 -ffp-contract=off");
    expect_finding(sandbox, found, "suspicion", "null");
    expect_finding(sandbox, found, "not_ruled_out", "*--thorough takes them in");
    found = explain(sandbox, "--cc ./bad --thorough", "-O2 -ffp-contract=off");
    expect_finding(sandbox, found, "suspicion", "compiler-bug");
    expect_output(sandbox, "This script reproduces it");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SANDBOX_TEST(lists_every_culprit_and_cures_them_all),
        SANDBOX_TEST(compiles_no_fortran_module_or_user_again),
        SANDBOX_TEST(lays_flushing_to_the_link),
        SANDBOX_TEST(finds_files_that_share_a_template),
        SANDBOX_TEST(keeps_and_has_printed_its_findings_when_interrupted),
        SANDBOX_TEST(names_the_cells_that_its_time_did_not_reach),
        SANDBOX_TEST(follows_a_recorded_build_into_its_libraries),
        SANDBOX_TEST(lays_a_failure_against_another_compiler_to_the_target),
        SANDBOX_TEST(blames_no_liberty_that_the_baseline_shares),
        SANDBOX_TEST(accuses_no_compiler_while_a_file_is_unchecked),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
