/* The bundled suite on every supported compiler that is installed, and what it finds in each. */
#include "bundled.h"

#define COMPILER(program, ...)                                                                     \
    {                                                                                              \
        program, "--variant all --cc " program, {program}, {__VA_ARGS__}, 80, 85, true             \
    }

static const struct bundled_run runs[] = {
    COMPILER("gcc-11", "paired-casts/contract-off"),
    COMPILER("gcc-12", "paired-casts/O2", "complex-multiply/O2"),
    COMPILER("gcc-16", NULL),
    COMPILER("x86_64-conda-linux-gnu-gcc", NULL), /* conda-forge's gcc 16 */
    COMPILER("clang-13", "select-zero/O1"),
    COMPILER("clang-14", "select-zero/O1"),
    COMPILER("clang-16", NULL),
    COMPILER("clang-19", NULL), /* with flang 19, where that is installed */
    COMPILER("clang-22", NULL),
    COMPILER("icx", "3mm/contract-off", "3mm/ofast"),
    {"musl", "--cc musl-gcc", {"musl-gcc"}, {NULL}, 70, 85, true}, /* it cannot load libgomp */
    {"as-given", "--as-given", {"cc"}, {NULL}, 80, 70, true}, /* bugs that need FMA do not show */
    {"tiny", "--size tiny", {"cc"}, {NULL}, 80, 85, true},
    {"large", "--size large", {"cc"}, {NULL}, 80, 85, true},
};

int main(void)
{
    struct CMUnitTest tests[COUNT_OF(runs)];

    for (size_t i = 0; i < COUNT_OF(runs); i++)
        tests[i] = bundled_test(&runs[i]);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
