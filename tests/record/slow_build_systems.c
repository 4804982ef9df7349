/* Build systems that the quick tests do without. */
#include "record/project.h"

static void meson_with_link_time_optimisation(void **state)
{
    struct sandbox *sandbox = *state;
    expect_program_or_skip(sandbox, "meson");
    write_sources(sandbox);
    sandbox_write(sandbox, "meson.build",
                  "project('clock', 'c')\n"
                  "configure_file(output: 'steps.h', configuration: {'STEPS': 3000000})\n"
                  "clock = shared_library('clock', 'lib/clock.c', c_args: '-ffast-math')\n"
                  "half = static_library('half', 'lib/half.c', c_args: '-DHALF=0.5')\n"
                  "executable('app', 'main.c', link_with: [clock, half])\n");
    expect_run(sandbox, 0,
               "fprepro record -- sh -c 'meson setup out --buildtype=release -Db_lto=true && "
               "ninja -C out'");
    expect_output(sandbox, "3 compiles and 1 executable");
    expect_fast_math_caught(sandbox, "", "out/app");
}

static void autotools_with_libtool(void **state)
{
    struct sandbox *sandbox = *state;
    expect_program_or_skip(sandbox, "automake");
    expect_program_or_skip(sandbox, "libtoolize");
    write_sources(sandbox);
    sandbox_write(sandbox, "steps.h", "#define STEPS 3000000\n");
    sandbox_write(sandbox, "configure.ac",
                  "AC_INIT([clock], [1])\nAM_INIT_AUTOMAKE([foreign subdir-objects])\nLT_INIT\n"
                  "AC_PROG_CC\nAC_CONFIG_FILES([Makefile])\nAC_OUTPUT\n");
    sandbox_write(sandbox, "Makefile.am",
                  "AM_CFLAGS = -DHALF=0.5 -ffast-math\n"
                  "noinst_LTLIBRARIES = libinner.la\nlibinner_la_SOURCES = lib/clock.c\n"
                  "lib_LTLIBRARIES = libclock.la\nlibclock_la_SOURCES = lib/half.c\n"
                  "libclock_la_LIBADD = libinner.la\n"
                  "bin_PROGRAMS = app\napp_SOURCES = main.c\napp_LDADD = libclock.la\n");
    expect_run(sandbox, 0, "autoreconf -i && fprepro record -- sh -c './configure && make'");
    expect_output(sandbox, "and 1 executable");
    expect_fast_math_caught(sandbox, "", "./app");
}

static void cmake_preprocesses_fortran_for_ninja(void **state)
{
    struct sandbox *sandbox = *state;
    expect_program_or_skip(sandbox, "gfortran");
    sandbox_write(sandbox, "clock.F90",
                  "module clock\ncontains\n  real function after(steps) result(sum)\n"
                  "    real :: lost, term, next\n    integer :: steps, i\n    sum = 0; lost = 0\n"
                  "    do i = 1, steps\n      term = 0.1 - lost; next = sum + term\n"
                  "      lost = (next - sum) - term; sum = next\n    end do\n"
                  "  end function\nend module\n");
    sandbox_write(sandbox, "main.F90", "use clock\nprint '(i0)', nint(after(STEPS) / 2)\nend\n");
    sandbox_write(sandbox, "CMakeLists.txt",
                  "cmake_minimum_required(VERSION 3.21)\nproject(clock Fortran)\n"
                  "add_compile_options(-Ofast -DSTEPS=3000000)\nadd_library(clock clock.F90)\n"
                  "add_executable(app main.F90)\ntarget_link_libraries(app clock)\n");
    expect_run(sandbox, 0, "cmake -G Ninja -B out && fprepro record -- ninja -C out");
    expect_fast_math_caught(sandbox, "", "out/app");

    expect_run(sandbox, 0, "sed -i 's, / 2,,' main.F90");
    expect_digest_of(sandbox, expect_cell(sandbox, replay(sandbox, ""), "app/strict"),
                     "echo 300000");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SANDBOX_TEST(meson_with_link_time_optimisation),
        SANDBOX_TEST(autotools_with_libtool),
        SANDBOX_TEST(cmake_preprocesses_fortran_for_ninja),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
