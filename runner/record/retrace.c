#include "record/retrace.h"

#include "base/path.h"
#include "toolchain/flags.h"

static bool is_header_compile(const struct recorded_step *step)
{
    return step->flags.count && text_ends_with(step->flags.items[step->flags.count - 1], "-header");
}

/* The preprocessor's flags come from the first half of the work, and the others from the second. */
static struct words join_halves(struct arena *arena, struct words first, struct words second)
{
    struct words joined = {0}, spellings = {0};
    struct flag_list flags = flags_parse(arena, first);
    ARRAY_EACH (flag, flags)
        if (flag->class == FLAG_PREPROCESSOR) {
            words_extend(arena, &joined, flag->words);
            words_add(arena, &spellings, flag->spelling);
        }
    flags = flags_parse(arena, second);
    ARRAY_EACH (flag, flags)
        if (!words_contain(spellings, flag->spelling) &&
            !flag_matches("-x -fpreprocessed -nocpp", flag->words.items[0]))
            words_extend(arena, &joined, flag->words);
    return joined;
}

static void retrace_source(struct arena *arena, struct recorded_step *step,
                           const struct recorded_step *maker)
{
    if (!maker || !text_equal(maker->digest, step->source_digest))
        return;
    bool is_preprocessed =
        text_equal(maker->tool, step->tool) && maker->language == step->language &&
        (step->language == LANGUAGE_FORTRAN || flag_matches("*.i *.ii", step->source));
    if (!is_preprocessed && !text_ends_with(step->source, ".s"))
        return;
    struct recorded_step whole = *maker;
    whole.output = step->output;
    whole.digest = step->digest;
    if (is_preprocessed)
        whole.flags = join_halves(arena, maker->flags, step->flags);
    *step = whole;
}

/* Whether -include NAME finds this precompiled header, in one of the folders or by its own path. */
static bool is_found_as(struct arena *arena, const struct recorded_step *header, const char *name,
                        struct words folders)
{
    const char *stem = text_format(arena, "%s/%s", path_folder(arena, header->output),
                                   path_stem(arena, header->output));
    ARRAY_EACH (folder, folders)
        if (text_equal(path_join(arena, *folder, name), stem))
            return true;
    return false;
}

/* Returns whether the compile may have read it. Where only the precompiled file is named, its
 * source takes that place. */
static bool retrace_header(struct arena *arena, struct recorded_step *step,
                           const struct recorded_step *header)
{
    struct words folders = flags_values(arena, step->flags, "-I");
    words_extend(arena, &folders, WORDS(step->folder, path_folder(arena, step->source)));
    bool is_read = words_contain(folders, path_folder(arena, header->output));
    const char **words = step->flags.items;
    for (size_t i = 0; i + 1 < step->flags.count; i++) {
        size_t value = i + 1 + (text_equal(words[i + 1], "-Xclang") && i + 2 < step->flags.count);
        bool is_forced =
            text_equal(words[i], "-include") && is_found_as(arena, header, words[value], folders);
        bool is_named =
            text_equal(words[i], "-include-pch") && text_equal(words[value], header->output);
        if (is_named || (is_forced && words[value][0] != '/')) {
            words[i] = "-include";
            words[value] = header->source;
        }
        is_read |= is_forced || is_named;
    }
    return is_read;
}

static void retrace_headers(struct arena *arena, struct recorded_step *step,
                            struct recorded_steps headers)
{
    bool reads_one = false;
    ARRAY_EACH (header, headers)
        if ((*header)->language == step->language)
            reads_one |= retrace_header(arena, step, *header);
    if (!reads_one)
        return;
    /* gcc and clang look for a precompiled form of only the first header. */
    struct words flags = words_copy(arena, WORDS("-include", "/dev/null"));
    words_extend(arena, &flags, step->flags);
    step->flags = flags;
}

void retrace_compiles(struct arena *arena, struct recording *recording, size_t first)
{
    struct table made = {0};
    struct recorded_steps headers = {0};
    ARRAY_EACH (step, recording->steps) {
        if (step->kind != STEP_COMPILE)
            continue;
        if (is_header_compile(step)) {
            ARRAY_PUSH(arena, headers, step);
            continue;
        }
        if (step >= recording->steps.items + first) {
            retrace_headers(arena, step, headers);
            retrace_source(arena, step, table_get(&made, step->source));
        }
        table_put(arena, &made, step->output, step);
    }
}
