#include "toolchain/flags.h"

#include "base/file.h"
#include "base/path.h"

#include <fnmatch.h>
#include <string.h>

static bool matches(const char *flag, struct words patterns)
{
    ARRAY_EACH (pattern, patterns)
        if (fnmatch(*pattern, flag, 0) == 0)
            return true;
    return false;
}

static const char *find_match(struct words flags, struct words patterns)
{
    ARRAY_EACH (flag, flags)
        if (matches(*flag, patterns))
            return *flag;
    return NULL;
}

bool flags_takes_value(const char *flag)
{
    return matches(flag, WORDS("-[DUILlTBxuz]", "-include", "-imacros", "-isystem", "-iquote",
                               "-idirafter", "-mllvm", "-X*", "--param", "-target", "--sysroot"));
}

static const char *resolve_if_present(struct arena *arena, const char *folder, const char *name)
{
    const char *path = path_join(arena, folder, name);
    return *name && *name != '/' && file_exists(path) ? path_absolute(arena, path) : name;
}

static const char *resolve_flag(struct arena *arena, const char *flag, const char *folder)
{
    if (text_starts_with(flag, "-Wl,")) {
        struct words parts = WORDS("-Wl");
        char *rest = text_copy(arena, flag + strlen("-Wl,"));
        for (const char *part; (part = strsep(&rest, ","));)
            words_add(arena, &parts, resolve_flag(arena, part, folder));
        return words_join(arena, parts, ",");
    }
    if (matches(flag, WORDS("-[DU]*")))
        return flag;

    size_t glued = 0;
    struct words prefixes =
        WORDS("@", "-I", "-J", "-L", "-T", "-B", "-isystem", "-iquote", "-idirafter");
    ARRAY_EACH (prefix, prefixes)
        if (text_starts_with(flag, *prefix))
            glued = strlen(*prefix);
    if (!glued && flag[0] == '-') {
        /* -march=native names no file, even beside a folder called "native". */
        const char *value = strchr(flag, '=');
        if (!value || !(strpbrk(value, "./") || text_starts_with(flag, "--sysroot=")))
            return flag;
        glued = (size_t)(value + 1 - flag);
    }
    return text_format(arena, "%.*s%s", (int)glued, flag,
                       resolve_if_present(arena, folder, flag + glued));
}

struct words flags_resolve_paths(struct arena *arena, struct words flags, const char *folder)
{
    struct words resolved = {0};
    ARRAY_EACH (flag, flags) {
        bool is_name = flag > flags.items && matches(flag[-1], WORDS("-[DUlxuz]", "-target"));
        words_add(arena, &resolved, is_name ? *flag : resolve_flag(arena, *flag, folder));
    }
    return resolved;
}

struct words flags_values(struct arena *arena, struct words flags, const char *option)
{
    struct words values = {0};
    for (size_t i = 0; i < flags.count; i++) {
        if (text_equal(flags.items[i], option) && i + 1 < flags.count)
            words_add(arena, &values, flags.items[++i]);
        else if (text_starts_with(flags.items[i], option))
            words_add(arena, &values, flags.items[i] + strlen(option));
    }
    return values;
}

const char *flags_find_spoiler(struct words flags)
{
    /* Some of these show in no probe at -O0, and in no macro. The last row is clang's own spelling,
     * as its driver passes it on. */
    return find_match(
        flags,
        WORDS("-Ofast", "-ffast-math", "-funsafe-math-optimizations", "-fassociative-math",
              "-freciprocal-math", "-ffinite-math-only", "-fno-signed-zeros", "-fno-honor-nans",
              "-fno-honor-infinities", "-fapprox-func", "-fcx-limited-range",
              "-fsingle-precision-constant", "-fno-protect-parens", "-mdaz-ftz", "-ftz",
              "-ffp-model=fast", "-ffp-model=aggressive", "-fp-model=fast*", "-fast",
              "-fdenormal-fp-math*=p*", "-D__FAST_MATH__*", "*crtfastmath.o", "-*use_fast_math",
              "-*ftz=true", "-*prec-div=false", "-*prec-sqrt=false", "-mreassociate",
              "-menable-no-nans", "-menable-no-infs", "-menable-unsafe-fp-math"));
}

bool flags_choose_cpu(struct words flags)
{
    return find_match(flags, WORDS("-march=*", "-mcpu=*", "-mfma*", "-mno-fma*", "-mno-avx",
                                   "-mno-sse*", "-mgeneral-regs-only", "-x[A-Z]*", "-xhost"));
}

static struct words select_flags(struct arena *arena, struct words flags, struct words patterns,
                                 bool wanted)
{
    struct words selected = {0};
    for (size_t i = 0; i < flags.count; i++) {
        bool keep = matches(flags.items[i], patterns) == wanted;
        if (keep)
            words_add(arena, &selected, flags.items[i]);
        if (flags_takes_value(flags.items[i]) && ++i < flags.count && keep)
            words_add(arena, &selected, flags.items[i]);
    }
    return selected;
}

struct words flags_for_language(struct arena *arena, struct words flags, enum language language)
{
    struct words foreign = {0};
    if (language != LANGUAGE_C)
        words_extend(arena, &foreign, WORDS("-std=c[0-9]*", "-std=gnu[0-9]*", "-std=iso*"));
    if (language != LANGUAGE_CXX && language != LANGUAGE_CUDA)
        words_add(arena, &foreign, "-std=*++*");
    if (language != LANGUAGE_FORTRAN)
        words_extend(arena, &foreign,
                     WORDS("-std=f[0-9]*", "-std=gnu", "-std=legacy", "-cpp", "-fdefault-*-[0-9]*",
                           "-freal-*", "-ffree-*", "-ffixed-form", "-ffixed-line-length*",
                           "-fimplicit-none", "-fcheck=*", "-ffpe-*", "-finit-*", "-fbacktrace",
                           "-fbackslash", "-fconvert=*", "-frecursive", "-fno-automatic",
                           "-fno-range-check", "-fstack-arrays", "-fallow-argument-mismatch"));

    /* Prebuilt modules are still looked for there. */
    struct words kept = select_flags(arena, flags, foreign, false);
    ARRAY_EACH (flag, kept)
        if (matches(*flag, WORDS("-J*", "-module-dir")))
            *flag = text_format(arena, "-I%s", (*flag)[1] == 'J' ? *flag + strlen("-J") : "");
    return kept;
}

struct words flags_for_code(struct arena *arena, struct words flags)
{
    return select_flags(arena, flags,
                        WORDS("-[DUI]*", "-isystem*", "-iquote*", "-idirafter*", "-W[!apl]*",
                              "-W[apl][!,]*", "-w", "-pedantic*", "-g", "-g[0-3]"),
                        false);
}

struct words flags_for_link(struct arena *arena, struct words flags)
{
    if (words_find_prefix(flags, "-flto"))
        return words_copy(arena, flags);
    return select_flags(arena, flags, WORDS("-ffp-contract=*", "-include"), false);
}

struct words flags_for_libraries(struct arena *arena, struct words flags)
{
    return select_flags(arena, flags,
                        WORDS("-[lL]*", "-Wl,*", "-Xlinker", "-pthread", "-static*", "-stdlib=*",
                              "-[fq]openmp*", "-mp", "-fsanitize=*", "--coverage", "-no-pie",
                              "-fprofile-arcs", "-fprofile-*generate*", "[!-]*.a", "[!-]*.so"),
                        true);
}

bool flags_link_prebuilt(struct words flags)
{
    ARRAY_EACH (flag, flags)
        if (matches(*flag, WORDS("-l*", "[!-]*.[ao]", "[!-]*.so", "[!-]*.so.*")) &&
            !matches(*flag, WORDS("-lm", "-lmvec", "-lc", "-ldl", "-lrt", "-lpthread", "-lstdc++")))
            return true;
    return false;
}
