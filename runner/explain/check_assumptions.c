/* What an optimiser takes for granted of any program, and unoptimised code does not need. */
#include "explain/check.h"
#include "explain/source.h"

static struct ruling open_for(const struct suspect *suspect, const char *patterns,
                              const char *danger, const char *clear)
{
    const char *name = check_calls(suspect, patterns);
    if (!name)
        return ruling_of(RULING_CLEAR, clear);
    if (suspect->needs_fusing)
        return ruling_of(RULING_CLEAR, "splitting fused instructions ends the difference");
    return ruling_of(RULING_OPEN,
                     text_format(suspect->search->arena, "the test uses %s, %s", name, danger));
}

/* By a function, or by an instruction of x86, Arm, POWER, RISC-V or s390x. */
#define SETS_MODE                                                                                  \
    "fesetround fesetenv fesetmode feupdateenv *ieee_set_*_mode* *ldmxcsr fpcr vmsr mtfsf* fsrm* " \
    "fscsr sfpc"
#define READS_FLAGS "fetestexcept fegetexceptflag *ieee_get_flag* *stmxcsr fpsr"

struct ruling check_environment(const struct suspect *suspect)
{
    return open_for(suspect,
                    search_is_about_trap(suspect->search) ? SETS_MODE : SETS_MODE " " READS_FLAGS,
                    "and a compiler may fold or move arithmetic as if the floating-point mode "
                    "never changed and no flag were read",
                    "the test sets no floating-point mode");
}

struct ruling check_jumps(const struct suspect *suspect)
{
    return open_for(suspect, "*setjmp getcontext vfork signal __sysv_signal sigaction",
                    "after which a variable that is not volatile may hold an older value",
                    "the test has no setjmp and no signal handler");
}

struct ruling check_lifetimes(const struct suspect *suspect)
{
    const struct search *search = suspect->search;
    if (suspect->needs_fusing)
        return ruling_of(RULING_CLEAR, "splitting fused instructions ends the difference");
    struct words flags[LANGUAGE_COUNT] = {{0}};
    ARRAY_EACH (unit, suspect->bad.recipe.units) {
        enum language language = unit->compiler->language;
        if (language == LANGUAGE_FORTRAN)
            continue;
        words_add_new(search->arena, &flags[language], "-fno-delete-null-pointer-checks");
        words_add_new(search->arena, &flags[language], "-D__builtin_constant_p(x)=0");
        if (unit_driver(unit) == DRIVER_GCC) {
            words_add_new(search->arena, &flags[language], "-fno-lifetime-dse");
            words_add_new(search->arena, &flags[language], "-fstack-reuse=none");
        }
    }
    if (!search_try(search, candidate_with(search->arena, suspect->bad, flags)).shows)
        return ruling_of(RULING_OPEN,
                         "the difference needs __builtin_constant_p, or that no pointer is null "
                         "and no object is read outside its lifetime");
    return ruling_of(RULING_CLEAR, "the difference stays when the compiler assumes nothing of "
                                   "lifetimes and null pointers, and __builtin_constant_p is 0");
}

struct ruling check_constants(const struct suspect *suspect)
{
    const struct search *search = suspect->search;
    if (suspect->needs_fusing)
        return ruling_of(RULING_CLEAR, "splitting fused instructions ends the difference");
    struct words casts = WORDS("-Wno-error", "-Werror=cast-qual");
    struct words flags[LANGUAGE_COUNT] = {casts, casts};
    if (search_try(search, candidate_with(search->arena, suspect->baseline, flags)).result &&
        !source_mention(search, "\\<const_cast\\>"))
        return ruling_of(RULING_CLEAR, "no cast takes `const` away");
    /* Only C still builds without the word. */
    struct words without[LANGUAGE_COUNT] = {[LANGUAGE_C] = WORDS("-Dconst=")};
    if (!check_has_language(suspect, LANGUAGE_CXX) &&
        search_try(search, candidate_with(search->arena, suspect->bad, without)).shows)
        return ruling_of(RULING_CLEAR, "the difference stays without `const`");
    return ruling_of(RULING_OPEN,
                     "a cast takes `const` away, so see that nothing writes through it");
}

/* Of two inline functions with one name the linker keeps the first, while an optimiser inlines
 * each where it stands. Static constructors also run in the order of the link. */
struct ruling check_link_order(const struct suspect *suspect)
{
    const struct search *search = suspect->search;
    size_t count = suspect->baseline.recipe.units.count;
    if (count < 2 || !check_has_language(suspect, LANGUAGE_CXX) || suspect->needs_fusing)
        return ruling_of(RULING_CLEAR, NULL);
    if (search->test->recorded)
        return ruling_of(RULING_OPEN, "two files may define one inline function differently, and "
                                      "a recorded link cannot be reordered");
    struct candidate reversed = candidate_copy(search->arena, suspect->baseline);
    for (size_t i = 0; i < count; i++)
        reversed.recipe.units.items[i] = suspect->baseline.recipe.units.items[count - 1 - i];
    if (check_run_with(suspect, reversed, (struct words){0}).is_baseline)
        return ruling_of(RULING_CLEAR, "strict's result stays with its files in reverse order");
    return ruling_of(RULING_OPEN,
                     "strict's result changes with the order of its files, so look for an inline "
                     "function with two definitions, or a constructor that needs another file's");
}
