/* find_package and fprepro_add_suite, on this build once it is installed and then moved. */
#include "support/expect.h"
#include "support/sample_suite.h"

#define CONSUMER "\"$SOURCE_DIR\"/tests/integration/consumer"
#define ODD_NAME "-a;b [c] ]==] [ \\n ${d} $(e) \"é"

#ifdef __SANITIZE_ADDRESS__
#define LIBRARY_OPTIONS "-DCMAKE_EXE_LINKER_FLAGS=-fsanitize=address,undefined"
#else
#define LIBRARY_OPTIONS ""
#endif

static void configure(struct sandbox *sandbox, const char *arguments)
{
    expect_run(sandbox, 0,
               "cmake --install %s --prefix first && mv first 'an install' && "
               "cmake -B build -G Ninja -DCMAKE_PREFIX_PATH=\"$PWD/an install\" %s",
               words_quote(&sandbox->arena, BINARY_DIR), arguments);
}

static void each_test_is_a_ctest_test_with_the_projects_compiler(void **state)
{
    struct sandbox *sandbox = *state;
    sample_suite_write(sandbox, "- {name: good, kernel: sample.c}\n"
                                "- {name: absent, kernel: sample.c, requires: no-such-feature}\n"
                                "- {name: '" ODD_NAME "', kernel: sample.c}\n"
                                "- {name: \"two\\nlines\", kernel: sample.c}\n");
    sandbox_write_script(sandbox, "project's cc",
                         "test -e \"$0.drifts\" && set -- -DDRIFT \"$@\"; exec cc \"$@\"");
    sandbox_write(sandbox, "CMakeLists.txt",
                  "cmake_minimum_required(VERSION 3.10)\n"
                  "project(user C)\n"
                  "enable_testing()\n"
                  "find_package(fprepro REQUIRED)\n"
                  "fprepro_add_suite(fprepro.yaml)\n"
                  "fprepro_add_suite(. PREFIX own. OPTIONS --test good --test absent --cc cc\n"
                  "  PROPERTIES LABELS own)\n");
    configure(sandbox, "-DCMAKE_C_COMPILER=\"$PWD/project's cc\" -DCMAKE_C_FLAGS=-ffast-math");
    expect_run(sandbox, 0, "ctest --test-dir build");
    expect_output(sandbox, "#1: good .");
    expect_output(sandbox, "2 - absent (Skipped)");
    expect_output(sandbox, "#3: " ODD_NAME " .");
    expect_output(sandbox, "6 - own.absent (Skipped)");

    expect_run(sandbox, 8,
               "touch \"project's cc.drifts\" && echo >>\"project's cc\" && "
               "ctest --test-dir build -R good --output-on-failure");
    expect_output(sandbox, "FAIL: demo :: host/good/O1");
    expect_output(sandbox, "1 tests failed out of 2");

    sample_suite_write(sandbox, "- {name: good, kernal: sample.c}\n");
    expect_run(sandbox, 8, "ctest --test-dir build --output-on-failure");
    expect_output(sandbox, "kernal");
}

static void the_example_and_the_library_work(void **state)
{
    struct sandbox *sandbox = *state;
    configure(sandbox, CONSUMER " " LIBRARY_OPTIONS);
    expect_run(sandbox, 0, "cmake --build build && ctest --test-dir build");
    expect_output(sandbox, "0 tests failed out of 3");
    expect_no_output(sandbox, "Skipped");
}

static void a_cross_build_uses_its_emulator(void **state)
{
    struct sandbox *sandbox = *state;
    expect_program_or_skip(sandbox, "s390x-linux-gnu-gcc");
    expect_program_or_skip(sandbox, "qemu-s390x");
    configure(sandbox, CONSUMER " --toolchain " CONSUMER "/s390x.cmake");
    expect_run(sandbox, 0, "cmake --build build && ctest --test-dir build -V -E harmonic");
    expect_output(sandbox, "\"--run-under\" \"qemu-s390x -L");
    expect_output(sandbox, "PASS: example :: host/filter/strict");
    expect_output(sandbox, "0 tests failed out of 2");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SANDBOX_TEST(each_test_is_a_ctest_test_with_the_projects_compiler),
        SANDBOX_TEST(the_example_and_the_library_work),
        SANDBOX_TEST(a_cross_build_uses_its_emulator),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
