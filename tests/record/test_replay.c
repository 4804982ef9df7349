/* Recorded builds, replayed. */
#include "record/project.h"
#include "support/sshd.h"

static const char LIST_PROJECT[] =
    "find . -type f ! -name 'results.json' ! -name before -printf '%p %T@\\n' | sort";

static void a_makefile_is_replayed_and_left_alone(void **state)
{
    struct sandbox *sandbox = *state;
    write_make_project(sandbox);
    expect_run(sandbox, 0, "fprepro record -- make -j2 && %s >before", LIST_PROJECT);
    expect_fast_math_caught(sandbox, "", "./app");
    expect_run(sandbox, 0, "%s | diff before -", LIST_PROJECT);

    /* The project's own library must not stand in for the varied one. */
    expect_run(sandbox, 1,
               "LD_LIBRARY_PATH=$PWD fprepro run --executable app --variant as-built --rel 1e-6");
    expect_output(sandbox, "--build");

    expect_run(sandbox, 0,
               "fprepro run --executable app --variant as-built --rel 1 --as-given "
               "-o results.json && ! grep mfma results.json");
}

static void another_compiler_takes_the_recorded_ones_place(void **state)
{
    struct sandbox *sandbox = *state;
    expect_program_or_skip(sandbox, "clang");
    write_make_project(sandbox);
    expect_run(sandbox, 0, "fprepro record -- make CC=clang");
    expect_fast_math_caught(sandbox, "", "./app");
    expect_run(sandbox, 0, "grep -q '\"family\": *\"clang' results.json");
    replay(sandbox, "--cc gcc");
    expect_output(sandbox, "may not give the project's own bits");
    expect_run(sandbox, 0, "grep -q '\"family\": *\"gcc' results.json");
}

static void record_cmake_project(struct sandbox *sandbox, const char *generator)
{
    write_sources(sandbox);
    sandbox_write(sandbox, "CMakeLists.txt",
                  "cmake_minimum_required(VERSION 3.21)\nproject(clock C)\n"
                  "file(WRITE ${PROJECT_BINARY_DIR}/steps.h \"#define STEPS 3000000\\n\")\n"
                  "add_library(clock SHARED lib/clock.c)\n"
                  "set_target_properties(clock PROPERTIES VERSION 1.2 SOVERSION 1)\n"
                  "target_compile_options(clock PRIVATE -O3 -ffast-math)\n"
                  "add_library(start STATIC main.c lib/half.c)\n"
                  "target_include_directories(start PRIVATE ${PROJECT_BINARY_DIR})\n"
                  "target_compile_definitions(start PRIVATE HALF=0.5)\n"
                  "target_link_libraries(start clock)\n"
                  "add_executable(app empty.c)\ntarget_link_libraries(app start)\n");
    sandbox_write(sandbox, "empty.c", "int empty;\n");
    expect_run(sandbox, 0, "fprepro record -- sh -c \"cmake -G '%s' -B out && cmake --build out\"",
               generator);
    expect_output(sandbox, "4 compiles and 1 executable");
    expect_fast_math_caught(sandbox, "", "out/app");
}

static void cmake_with_makefiles(void **state)
{
    record_cmake_project(*state, "Unix Makefiles");
}

static void cmake_with_ninja(void **state)
{
    record_cmake_project(*state, "Ninja");
}

static void libraries_reach_an_emulator(void **state)
{
    struct sandbox *sandbox = *state;
    expect_program_or_skip(sandbox, "s390x-linux-gnu-gcc");
    expect_program_or_skip(sandbox, "qemu-s390x");
    write_make_project(sandbox);
    expect_run(sandbox, 0, "fprepro record -- make CC=s390x-linux-gnu-gcc");
    const char *own = "qemu-s390x -L /usr/s390x-linux-gnu ./app";
    expect_fast_math_caught(sandbox, "--target s390x-qemu", own);
    expect_fast_math_caught(sandbox, "--run-under 'qemu-s390x -L /usr/s390x-linux-gnu'", own);
}

static void libraries_reach_an_ssh_board(void **state)
{
    struct sandbox *sandbox = *state;
    struct sshd sshd;
    if (!sshd_start(&sshd))
        skip();
    write_make_project(sandbox);
    /* This board could see the project's own library, so that goes. */
    expect_run(sandbox, 0, "fprepro record -- make && ./app >own && rm libclock.so");
    expect_fast_math_caught(sandbox, sshd.options, "cat own");
    sshd_stop(&sshd);
}

static void a_source_may_refuse_a_variant(void **state)
{
    struct sandbox *sandbox = *state;
    sandbox_write(sandbox, "main.c",
                  "#ifdef __FAST_MATH__\n#  error \"no fast-math, please\"\n#endif\n"
                  "#ifdef BROKEN\nsyntax error\n#endif\n"
                  "#include <stdio.h>\nint main(void) { puts(\"1.5\"); }\n");
    expect_run(sandbox, 1,
               "fprepro record -- gcc -O2 main.c -o app && fprepro run --executable app "
               "--variant ofast --flags -DBROKEN -o results.json");
    json_t *results = sandbox_read_json(sandbox, "results.json");
    json_t *cell = expect_verdict(sandbox, results, "app/ofast", "UNSUPPORTED", "source-refuses");
    assert_non_null(strstr(expect_field(cell, "output"), "no fast-math, please"));
    expect_verdict(sandbox, results, "app/custom", "FAIL", "build-failed");
}

static void three_languages_and_modules_in_order(void **state)
{
    struct sandbox *sandbox = *state;
    expect_program_or_skip(sandbox, "gfortran");
    write_sources(sandbox);
    sandbox_write(sandbox, "steps.f90",
                  "module steps\n  integer, parameter :: count = 3000000\nend module\n");
    sandbox_write(sandbox, "counter.f90",
                  "function counted() bind(c)\n  use :: &\n    steps\n  integer :: counted\n"
                  "  counted = count\nend function\n");
    sandbox_write(sandbox, "main.cc",
                  "#include <cstdio>\nextern \"C\" { int counted(); float clock_after(long); }\n"
                  "int main() { std::printf(\"%.9g\\n\", 0.5 * clock_after(counted())); }\n");
    sandbox_write_script(sandbox, "build",
                         "mkdir modules && gfortran -Jmodules -c steps.f90 counter.f90 &&\n"
                         "gcc -Ofast -c lib/clock.c && ld -r clock.o counter.o -o both.o &&\n"
                         "ar rcT libthin.a both.o steps.o && g++ main.cc libthin.a -o app");
    expect_run(sandbox, 0, "fprepro record ./build && %s >before", LIST_PROJECT);
    expect_fast_math_caught(sandbox, "", "./app");
    expect_run(sandbox, 0, "%s | diff before -", LIST_PROJECT);

    /* The project's own module file is out of date now. */
    expect_run(sandbox, 0, "sed -i s/3000000/6000000/ steps.f90");
    expect_digest_of(sandbox, expect_cell(sandbox, replay(sandbox, ""), "app/strict"),
                     "echo 300000");
}

static void a_suite_shares_an_archive_between_executables(void **state)
{
    struct sandbox *sandbox = *state;
    write_make_project(sandbox);
    sandbox_write_script(sandbox, "counting-cc", "echo \"$*\" >>\"${0%/*}/log\"; exec gcc \"$@\"");
    expect_run(sandbox, 0,
               "fprepro record -o b.json -- sh -c 'make && gcc main.c libclock.so libhalf.a -o "
               "second' && fprepro init --build b.json && sleep 1 && "
               "fprepro bless --cc ./counting-cc && grep -c 'O0.*-c .*half.c' log");
    expect_output(sandbox, "\n1\n");
    expect_run(sandbox, 1, "fprepro run --variant as-built -o results.json");
    json_t *results = sandbox_read_json(sandbox, "results.json");
    expect_verdict(sandbox, results, "second/strict", "PASS", NULL);
    expect_verdict(sandbox, results, "second/as-built", "FAIL", "out-of-tolerance");

    sandbox_write(sandbox, "bad.yaml", "tests:\n  - build: b.json\n    executable: secnod\n");
    expect_run(sandbox, 2, "fprepro list bad.yaml");
    expect_output(sandbox, "bad.yaml:3");
    expect_output(sandbox, "did you mean 'second'");
}

static void record_script(struct sandbox *sandbox, const char *script)
{
    sandbox_write(sandbox, "steps.h", "#define STEPS 3000000\n");
    sandbox_write_script(sandbox, "build", text_format(&sandbox->arena, "set -e; %s", script));
    expect_run(sandbox, 0, "fprepro record ./build");
    expect_no_output(sandbox, "prebuilt");
}

static void a_compile_in_halves_starts_from_the_source(void **state)
{
    struct sandbox *sandbox = *state;
    write_sources(sandbox);
    record_script(sandbox, "gcc -Ofast -S lib/clock.c; gcc -DHALF=0.5 -E lib/half.c -o half.i\n"
                           "gcc -c half.i; gcc main.c clock.s half.o -o app; rm clock.s half.i");
    expect_fast_math_caught(sandbox, "", "./app");
}

static void inputs_are_traced_however_the_linker_is_told(void **state)
{
    struct sandbox *sandbox = *state;
    write_sources(sandbox);
    record_script(sandbox, "gcc -Ofast -fPIC -c lib/clock.c -o clock.obj; mkdir a,b\n"
                           "gcc -shared -Wl,clock.obj -o a,b/libclock.so\n"
                           "gcc -DHALF=0.5 main.c lib/half.c -La,b -Wl,--library=clock -o app "
                           "-Xlinker -rpath -Xlinker $PWD/a,b");
    expect_fast_math_caught(sandbox, "", "./app");
}

static void an_option_is_not_taken_for_one_that_it_resembles(void **state)
{
    struct sandbox *sandbox = *state;
    write_sources(sandbox);
    sandbox_write(sandbox, "coverage/factor.h", "#define HALF 0.5\n");
    record_script(sandbox,
                  "gcc -Icoverage --include factor.h -c lib/half.c; ar rc libhalf.a half.o\n"
                  "gcc -O2 -ffast-math -fPIC -includesteps.h -c lib/clock.c\n"
                  "gcc -shared clock.o -Wl,--no-undefined -Wl,-soname,libclock.so "
                  "-o libclock.so\n"
                  "gcc main.c -L. -Wl,--push-state,-Bstatic -lhalf -Wl,--pop-state "
                  "-lclock -Wl,-rpath,$PWD -o app");
    expect_fast_math_caught(sandbox, "", "./app");
}

/* Each of the two names only the precompiled file, as Meson does. */
static void a_precompiled_header_gives_way_to_its_source(void **state)
{
    struct sandbox *sandbox = *state;
    write_sources(sandbox);
    record_script(sandbox, "mkdir pch; gcc -Ofast -x c-header lib/clock.c -o pch/clock.c.gch\n"
                           "gcc -Ofast -Ipch -include clock.c -c main.c\n"
                           "gcc -DHALF=0.5 main.o lib/half.c -o app");
    expect_fast_math_caught(sandbox, "", "./app");

    expect_program_or_skip(sandbox, "clang");
    record_script(sandbox, "clang -O2 -ffast-math -x c-header lib/clock.c -o clock.pch\n"
                           "clang -O2 -ffast-math -include-pch clock.pch -c main.c\n"
                           "clang -DHALF=0.5 main.o lib/half.c -o app");
    expect_fast_math_caught(sandbox, "", "./app");
}

static void a_stale_precompiled_header_is_not_read(void **state)
{
    struct sandbox *sandbox = *state;
    sandbox_write(sandbox, "main.c",
                  "#include \"steps.h\"\nint printf(const char *, ...);\n"
                  "int main(void) { printf(\"%d\\n\", STEPS); }\n");
    record_script(sandbox, "gcc steps.h; gcc main.c -o app");
    expect_run(sandbox, 0,
               "echo '#define STEPS 7' >steps.h && "
               "fprepro run --executable app --variant as-built -o results.json");
    expect_digest_of(sandbox,
                     expect_cell(sandbox, sandbox_read_json(sandbox, "results.json"), "as-built"),
                     "echo 7");
}

static void each_library_keeps_its_own_module(void **state)
{
    struct sandbox *sandbox = *state;
    expect_program_or_skip(sandbox, "gfortran");
    sandbox_write(sandbox, "main.f90", "call in4; call in8; end\n");
    record_script(sandbox,
                  "for n in 4 8; do mkdir $n; cd $n\n"
                  "echo \"module kinds; integer, parameter :: wp = $n; end\" >kinds.f90\n"
                  "echo \"subroutine in$n; use kinds; print *, 1 / 3.0_wp; end\" >user.f90\n"
                  "gfortran -c kinds.f90 user.f90; cd ..; done; gfortran main.f90 ?/*.o -o app");
    expect_run(sandbox, 0, "fprepro run --executable app --variant strict -o results.json");
    expect_digest_of(sandbox,
                     expect_cell(sandbox, sandbox_read_json(sandbox, "results.json"), "strict"),
                     "./app");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SANDBOX_TEST(a_makefile_is_replayed_and_left_alone),
        SANDBOX_TEST(another_compiler_takes_the_recorded_ones_place),
        SANDBOX_TEST(cmake_with_makefiles),
        SANDBOX_TEST(cmake_with_ninja),
        SANDBOX_TEST(libraries_reach_an_emulator),
        SANDBOX_TEST(libraries_reach_an_ssh_board),
        SANDBOX_TEST(a_source_may_refuse_a_variant),
        SANDBOX_TEST(three_languages_and_modules_in_order),
        SANDBOX_TEST(a_suite_shares_an_archive_between_executables),
        SANDBOX_TEST(a_compile_in_halves_starts_from_the_source),
        SANDBOX_TEST(inputs_are_traced_however_the_linker_is_told),
        SANDBOX_TEST(an_option_is_not_taken_for_one_that_it_resembles),
        SANDBOX_TEST(a_precompiled_header_gives_way_to_its_source),
        SANDBOX_TEST(a_stale_precompiled_header_is_not_read),
        SANDBOX_TEST(each_library_keeps_its_own_module),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
