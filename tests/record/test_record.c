/* `fprepro record`, and what is made of a recording that is partial or damaged. */
#include "record/project.h"
#include "record/tools.h"

static void the_builds_streams_and_status_pass_through(void **state)
{
    struct sandbox *sandbox = *state;
    expect_run(sandbox, 7, "echo in | fprepro record sh -c 'cat; echo out$1; exit 7' '' '' >out");
    assert_string_equal(sandbox_read(sandbox, "out"), "in\nout\n");
    expect_run(sandbox, 143, "fprepro record -- sh -c 'kill $$'");
    expect_run(sandbox, 0, "fprepro record -- true && test ! -e fprepro-build.json");
    expect_output(sandbox, "ran no compiler");
    expect_run(sandbox, 2, "fprepro record -- 'make all'");
    expect_output(sandbox, "sh -c");

    sandbox_write(sandbox, "bad.c", "syntax error\n");
    expect_run(sandbox, 1, "fprepro record -- gcc -c bad.c");
    expect_output(sandbox, "bad.c:1");
}

static void only_what_a_compiler_reads_is_kept_of_the_environment(void **state)
{
    struct sandbox *sandbox = *state;
    sandbox_write(sandbox, "my headers/value.h", "#define VALUE 1.5\n");
    sandbox_write(sandbox, "main.c",
                  "#include <stdio.h>\n#include <value.h>\n"
                  "int main(void) { printf(\"%s %s %g\\n\", __FILE__, WORD, VALUE); }\n");
    sandbox_write(sandbox, "arguments", "'-DWORD=\"caf\xe9\"' -O2\n./main.c -o app\n");
    expect_run(sandbox, 0,
               "TOKEN=hunter2 CPATH='my headers' fprepro record -- gcc @arguments && rm arguments "
               "&& ! grep hunter2 fprepro-build.json");
    expect_run(sandbox, 0, "fprepro run --executable app --variant as-built -o results.json");
    expect_digest_of(sandbox,
                     expect_cell(sandbox, sandbox_read_json(sandbox, "results.json"), "as-built"),
                     "./app");
}

static void a_second_build_adds_to_the_first(void **state)
{
    struct sandbox *sandbox = *state;
    write_make_project(sandbox);
    expect_run(sandbox, 0,
               "fprepro record -- make libhalf.a libclock.so && fprepro record -- make");
    expect_output(sandbox, "3 compiles and 1 executable");
    expect_run(sandbox, 0, "rm libhalf.a && fprepro record -- make");
    expect_output(sandbox, "3 compiles and 1 executable");
    expect_no_output(sandbox, "prebuilt");
}

static void what_was_not_seen_is_said_to_be_prebuilt(void **state)
{
    struct sandbox *sandbox = *state;
    write_make_project(sandbox);
    sandbox_write(sandbox, "extra.c", "int extra;\n");
    expect_run(sandbox, 0,
               "make libhalf.a && fprepro record -- sh -c 'gcc -c extra.c && ar r libhalf.a "
               "extra.o && make'");
    expect_output(sandbox, "libhalf.a(half.o)");
    expect_fast_math_caught(sandbox, "", "./app");
    expect_run(sandbox, 0, "grep -q 'prebuilt.*half.o.*clean build' results.json");

    expect_run(
        sandbox, 2,
        "gcc -c main.c && fprepro record -o link.json -- gcc main.o libclock.so -L. -lhalf && "
        "fprepro run --build link.json");
    expect_output(sandbox, "all of");
}

static void a_launcher_and_a_wrapper_are_seen_through(void **state)
{
    struct sandbox *sandbox = *state;
    expect_program_or_skip(sandbox, "ccache");
    write_make_project(sandbox);
    sandbox_write_script(sandbox, "mpicc", "exec ccache gcc -DFROM_WRAPPER \"$@\"");
    expect_run(
        sandbox, 0,
        "export CCACHE_DIR=$PWD/ccache; make CC=$PWD/mpicc && "
        "fprepro record -- make -B CC=$PWD/mpicc && grep -q FROM_WRAPPER fprepro-build.json");
    expect_output(sandbox, "3 compiles and 1 executable");
    expect_run(sandbox, 1, "grep '\"tool\": \"[^\"]*ccache' fprepro-build.json");
}

static void a_damaged_or_newer_recording_is_an_error(void **state)
{
    static const struct {
        const char *command, *message;
    } cases[] = {
        {"head -c 500", "bad.json:"},
        {"sed 's/\"format\": 1/\"format\": 2/'", "use a newer fprepro"},
        {"sed 's/\"archive\"/\"other\"/'", "step 5 has no valid"},
        {"sed 's/\"flags\": \\[/&3, /'", "step 1 has no valid \"flags\""},
        {"echo []", "compile commands lack the links"},
        {"true", "bad.json:"},
    };
    struct sandbox *sandbox = *state;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        expect_run(sandbox, 2,
                   "%s <\"$SOURCE_DIR/tests/fixtures/format-1/fprepro-build.json\" >bad.json; "
                   "fprepro run --build bad.json --executable app",
                   cases[i].command);
        expect_output(sandbox, cases[i].message);
        expect_run(sandbox, 2, "fprepro record -o bad.json -- touch ran");
        expect_run(sandbox, 1, "test -e ran");
    }
}

static void a_recording_of_format_1_still_replays(void **state)
{
    struct sandbox *sandbox = *state;
    write_sources(sandbox);
    expect_run(sandbox, 0,
               "echo '#define STEPS 3000000' >steps.h && sed \"s,/src/clock,$PWD,g; "
               "s,/usr/bin/gcc,$(command -v gcc),\" "
               "\"$SOURCE_DIR/tests/fixtures/format-1/fprepro-build.json\" >fprepro-build.json");
    json_t *results = replay(sandbox, "");
    expect_verdict(sandbox, results, "app/as-built", "FAIL", "out-of-tolerance");
    expect_digest_of(sandbox, expect_cell(sandbox, results, "app/strict"), "echo 150000");
}

static void an_executable_is_found_by_name_or_path(void **state)
{
    struct sandbox *sandbox = *state;
    sandbox_write(sandbox, "main.c", "int main(void) { return VALUE; }\n");
    expect_run(sandbox, 0,
               "mkdir a b && fprepro record -- sh -c 'gcc -DVALUE=1 main.c -o a/app && "
               "gcc -DVALUE=2 main.c -o b/app && gcc -DVALUE=3 main.c -o new && mv new moved'");
    expect_run(sandbox, 2, "fprepro list --executable app");
    expect_output(sandbox, "choose one of a/app, b/app");
    expect_run(sandbox, 2, "fprepro list --build fprepro-build.json");
    expect_output(sandbox, "choose with --executable");
    expect_run(sandbox, 0, "fprepro list --executable ./b/app --executable moved");
    expect_output(sandbox, "host/b/app/as-built");
    expect_output(sandbox, "host/new/as-built");
    expect_run(sandbox, 2, "fprepro list main.c --variant as-built");
    expect_output(sandbox, "is for recorded tests");
    expect_run(sandbox, 2, "fprepro lit-config --executable a/app -o lit");
    expect_output(sandbox, "init --build");
    expect_run(sandbox, 2, "rm main.c; fprepro list --executable a/app");
    expect_output(sandbox, "main.c, which is gone");
}

static void compilers_are_known_by_many_names(void **state)
{
    (void)state;
    struct words known = WORDS("/bin/cc", "aarch64-linux-gnu-gcc-12", "gcc12", "clang-19.1",
                               "flang-new-19", "f95", "gcc-mp-13");
    struct words others =
        WORDS("gcc-ar-12", "clang-format", "cc1", "cc1plus", "/gcc/make", "12", "-", "");
    ARRAY_EACH (name, known)
        assert_true(tool_is(*name, C_DRIVERS FORTRAN_DRIVERS));
    ARRAY_EACH (name, others)
        assert_false(tool_is(*name, C_DRIVERS FORTRAN_DRIVERS));
}

static void values_of_options_are_not_taken_for_files(void **state)
{
    struct sandbox *sandbox = *state;
    sandbox_write(sandbox, "exports", "{ global: *; };\n");
    sandbox_write(
        sandbox, "main.c",
        "#include <stdio.h>\nint __wrap_main_part(void) { return 3; }\nint main_part(void);\n"
        "int main(void) { printf(\"%d.5\\n\", main_part()); }\n");
    expect_run(
        sandbox, 0,
        "fprepro record -- gcc main.c -iprefix none -o main_part -Wl,--version-script=exports "
        "-Xlinker --wrap -Xlinker main_part && fprepro run --executable main_part --variant "
        "as-built");
}

static void a_library_that_may_be_loaded_later_is_named(void **state)
{
    struct sandbox *sandbox = *state;
    sandbox_write(sandbox, "plugin.c", "int plugin;\n");
    sandbox_write(sandbox, "main.c",
                  "#include <dlfcn.h>\n#include <stdio.h>\n"
                  "int main(void) { printf(\"%d.5\\n\", !dlopen(PLUGIN, RTLD_NOW)); }\n");
    sandbox_write_script(sandbox, "build",
                         "gcc -shared -fPIC plugin.c -o plugin.so && gcc "
                         "-DPLUGIN=\\\"$PWD/plugin.so\\\" main.c -ldl -o app");
    expect_run(sandbox, 0,
               "fprepro record ./build && fprepro run --executable app --variant as-built");
    expect_output(sandbox, "plugin.so is not varied");
}

static void an_executable_that_may_be_started_is_named(void **state)
{
    struct sandbox *sandbox = *state;
    sandbox_write(sandbox, "solver.c", "int main(void) { return 0; }\n");
    sandbox_write(
        sandbox, "main.c",
        "#include <stdlib.h>\nint main(void) { return system(FOLDER \"/solver -v\"); }\n");
    sandbox_write_script(sandbox, "build",
                         "gcc solver.c -o other && gcc solver.c -o solver && "
                         "gcc -DFOLDER=\\\"$PWD\\\" main.c -o app");
    expect_run(sandbox, 0,
               "fprepro record ./build && fprepro run --executable app --variant strict "
               "--check exit-status");
    expect_output(sandbox, "/solver is not varied");
}

static void a_copy_of_the_project_does_not_test_the_original(void **state)
{
    struct sandbox *sandbox = *state;
    sandbox_write(sandbox, "one/main.c", "int main(void) { return 0; }\n");
    const char *record = "fprepro record -- gcc ../main.c -o app";
    expect_run(sandbox, 0,
               "mkdir one/out && (cd one/out && %s) && cp -r one two && "
               "cp one/out/fprepro-build.json . && fprepro list --executable app",
               record);
    expect_run(sandbox, 2, "cd two/out && fprepro list --executable app");
    expect_output(sandbox, "copied or moved");
    expect_run(sandbox, 0, "cd two/out && %s && ! grep /one/ fprepro-build.json", record);
}

static void a_source_that_the_build_rewrites_is_named(void **state)
{
    struct sandbox *sandbox = *state;
    sandbox_write_script(sandbox, "build",
                         "for n in 1 2; do echo \"int n = $n;\" >t.c && gcc -c t.c -o $n.o; done");
    expect_run(sandbox, 0, "fprepro record ./build");
    expect_output(sandbox, "t.c changed after it was compiled");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SANDBOX_TEST(the_builds_streams_and_status_pass_through),
        SANDBOX_TEST(only_what_a_compiler_reads_is_kept_of_the_environment),
        SANDBOX_TEST(a_second_build_adds_to_the_first),
        SANDBOX_TEST(what_was_not_seen_is_said_to_be_prebuilt),
        SANDBOX_TEST(a_launcher_and_a_wrapper_are_seen_through),
        SANDBOX_TEST(a_damaged_or_newer_recording_is_an_error),
        SANDBOX_TEST(a_recording_of_format_1_still_replays),
        SANDBOX_TEST(an_executable_is_found_by_name_or_path),
        cmocka_unit_test(compilers_are_known_by_many_names),
        SANDBOX_TEST(values_of_options_are_not_taken_for_files),
        SANDBOX_TEST(a_library_that_may_be_loaded_later_is_named),
        SANDBOX_TEST(an_executable_that_may_be_started_is_named),
        SANDBOX_TEST(a_copy_of_the_project_does_not_test_the_original),
        SANDBOX_TEST(a_source_that_the_build_rewrites_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
