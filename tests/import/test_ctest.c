/* `init --ctest`, on a small CMake project. */
#include "support/expect.h"

#include <string.h>

static const char checker[] =
    "#include <math.h>\n#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>\n"
    "int sees_nan(double zero);\n"
    "int main(int argc, char **argv)\n{\n"
    "    if (!strcmp(argv[1], \"nan\")) return !sees_nan(0);\n"
    "    if (!strcmp(argv[1], \"says\")) return !puts(sees_nan(0) ? \"ok\" : \"FAILED\");\n"
    "    if (!strcmp(argv[1], \"same\")) return strcmp(argv[2], getenv(\"ODD\")) != 0;\n"
    "    for (int i = 2; i < argc; i++) {\n"
    "        FILE *file = fopen(strchr(argv[i], '=') ? strchr(argv[i], '=') + 1 : argv[i], "
    "argv[1]);\n"
    "        if (!file || fputs(\"spoiled\", file) < 0) return 9;\n    }\n"
    "    return argc == 2 && !fopen(\"mesh/a b.txt\", \"a\");\n}\n";

static const char lists[] =
    "cmake_minimum_required(VERSION 3.14)\nproject(demo C)\nenable_testing()\n"
    "add_library(maths SHARED maths.c)\nadd_executable(checker checker.c)\n"
    "target_link_libraries(checker maths)\nset_target_properties(maths PROPERTIES VERSION 1)\n"
    "set(S ${CMAKE_SOURCE_DIR})\nset(B ${CMAKE_BINARY_DIR})\n"
    "function(test name)\n  cmake_parse_arguments(PARSE_ARGV 1 T \"\" \"\" \"RUN;SET\")\n"
    "  add_test(NAME ${name} COMMAND ${T_RUN})\n"
    "  set_tests_properties(${name} PROPERTIES LABELS x ${T_SET})\nendfunction()\n"
    "test(nan RUN checker nan SET ENVIRONMENT LD_LIBRARY_PATH=${B} TIMEOUT 77)\n"
    "test(inverted RUN checker nan SET WILL_FAIL ON)\n"
    "test(says RUN checker says SET FAIL_REGULAR_EXPRESSION FAILED)\n"
    "test(/odd RUN checker same \"*a: {b} #'c' \" SET ENVIRONMENT \"ODD=*a: {b} #'c' \")\n"
    "test(reads RUN checker r+ ${S}/data/in.txt --in=../source/data/in.txt)\n"
    "test(writes RUN checker w ${B}/out.txt --out=${S}/data/out.txt)\n"
    "test(folder RUN checker r+ SET WORKING_DIRECTORY ${S}/data)\n"
    "test(launched RUN env ODD=x $<TARGET_FILE:checker> same x)\n"
    "test(script RUN ${CMAKE_COMMAND} -DTEST=$<TARGET_FILE:checker> -P ${S}/run.cmake)\n"
    "test(off RUN checker nan SET DISABLED ON)\n"
    "test(foreign RUN ${CMAKE_COMMAND} -E true)\n"
    "test(variable RUN ${CMAKE_COMMAND} -E env X=$<TARGET_FILE:checker> sh -c \"$X nan\")\n"
    "test(follows RUN checker nan SET DEPENDS folder)\n"
    "test(ordered RUN checker nan SET DEPENDS foreign)\n"
    "test(lacks RUN checker nan SET REQUIRED_FILES absent)\n"
    "test(preloads RUN checker nan SET ENVIRONMENT LD_PRELOAD=libm.so.6:${B}/libmaths.so)\n"
    "test(later RUN checker nan SET FIXTURES_REQUIRED earlier)\n";

static void each_test_is_taken_or_skipped_with_a_reason(void **state)
{
    struct sandbox *sandbox = *state;
    sandbox_write(sandbox, "source/CMakeLists.txt", lists);
    sandbox_write(sandbox, "source/checker.c", checker);
    sandbox_write(sandbox, "source/maths.c",
                  "int sees_nan(double zero) { return __builtin_isnan(zero / zero); }\n");
    sandbox_write(sandbox, "source/run.cmake",
                  "execute_process(COMMAND ${TEST} nan RESULT_VARIABLE status)\n"
                  "if(status)\n  message(FATAL_ERROR failed)\nendif()\n");
    sandbox_write(sandbox, "source/data/in.txt", "1\n");
    sandbox_write(sandbox, "source/data/mesh/a b.txt", "2\n");
    expect_run(sandbox, 0, "cmake -S source -B build && fprepro record -- cmake --build build");
    const char *fingerprint = "find source build -type f | sort | xargs -d '\\n' cksum";
    expect_run(sandbox, 0, "%s >before", fingerprint);

    expect_run(sandbox, 0, "fprepro init --build fprepro-build.json --ctest build");
    expect_output(sandbox, "off: it is disabled");
    expect_output(sandbox, "foreign: it runs ");
    expect_output(sandbox, "later: it needs a fixture");
    expect_output(sandbox, "follows: it may read what the test folder writes");
    expect_output(sandbox, "lacks: it requires absent");
    expect_output(sandbox, "preloads: it is given ");
    assert_non_null(strstr(sandbox_read(sandbox, "fprepro.yaml"), "timeout: 77"));

    expect_run(sandbox, 1, "fprepro run --variant ofast -o results.json");
    json_t *results = sandbox_read_json(sandbox, "results.json");
    struct words passing = WORDS("nan/strict", "inverted/ofast", "test-_odd/ofast", "reads/ofast",
                                 "writes/ofast", "folder/ofast", "launched/ofast", "script/strict",
                                 "variable/strict", "ordered/strict");
    ARRAY_EACH (cell, passing)
        expect_verdict(sandbox, results, *cell, "PASS", NULL);
    expect_verdict(sandbox, results, "nan/ofast", "FAIL", "exit-status");
    expect_verdict(sandbox, results, "script/ofast", "FAIL", "exit-status");
    expect_verdict(sandbox, results, "variable/ofast", "FAIL", "exit-status");
    expect_verdict(sandbox, results, "inverted/strict", "FAIL", "exit-status");
    expect_verdict(sandbox, results, "says/ofast", "FAIL", "out-of-tolerance");
    expect_run(sandbox, 0, "%s | diff before -", fingerprint);
}

static void a_wrong_folder_is_refused(void **state)
{
    struct sandbox *sandbox = *state;
    sandbox_write(sandbox, "a.c", "int main(void) { return 0; }\n");
    expect_run(sandbox, 0, "fprepro record -- cc a.c -o a");
    expect_run(sandbox, 2, "fprepro init --build fprepro-build.json --ctest .");
    expect_output(sandbox, "has no CTestTestfile.cmake");
    sandbox_write(sandbox, "CTestTestfile.cmake", "add_test(other /bin/true)\n");
    expect_run(sandbox, 2, "fprepro init --build fprepro-build.json --ctest .");
    expect_output(sandbox, "other: it runs /bin/true");
    expect_run(sandbox, 2, "fprepro init --ctest . --llvm .");
    expect_run(sandbox, 1, "test -e fprepro.yaml");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SANDBOX_TEST(each_test_is_taken_or_skipped_with_a_reason),
        SANDBOX_TEST(a_wrong_folder_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
