#include "support/expect.h"

#include "base/path.h"
#include "toolchain/flags.h"
#include "toolchain/sibling.h"

static void only_paths_are_resolved(void **state)
{
    struct sandbox *sandbox = *state;
    struct arena *arena = &sandbox->arena;
    expect_run(sandbox, 0, "mkdir inc native m && touch x.a my.ld");
    const char *root = path_absolute(arena, sandbox->folder);

    struct words flags = WORDS("-Iinc", "-I", "inc", "x.a", "-Wl,-T,my.ld", "--specs=my.ld",
                               "-march=native", "-l", "m", "-DF=my.ld", "-Imissing");
    assert_string_equal(words_join(arena, flags_resolve_paths(arena, flags, root), " "),
                        text_format(arena,
                                    "-I%1$s/inc -I %1$s/inc %1$s/x.a -Wl,-T,%1$s/my.ld "
                                    "--specs=%1$s/my.ld -march=native -l m -DF=my.ld -Imissing",
                                    root));
}

static void spoilers_are_those_that_strict_cannot_undo(void **state)
{
    (void)state;
    assert_string_equal(flags_find_spoiler(WORDS("-g", "-Ofast", "-fno-fast-math")), "-Ofast");
    assert_non_null(flags_find_spoiler(WORDS("-freciprocal-math")));
    assert_non_null(flags_find_spoiler(WORDS("-fdenormal-fp-math=preserve-sign")));
    assert_null(flags_find_spoiler(
        WORDS("-O3", "-ffp-contract=fast", "-fno-math-errno", "-fdenormal-fp-math=ieee")));
}

static void a_kernel_s_link_gets_libraries_and_no_mode(void **state)
{
    struct arena *arena = &((struct sandbox *)*state)->arena;
    struct words flags =
        WORDS("-Ofast", "-fopenmp", "-I", "-lodd", "-L", "lib", "-mdaz-ftz", "-lx");
    assert_true(
        words_equal(flags_for_libraries(arena, flags), WORDS("-fopenmp", "-L", "lib", "-lx")));
    assert_true(
        words_equal(flags_for_code(arena, WORDS("-DN=1", "-I", "x", "-Wall", "-Wa,-v", "-O2")),
                    WORDS("-Wa,-v", "-O2")));
}

static void each_language_gets_its_own_standard_and_no_shared_module_folder(void **state)
{
    struct arena *arena = &((struct sandbox *)*state)->arena;
    struct words flags = WORDS("-std=gnu99", "-std=gnu++17", "-std=f2008", "-J/a", "-J", "/b");
    const char *own[LANGUAGE_COUNT] = {"-std=gnu99", "-std=gnu++17", "-std=f2008", "-std=gnu++17"};
    for (enum language language = 0; language < LANGUAGE_COUNT; language++)
        assert_true(words_equal(flags_for_language(arena, flags, language),
                                WORDS(own[language], "-I/a", "-I", "/b")));

    flags = WORDS("-fdefault-real-8", "-ffree-form", "-ffreestanding");
    assert_true(words_equal(flags_for_language(arena, flags, LANGUAGE_FORTRAN), flags));
    assert_true(words_equal(flags_for_language(arena, flags, LANGUAGE_C), WORDS("-ffreestanding")));
}

static void siblings_keep_the_prefix_the_version_and_the_arguments(void **state)
{
    struct sandbox *sandbox = *state;
    struct arena *arena = &sandbox->arena;
    sandbox_write_script(sandbox, "gcc/arm-g++-9", "");
    sandbox_write_script(sandbox, "gcc/arm-gc++-9", "");

    struct words cc = WORDS("ccache", sandbox_path(sandbox, "gcc/arm-gcc-9"), "-mthumb");
    assert_true(words_equal(sibling_find(arena, cc, LANGUAGE_CXX),
                            WORDS("ccache", sandbox_path(sandbox, "gcc/arm-g++-9"), "-mthumb")));
    assert_int_equal(sibling_find(arena, cc, LANGUAGE_FORTRAN).count, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SANDBOX_TEST(only_paths_are_resolved),
        cmocka_unit_test(spoilers_are_those_that_strict_cannot_undo),
        SANDBOX_TEST(a_kernel_s_link_gets_libraries_and_no_mode),
        SANDBOX_TEST(each_language_gets_its_own_standard_and_no_shared_module_folder),
        SANDBOX_TEST(siblings_keep_the_prefix_the_version_and_the_arguments),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
