#include "toolchain/flag_files.h"

#include "base/file.h"

#include <fnmatch.h>
#include <string.h>

struct words flag_files_expand_within(struct arena *arena, struct words flags,
                                      struct response_limits limits)
{
    for (int depth = 0; depth < limits.deepest && words_find_prefix(flags, limits.prefix);
         depth++) {
        struct words expanded = {0};
        ARRAY_EACH (flag, flags) {
            struct text text = {.arena = arena};
            struct words held = {0};
            struct error error;
            bool is_read = text_starts_with(*flag, limits.prefix) &&
                           file_read(*flag + 1, limits.largest, &text, &error) &&
                           words_split(arena, &held, text_string(&text), &error);
            words_extend(arena, &expanded, is_read ? held : WORDS(*flag));
        }
        flags = expanded;
    }
    return flags;
}

struct words flag_files_expand(struct arena *arena, struct words flags)
{
    return flag_files_expand_within(
        arena, flags, (struct response_limits){.prefix = "@/", .deepest = 4, .largest = 1 << 20});
}

/* How many words a request for a rule takes, if `word` starts one. The preprocessor's own -MD is
 * followed by the file. */
static size_t request_length(const char *word, bool is_preprocessor_s)
{
    if (!text_starts_with(word, "-M") && !text_starts_with(word, "--write-"))
        return 0;
    if (fnmatch("-M[FTQJ]", word, 0) == 0 ||
        (is_preprocessor_s && words_contain(WORDS("-MD", "-MMD"), word)))
        return 2;
    return words_contain(WORDS("-MD", "-MMD", "-MP", "-MG"), word) ||
           fnmatch("-M[FTQJ]*", word, 0) == 0 || fnmatch("--write-*dependencies", word, 0) == 0;
}

/* Of a word that starts with -Wp, what is left; NULL for nothing. */
static const char *drop_from_list(struct arena *arena, const char *flag)
{
    struct words kept = {0};
    char *rest = text_copy(arena, flag);
    size_t skipped = 0;
    for (const char *word; (word = strsep(&rest, ","));) {
        skipped = skipped ? skipped : request_length(word, true);
        if (skipped)
            skipped--;
        else
            words_add(arena, &kept, word);
    }
    return kept.count > 1 ? words_join(arena, kept, ",") : NULL;
}

struct words flag_files_drop_depfile(struct arena *arena, struct words flags)
{
    struct words all = flag_files_expand(arena, flags), kept = {0};
    for (size_t i = 0, length; i < all.count; i += length ? length : 1) {
        const char *word = all.items[i];
        length = text_equal(word, "-Xpreprocessor") && i + 1 < all.count
                     ? 2 * request_length(all.items[i + 1], true)
                     : request_length(word, false);
        word = text_starts_with(word, "-Wp,") ? drop_from_list(arena, word) : word;
        if (word && !length)
            words_add(arena, &kept, word);
    }
    return words_equal(kept, all) ? flags : kept;
}

/* clang's driver takes either ending, and fails where gcc would read the header itself. */
static bool is_precompiled(struct arena *arena, const char *option, const char *header)
{
    if (!text_equal(option, "-include"))
        return text_equal(option, "-include-pch");
    return file_exists(text_format(arena, "%s.pch", header)) ||
           file_exists(text_format(arena, "%s.gch", header));
}

struct words flag_files_drop_precompiled(struct arena *arena, struct words words)
{
    struct words kept = {0};
    for (size_t i = 0; i < words.count; i++) {
        if (i + 1 < words.count && is_precompiled(arena, words.items[i], words.items[i + 1]))
            i++;
        else
            words_add(arena, &kept, words.items[i]);
    }
    return kept;
}
