/* Puts a test's flags together: the target's, the test's, a file's, the variant's, and last -mfma.
 */
#ifndef BUILD_RECIPE_H
#define BUILD_RECIPE_H

#include "build/build.h"

/* What all of a target's recipes have in common. */
struct recipe_basis {
    const struct toolchain *toolchain;
    const char *harness_folder;
    enum problem_size size;
    bool adds_fma;               /* the device has x86-64's FMA, which compilers do not assume */
    struct words fortran_strict; /* for the module that Fortran kernels use */
};

/* Bit `1 << language` for each that its sources are in. */
unsigned test_languages(const struct test *test);

/* The language whose compiler links a test. */
enum language test_link_language(const struct test *test);

/* What a test adds to each of its compiles. */
struct words recipe_test_flags(const struct recipe_basis *basis, struct arena *arena,
                               const struct test *test, enum language language);

/* All the flags of a compile, and of the link of a whole program. */
struct words recipe_compile_flags(const struct recipe_basis *basis, struct arena *arena,
                                  enum language language, struct words test_flags,
                                  struct words variant_flags);
struct words recipe_program_link_flags(const struct recipe_basis *basis, struct arena *arena,
                                       enum language language, struct words test_flags,
                                       struct words variant_flags);

/* For a test whose sources of each language get `variant_flags[language]`. */
struct recipe recipe_for_test(const struct recipe_basis *basis, struct arena *arena,
                              const struct test *test,
                              const struct words variant_flags[LANGUAGE_COUNT]);

#endif
