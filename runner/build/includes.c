#include "build/includes.h"

#include "base/file.h"
#include "base/path.h"
#include "base/table.h"
#include "build/driver.h"
#include "toolchain/flags.h"

#include <string.h>

bool includes_take_folders(struct text *errors, struct words *folders)
{
    struct arena *arena = errors->arena;
    struct text rest = {.arena = arena};
    bool in_list = false, ended = false, has_map = false;
    const char *cursor = text_string(errors);
    for (const char *line; (line = text_next_line(arena, &cursor));) {
        const char *quote = strchr(line, '"');
        if (text_starts_with(line, "ignoring ") && quote && text_ends_with(quote + 1, "\"")) {
            words_add_new(arena, folders, text_copy_bytes(arena, quote + 1, strlen(quote) - 2));
        } else if (text_ends_with(line, " search starts here:")) {
            in_list = true;
        } else if (text_equal(line, "End of search list.")) {
            in_list = false;
            ended = true;
        } else if (in_list && line[0] == ' ') {
            words_add_new(arena, folders, line + 1);
            has_map |= text_ends_with(line, " (headermap)");
        } else if (!text_starts_with(line, "clang -cc1 version") &&
                   !text_starts_with(line, "  as it is a non-system directory")) {
            text_append(&rest, "%s\n", line);
        }
    }
    *errors = rest;
    return ended && !has_map;
}

/* What a file may ask for. Conditions are not evaluated, so it can only be too much. */
struct requests {
    struct words quoted, bracketed;
    bool has_macro_name; /* #include MACRO */
    bool has_unlisted;
};

static const char BLANKS[] = " \t\f\v";

static bool add_name(struct arena *arena, struct requests *requests, const char *at)
{
    at += strspn(at, BLANKS);
    const char *end = *at == '"' ? strchr(at + 1, '"') : *at == '<' ? strchr(at, '>') : NULL;
    if (end)
        words_add(arena, *at == '"' ? &requests->quoted : &requests->bracketed,
                  text_copy_bytes(arena, at + 1, (size_t)(end - at - 1)));
    return end;
}

/* Whether the text before `at` only asks if a name is defined, or defines it. */
static bool is_about_definition(const char *directive, const char *at)
{
    while (at > directive && strchr(" \t(", at[-1]))
        at--;
    struct words openers = WORDS("defined", "ifdef", "ifndef", "define", "undef");
    ARRAY_EACH (opener, openers) {
        size_t length = strlen(*opener);
        if ((size_t)(at - directive) >= length && text_starts_with(at - length, *opener))
            return true;
    }
    return false;
}

static void read_directive(struct arena *arena, struct requests *requests, const char *directive)
{
    static const char letters[] = "abcdefghijklmnopqrstuvwxyz_";
    if (text_starts_with(directive, "include") || text_starts_with(directive, "import"))
        requests->has_macro_name |=
            !add_name(arena, requests, directive + strspn(directive, letters));
    requests->has_unlisted |= text_starts_with(directive, "embed");

    for (const char *at = directive; (at = strstr(at, "__has_include")); at++) {
        if (is_about_definition(directive, at))
            continue;
        const char *open = at + strspn(at, letters);
        open += strspn(open, BLANKS);
        size_t quoted = requests->quoted.count;
        requests->has_unlisted |= *open != '(' || !add_name(arena, requests, open + 1);
        /* In a macro, a name in quotes is sought beside whichever file uses it. */
        requests->has_unlisted |=
            text_starts_with(directive, "define") && requests->quoted.count > quoted;
    }
}

/* The line at `*cursor`, with its continuations and without its comments. */
static const char *next_logical_line(struct arena *arena, const char **cursor)
{
    struct text joined = {.arena = arena}, line = {.arena = arena};
    bool continues = true;
    for (const char *part; continues && (part = text_next_line(arena, cursor));) {
        continues = text_ends_with(part, "\\");
        text_append_bytes(&joined, part, strlen(part) - continues);
    }
    bool in_string = false;
    for (const char *at = text_string(&joined); *at; at++) {
        in_string ^= *at == '"';
        if (in_string || at[0] != '/' || (at[1] != '*' && at[1] != '/')) {
            text_append_bytes(&line, at, 1);
            continue;
        }
        const char *end = at[1] == '*' ? strstr(at + 2, "*/") : NULL;
        if (!end)
            break;
        text_append_bytes(&line, " ", 1);
        at = end + 1;
    }
    return text_string(&line);
}

/* The assembler's own inputs, and the clock. */
static bool mentions_unlisted(const char *text)
{
    struct words signs = WORDS(".incbin", ".include \\\"", ".include \"", ".include\t",
                               "__has_embed", "__DATE__", "__TIME__", "__TIMESTAMP__");
    ARRAY_EACH (sign, signs)
        if (strstr(text, *sign))
            return true;
    return false;
}

bool includes_may_be_unlisted(const char *text)
{
    return mentions_unlisted(text) || strstr(text, "__has_include");
}

static struct requests read_requests(struct arena *arena, const char *path)
{
    struct arena scratch = {0};
    struct text text = {.arena = &scratch};
    struct error unreadable;
    struct requests requests = {0};
    requests.has_unlisted = !file_read(path, LARGEST_SOURCE, &text, &unreadable) ||
                            mentions_unlisted(text_string(&text));
    for (const char *cursor = text_string(&text); (cursor = strchr(cursor, '#'));) {
        cursor++;
        const char *directive = next_logical_line(&scratch, &cursor);
        read_directive(arena, &requests, directive + strspn(directive, BLANKS));
    }
    arena_free(&scratch);
    return requests;
}

static const struct requests *requests_of(struct step *step, const char *path)
{
    struct builder *builder = step->builder;
    struct memo *memo =
        cache_enter_memo(builder->cache, text_format(&step->scratch, "requests %s", path));
    if (!memo->value) {
        struct requests *requests = ARENA_NEW(builder->workspace->arena, struct requests);
        *requests = read_requests(builder->workspace->arena, path);
        memo->value = requests;
    }
    return cache_leave_memo(builder->cache, memo);
}

static void seek(struct step *step, struct words folders, struct words names, const char *ending)
{
    struct table seen = {0}; /* most headers ask for what others do */
    ARRAY_EACH (name, names) {
        if (table_get(&seen, *name))
            continue;
        table_put(&step->scratch, &seen, *name, *name);
        const char *file = text_format(&step->scratch, "%s%s", *name, ending);
        ARRAY_EACH (folder, folders)
            step_seek(step, *folder, file);
    }
}

/* Seeks the file's quoted names beside it, and adds all its names to those for the search list. */
static void seek_beside(struct step *step, const char *path, const char *ending,
                        struct words *names)
{
    const struct requests *requests = requests_of(step, path);
    seek(step, WORDS(path_folder(&step->scratch, path)), requests->quoted, ending);
    words_extend(&step->scratch, names, requests->quoted);
    words_extend(&step->scratch, names, requests->bracketed);
}

/* Every name under which one of the folders holds one of the files. */
static struct words names_within(struct arena *arena, struct words folders, struct words files)
{
    struct words names = {0};
    ARRAY_EACH (folder, folders) {
        struct words spellings = WORDS(*folder, path_absolute(arena, *folder));
        ARRAY_EACH (spelling, spellings) {
            size_t length = strlen(*spelling) - text_ends_with(*spelling, "/");
            ARRAY_EACH (file, files)
                if (strncmp(*file, *spelling, length) == 0 && (*file)[length] == '/')
                    words_add(arena, &names, *file + length + strspn(*file + length, "/"));
        }
    }
    return names;
}

/* gcc takes NAME.gch for a header that the source or the command names, and then lists neither. A
 * folder of that name holds several to choose from. */
static bool seek_precompiled(struct step *step, const struct unit *unit, struct words folders)
{
    struct words passed =
        driver_dry_run(step->builder, unit->compiler, DRIVER_COMPILES, unit->flags)->commands;
    size_t first = step->product.sought.count;
    struct words names = flags_values(&step->scratch, passed, "-include");
    seek_beside(step, unit->source, ".gch", &names);
    seek(step, folders, names, ".gch");
    for (size_t i = first; i < step->product.sought.count; i++)
        if (file_is_folder(step->product.sought.items[i]))
            return false;
    return !requests_of(step, unit->source)->has_macro_name;
}

bool includes_seek(struct step *step, const struct unit *unit, struct words folders)
{
    struct arena *scratch = &step->scratch;
    struct words inputs = step->product.inputs, macro_users = {0}, names = {0};
    if (includes_may_be_unlisted(words_join(scratch, unit->flags, " ")))
        return false;
    ARRAY_EACH (input, inputs) {
        const struct requests *requests = requests_of(step, *input);
        if (requests->has_unlisted)
            return false;
        if (requests->has_macro_name)
            words_add_new(scratch, &macro_users, path_folder(scratch, *input));
        seek_beside(step, *input, "", &names);
    }
    seek(step, folders, names, "");

    /* No file spells the name that a macro or the command gives, but what was found shows it. */
    words_extend(scratch, &macro_users, folders);
    seek(step, macro_users, names_within(scratch, macro_users, inputs), "");
    return seek_precompiled(step, unit, folders);
}
