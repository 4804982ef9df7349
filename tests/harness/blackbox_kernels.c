/* What fpkernel.h promises a kernel. */
#include "base/hash.h"
#include "harness/planted.h"

static void write_kernel(struct sandbox *sandbox, const char *name, const char *body)
{
    sandbox_write(sandbox, name,
                  text_format(&sandbox->arena,
                              "#include <fpkernel.h>\nvoid fpk_kernel(struct fpk *k) {\n%s\n}\n",
                              body));
}

static void write_suite(struct sandbox *sandbox, const char *tests)
{
    sandbox_write(sandbox, "fprepro.yaml",
                  text_format(&sandbox->arena,
                              "suite: s\ndefaults: {reference: none, variants: [strict, ofast]}\n"
                              "tests:\n%s",
                              tests));
}

static void the_digest_is_of_canonical_little_endian_elements(void **state)
{
    struct sandbox *sandbox = *state;
    write_kernel(sandbox, "k.c",
                 "double *a = fpk_output_f64(k, \"a\", 3);\n"
                 "float *b = fpk_output_f32(k, \"b\", 1);\n"
                 "*fpk_output_i32(k, \"c\", 1) = -2;\n"
                 "a[0] = -0.0, a[1] = -__builtin_nan(\"5\"), *b = -__builtin_nanf(\"5\");");
    static const unsigned char bytes[] = {0, 0, 0, 0,    0,    0,    0,    0x80, 0,    0,   0,
                                          0, 0, 0, 0xf8, 0x7f, 0,    0,    0,    0,    0,   0,
                                          0, 0, 0, 0,    0xc0, 0x7f, 0xfe, 0xff, 0xff, 0xff};
    struct digest expected = hash_bytes(bytes, sizeof bytes);
    json_t *results = planted_run(sandbox, 0, "k.c --variant strict");
    assert_string_equal(expect_field(expect_cell(sandbox, results, "strict"), "sha256"),
                        expected.hex);
}

static void each_output_has_its_own_tolerance(void **state)
{
    struct sandbox *sandbox = *state;
    write_kernel(
        sandbox, "k.c",
        "double *a = fpk_output_f64(k, \"a \\\"1\\\"\", 1), *b = fpk_output_f64(k, \"b\", 1);\n"
        "*a = *b = 1;\n#ifdef __FAST_MATH__\n*a = 1.5, *b = 1.125;\n#endif");
    write_kernel(sandbox, "none.c", "fpk_output_f64(k, \"empty\", 0);");
    write_suite(
        sandbox,
        "- {name: fits, kernel: k.c, tolerance: {abs: 0.2, outputs: {a \"1\": {abs: 0.5}}}}\n"
        "- {name: tight, kernel: k.c, tolerance: {abs: 1, outputs: {b: {rel: 0.1}}}}\n"
        "- {name: typo, kernel: k.c, tolerance: {abs: 1, outputs: {bb: {rel: 0.1}}}}\n"
        "- {name: none, kernel: none.c}\n");
    json_t *results = planted_run(sandbox, 1, "");
    expect_verdict(sandbox, results, "fits/ofast", "PASS", NULL);
    planted_expect(sandbox, results, "tight/ofast", "FAIL", "out-of-tolerance", "b[0]");
    planted_expect(sandbox, results, "tight/ofast", "FAIL", NULL, "0x1.2p+0");
    planted_expect(sandbox, results, "tight/ofast", "FAIL", NULL, "0.125       bound 0.1");
    planted_expect(sandbox, results, "typo/ofast", "UNRESOLVED", "no-output", "`bb`");
    expect_verdict(sandbox, results, "none/strict", "UNRESOLVED", "no-output");
}

/* Each kernel's output is 1 only where a subnormal survived. */
static void constructors_and_threads_run_in_the_cell_s_mode(void **state)
{
    struct sandbox *sandbox = *state;
    sandbox_write(sandbox, "early.c",
                  "#include <fpkernel.h>\n"
                  "static volatile double tiny = 0x1p-1022, half;\n"
                  "__attribute__((constructor)) static void halve(void) { half = tiny / 2; }\n"
                  "void fpk_kernel(struct fpk *k) {\n"
                  "  *fpk_output_i32(k, \"kept\", 1) = *(volatile uint64_t *)&half != 0;\n}\n");
    write_kernel(sandbox, "threads.c",
                 "int32_t *kept = fpk_output_i32(k, \"kept\", 8);\n"
                 "int omp_get_thread_num(void);\n"
                 "static volatile double tiny = 0x1p-1022;\n"
                 "#pragma omp parallel\n"
                 "kept[omp_get_thread_num()] =\n"
                 "    (union { double half; uint64_t bits; }){tiny / 2}.bits != 0;");
    write_suite(sandbox, "- {name: early, kernel: early.c}\n"
                         "- {name: threads, kernel: threads.c, openmp: 3}\n");
    json_t *results = planted_run(sandbox, 1, "");
    planted_expect(sandbox, results, "early/ofast", "FAIL", "out-of-tolerance", "1 of 1 ");
    planted_expect(sandbox, results, "threads/ofast", "FAIL", "out-of-tolerance", "3 of 8 ");
}

static void repeats_are_timed_and_must_agree(void **state)
{
    struct sandbox *sandbox = *state;
    write_kernel(sandbox, "steady.c", "static int calls; *fpk_output_i32(k, \"y\", 1) = ++calls;");
    write_kernel(sandbox, "unsteady.c",
                 "int getpid(void); *fpk_output_i32(k, \"y\", 1) = getpid();");
    json_t *results = planted_run(sandbox, 1, "steady.c unsteady.c --variant strict --repeat 3");
    json_t *steady = expect_verdict(sandbox, results, "steady/strict", "PASS", NULL);
    assert_true(
        json_number_value(json_object_get(json_object_get(steady, "metrics"), "exec_time")) > 0);
    planted_expect(sandbox, results, "unsteady/strict", "FAIL", "crash", "repeat 2");
}

/* 16 MiB each, and 12 for the harness and the C library. A third set would not fit. */
static void memory_holds_the_inputs_and_two_sets_of_outputs(void **state)
{
    struct sandbox *sandbox = *state;
    write_kernel(sandbox, "k.c",
                 "*fpk_output_f64(k, \"y\", 2 << 20) = *fpk_input_f64(k, 2 << 20, 0, 1);");
    sandbox_write_script(sandbox, "limit", "ulimit -v $(($1 * 1024)); exec \"$2\"");
    json_t *results = planted_run(sandbox, 0, "k.c --variant ofast,O1 --run-under './limit 60'");
    assert_int_equal(expect_count_code(results, "PASS"), 3);
    results = planted_run(sandbox, 0, "k.c --variant ofast --run-under './limit 44'");
    planted_expect(sandbox, results, "ofast", "UNSUPPORTED", NULL, "bytes of memory");
}

static void fortran_gets_the_same_inputs_and_digest(void **state)
{
    struct sandbox *sandbox = *state;
    expect_program_or_skip(sandbox, "gfortran");
    write_kernel(sandbox, "c.c",
                 "size_t n = fpk_size(k, 1, 5, 9);\n"
                 "const double *x = fpk_input_f64(k, n, -1, 2);\n"
                 "const float *f = fpk_input_f32(k, n, 3, 4);\n"
                 "double *y = fpk_output_f64(k, \"y\", n);\n"
                 "float *g = fpk_output_f32(k, \"g\", n);\n"
                 "int32_t *m = fpk_output_i32(k, \"m\", n);\n"
                 "for (size_t i = 0; i < n; i++) y[i] = x[i], g[i] = f[i], m[i] = 7;");
    sandbox_write(sandbox, "f.f90",
                  "subroutine fpk_kernel(k) bind(C)\n"
                  "  use fpkernel\n"
                  "  type(c_ptr), value :: k\n"
                  "  real(c_double), pointer :: x(:), y(:)\n"
                  "  real(c_float), pointer :: f(:), g(:)\n"
                  "  integer(c_int32_t), pointer :: m(:), work(:)\n"
                  "  n = fpk_size(k, 1, 5, 9)\n"
                  "  x => fpk_input_f64(k, n, -1d0, 2d0); f => fpk_input_f32(k, n, 3.0, 4.0)\n"
                  "  y => fpk_output_f64(k, 'y  ', n); g => fpk_output_f32(k, 'g', n)\n"
                  "  m => fpk_output_i32(k, 'm', n)\n"
                  "  call c_f_pointer(fpk_scratch(k, 4 * n), work, [n])\n"
                  "  y = x; g = f; m = work + 7\n"
                  "end subroutine\n");
    write_suite(sandbox, "- {name: c, kernel: c.c}\n"
                         "- {name: f, kernel: f.f90, tolerance: {outputs: {y: {ulp: 1}}}}\n");
    json_t *results = planted_run(sandbox, 0, "");
    expect_verdict(sandbox, results, "f/ofast", "PASS", NULL);
    assert_string_equal(expect_field(expect_cell(sandbox, results, "f/strict"), "sha256"),
                        expect_field(expect_cell(sandbox, results, "c/strict"), "sha256"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SANDBOX_TEST(the_digest_is_of_canonical_little_endian_elements),
        SANDBOX_TEST(each_output_has_its_own_tolerance),
        SANDBOX_TEST(constructors_and_threads_run_in_the_cell_s_mode),
        SANDBOX_TEST(repeats_are_timed_and_must_agree),
        SANDBOX_TEST(memory_holds_the_inputs_and_two_sets_of_outputs),
        SANDBOX_TEST(fortran_gets_the_same_inputs_and_digest),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
