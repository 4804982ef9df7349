#include "explain/overlap.h"

#include "explain/source.h"
#include "toolchain/flags.h"

#include <ctype.h>
#include <string.h>

enum {
    MOST_NAMES = 64,
    DEEPEST = 64
};

/* Each name has the lowest and the highest address that this call has reached through it, and a
 * third that is set if it only reads. Two that only read may overlap. */
static const char WATCHER[] =
    "static void *fpk_watch(const volatile char *(*spans)[3], int name, int reads,"
    " unsigned long size, const volatile void *address)"
    " { const volatile char *at = (const volatile char *)address; int i; for (i = 0; i < 64; i++)"
    " if (i != name && !(reads && spans[i][2]) && at < spans[i][1] && at + size > spans[i][0])"
    " __builtin_trap(); if (reads) spans[name][2] = at;"
    " if (!spans[name][0] || at < spans[name][0]) spans[name][0] = at;"
    " if (at + size > spans[name][1]) spans[name][1] = at + size; return (void *)address; }\n";

struct pointers {
    struct words names, readers; /* the second are those that point to `const` */
};

struct rewriting {
    struct arena *arena;
    const char *text, *own; /* see source_own_text() */
    const char *copied;     /* in `own`: how far `edited` has come */
    struct text edited;
};

static void insert(struct rewriting *rewriting, const char *at, const char *addition)
{
    text_append_bytes(&rewriting->edited, rewriting->text + (rewriting->copied - rewriting->own),
                      (size_t)(at - rewriting->copied));
    text_append(&rewriting->edited, "%s", addition);
    rewriting->copied = at;
}

static const char *skip_blanks(const char *at)
{
    return at + strspn(at, " \t\r\n");
}

static const char *name_at(struct arena *arena, const char *at)
{
    return text_copy_bytes(arena, at, strspn(at, SOURCE_NAME_LETTERS));
}

/* The pointer parameters in the list that closes at `end`. */
static struct pointers pointers_before(const struct rewriting *rewriting, const char *end)
{
    const char *at = end;
    for (int depth = 1; depth && at > rewriting->own;) {
        at--;
        depth += (*at == ')') - (*at == '(');
    }
    struct pointers pointers = {0};
    const char *last = NULL;
    for (bool is_pointer = false, reads = false; at <= end;) {
        const char *name = name_at(rewriting->arena, at);
        reads = is_pointer ? reads && *at != '*' : reads || text_equal(name, "const");
        is_pointer = is_pointer || strchr("*&[", *at);
        if (last && is_pointer && strchr(",)[", *at)) {
            words_add_new(rewriting->arena, &pointers.names, last);
            if (reads)
                words_add_new(rewriting->arena, &pointers.readers, last);
        }
        last = *name ? name : last;
        is_pointer = is_pointer && *at != ',';
        reads = reads && *at != ',';
        at += *name ? strlen(name) : 1;
    }
    return pointers;
}

static const char *watch_call(struct arena *arena, struct words *names, const char *name,
                              bool reads)
{
    words_add_new(arena, names, name);
    size_t index = 0;
    while (!text_equal(names->items[index], name))
        index++;
    return text_format(arena, "(*(__typeof__(&%s[0]))fpk_watch(fpk_spans, %zu, %d, sizeof %s[0], &",
                       name, index, reads, name);
}

/* From a body's brace to just past its end; NULL if a pointer escapes the watch. */
static const char *watch_body(struct rewriting *rewriting, const char *at, struct pointers pointers)
{
    insert(rewriting, ++at, "const volatile char *fpk_spans[64][3] = {{0}};");
    struct words names = {0};
    bool is_watched[DEEPEST];
    size_t brackets = 0;
    const char *before = "{";
    for (int depth = 1; depth; at = skip_blanks(at)) {
        if (!*at || brackets == DEEPEST || names.count == MOST_NAMES)
            return NULL;
        const char *name = name_at(rewriting->arena, at);
        const char *next = skip_blanks(at + strlen(name));
        bool is_use = !strchr(".&", *before) &&
                      (!isalpha((unsigned char)*before) || flag_matches("return else", before));
        if (*name && *next == '[' && is_use) {
            insert(
                rewriting, at,
                watch_call(rewriting->arena, &names, name, words_contain(pointers.readers, name)));
            is_watched[brackets++] = true;
            at = next + 1;
            before = "[";
            continue;
        }
        if (words_contain(pointers.names, name) || flag_matches("restrict __restrict*", name))
            return NULL;
        if (*at == '[')
            is_watched[brackets++] = false;
        if (*at == ']' && brackets && is_watched[--brackets])
            insert(rewriting, at + 1, "))");
        depth += (*at == '{') - (*at == '}');
        before = *name ? name : at;
        at += *name ? strlen(name) : 1;
    }
    return at;
}

/* The parenthesis that closes the list that `at` is in, or NULL. */
static const char *end_of_list(const char *at)
{
    for (int depth = 1; *at && !strchr(";{}", *at); at++) {
        depth += (*at == '(') - (*at == ')');
        if (!depth)
            return at;
    }
    return NULL;
}

/* Counts the functions in `watched`. Returns false if a restrict pointer cannot be watched. */
static bool watch_unit(const struct search *search, struct unit *unit, size_t *watched)
{
    struct arena *arena = search->arena;
    const char *at = source_own_text(search, unit);
    struct rewriting rewriting = {arena, source_text(search, unit), at, at, {.arena = arena}};
    insert(&rewriting, at, WATCHER);
    while (*at) {
        const char *name = name_at(arena, at);
        if (!flag_matches("restrict __restrict __restrict__", name)) {
            at += *name ? strlen(name) : 1;
            continue;
        }
        const char *end = end_of_list(at);
        at = end ? skip_blanks(end + 1) : NULL;
        if (at && *at == ';')
            continue;
        if (!at || *at != '{')
            return false;
        at = watch_body(&rewriting, at, pointers_before(&rewriting, end));
        if (!at)
            return false;
        ++*watched;
    }
    insert(&rewriting, at, "");
    *unit = source_replace(search, unit, text_string(&rewriting.edited));
    return true;
}

enum overlap overlap_find(const struct search *search)
{
    struct candidate candidate = candidate_copy(search->arena, candidate_of(search->baseline));
    size_t watched = 0;
    ARRAY_EACH (unit, candidate.recipe.units)
        if (unit->compiler->language <= LANGUAGE_CXX && !watch_unit(search, unit, &watched))
            return OVERLAP_UNKNOWN;
    if (!watched)
        return OVERLAP_UNKNOWN;
    search->cache->builds++;
    const struct observation *seen =
        &search_observe(search, search->test, &candidate, 1, 1)->observation;
    if (seen->ending == ENDING_CRASH)
        return OVERLAP_SEEN;
    return search_judge(search, seen).is_baseline ? OVERLAP_NONE : OVERLAP_UNKNOWN;
}
