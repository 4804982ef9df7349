#include "explain/source.h"

#include "base/file.h"
#include "base/path.h"
#include "explain/emit.h"
#include "toolchain/flags.h"
#include "toolchain/tool.h"

#include <ctype.h>
#include <regex.h>
#include <stdlib.h>
#include <string.h>

enum {
    LARGEST_SOURCE = 64 * 1024 * 1024,
    LONGEST_HEAD = 30 /* lines from a function's name to its brace */
};

static const char HINT[] =
    "^[ \t]*#[ \t]*pragma[ \t]+("
    "(omp|acc)[ \t].*reduction.*|"
    "clang[ \t]+loop.*(vectorize|interleave)(_|[ \t(]+(enable|assume)).*|"
    "(simd|vector)([ \t].*)?|"
    "(STDC[ \t]+(FP_CONTRACT|CX_LIMITED_RANGE)|fp_contract)[ \t(]+on.*|"
    "clang[ \t]+fp.*\\([ \t]*(on|fast).*|"
    "float_control.*precise[ \t]*,[ \t]*off.*|"
    "GCC[ \t]+optimize.*(fast|math|contract|signed-zeros|cx-).*)$|"
    "^[ \t]*!\\$(omp|acc)[ \t].*reduction.*$|"
    "_*optimize_*[ \t]*\\([^()]*(fast|math|contract|signed-zeros|cx-)[^()]*\\)";

static const char CONTRACT_OFF[] = "^[ \t]*#[ \t]*pragma[ \t].*contract[ \t(]+off";

struct source_line {
    const char *text;
    size_t offset;
    struct place place; /* none for a system header's line, or a line marker */
};

struct source {
    const char *text;
    ARRAY(struct source_line) lines;
};

static bool is_fortran(const struct unit *unit)
{
    return unit->compiler->language == LANGUAGE_FORTRAN;
}

static const char *read_whole(const struct search *search, const char *path)
{
    const char *known = table_get(&search->cache->emitted, path);
    if (known)
        return known;
    struct text text = {.arena = search->arena};
    struct error unreadable;
    file_read(path, LARGEST_SOURCE, &text, &unreadable);
    table_put(search->arena, &search->cache->emitted, path, text_string(&text));
    return text_string(&text);
}

const char *source_text(const struct search *search, const struct unit *unit)
{
    bool is_plain = is_fortran(unit) || text_starts_with(path_extension(unit->source), ".i");
    const char *text =
        is_plain ? read_whole(search, unit->source) : emit_text(search, unit, WORDS("-E"));
    return text ? text : "";
}

/* The line markers of preprocessed text say where each line came from. Flag 3 in a marker means a
 * system header. */
static struct source load(const struct search *search, const struct unit *unit)
{
    struct arena *arena = search->arena;
    struct source source = {.text = source_text(search, unit)};
    struct place place = {unit->source, 1};
    for (const char *cursor = source.text, *start = cursor, *line;
         (line = text_next_line(arena, &cursor)); start = cursor) {
        const char *name = strchr(line, '"');
        bool is_marker = text_starts_with(line, "# ") && isdigit((unsigned char)line[2]) && name;
        *ARRAY_ADD(arena, source.lines) = (struct source_line){
            line, (size_t)(start - source.text), is_marker ? (struct place){0} : place};
        place.line++;
        if (!is_marker)
            continue;
        place = (struct place){listing_read_string(arena, &name), strtol(line + 2, NULL, 10)};
        place.file =
            strchr(name, '3') || *place.file != '/' ? NULL : path_absolute(arena, place.file);
    }
    return source;
}

const char *source_own_text(const struct search *search, const struct unit *unit)
{
    struct source source = load(search, unit);
    char *own = text_copy(search->arena, source.text);
    ARRAY_EACH (line, source.lines)
        if (!line->place.file)
            memset(own + line->offset, ' ', strlen(line->text));
    return own;
}

struct unit source_replace(const struct search *search, const struct unit *like, const char *text)
{
    if (!is_fortran(like))
        return emit_unit(search, like, like->compiler->language == LANGUAGE_C ? ".i" : ".ii", text);
    struct unit unit = emit_unit(search, like, path_extension(like->source), text);
    return unit_with(search->arena, unit, WORDS("-I", path_folder(search->arena, like->source)));
}

static bool is_listed(hint_list hints, struct hint hint)
{
    ARRAY_EACH (known, hints)
        if (known->line == hint.line && text_equal(known->file, hint.file) &&
            text_equal(known->text, hint.text))
            return true;
    return false;
}

/* A header's line is listed once, however many units include it. */
static hint_list find_all(const struct search *search, struct candidate candidate,
                          const char *pattern)
{
    hint_list found = {0};
    regex_t regex;
    if (regcomp(&regex, pattern, REG_EXTENDED | REG_ICASE) != 0)
        return found;
    ARRAY_EACH (unit, candidate.recipe.units) {
        struct source source = load(search, unit);
        ARRAY_EACH (line, source.lines) {
            regmatch_t match;
            if (!line->place.file || unit->shared_module ||
                flag_matches("*/harness/pragma/* */fpkernel.h", line->place.file) ||
                regexec(&regex, line->text, 1, &match, 0) != 0)
                continue;
            const char *text = text_copy_bytes(search->arena, line->text + match.rm_so,
                                               (size_t)(match.rm_eo - match.rm_so));
            struct hint hint = {line->place.file, text_trim(search->arena, text), line->place.line};
            if (!is_listed(found, hint))
                ARRAY_PUSH(search->arena, found, hint);
        }
    }
    regfree(&regex);
    return found;
}

const char *source_mention(const struct search *search, const char *pattern)
{
    hint_list found = find_all(search, candidate_of(search->baseline), pattern);
    return found.count ? found.items[0].text : NULL;
}

static bool is_at(const struct hint *hint, struct place place)
{
    return hint->line == place.line && text_equal(hint->file, place.file);
}

hint_list source_find_hints(const struct search *search, struct candidate candidate)
{
    return find_all(search, candidate, HINT);
}

struct hint source_find_contract_off(const struct search *search)
{
    /* Reading is far cheaper than preprocessing, and few sources have such a pragma. */
    struct candidate mentioning = {0};
    ARRAY_EACH (unit, search->baseline->recipe.units)
        if (strcasestr(read_whole(search, unit->source), "contract"))
            ARRAY_PUSH(search->arena, mentioning.recipe.units, *unit);
    hint_list found = find_all(search, mentioning, CONTRACT_OFF);
    return found.count ? found.items[0] : (struct hint){0};
}

struct candidate source_without_hints(const struct search *search, struct candidate candidate,
                                      hint_list hints)
{
    candidate = candidate_copy(search->arena, candidate);
    ARRAY_EACH (unit, candidate.recipe.units) {
        struct source source = load(search, unit);
        char *edited = text_copy(search->arena, source.text);
        ARRAY_EACH (line, source.lines)
            ARRAY_EACH (hint, hints) {
                const char *at = is_at(hint, line->place) ? strstr(line->text, hint->text) : NULL;
                if (at)
                    memset(edited + line->offset + (at - line->text), ' ', strlen(hint->text));
            }
        if (!text_equal(edited, source.text))
            *unit = source_replace(search, unit, edited);
    }
    return candidate;
}

static bool is_name_letter(char letter)
{
    return isalnum((unsigned char)letter) || letter == '_';
}

/* From just after a name: the brace that opens its body, or NULL where it is no definition. */
static const char *find_body(const char *at)
{
    at += strspn(at, " \t\n");
    if (*at != '(')
        return NULL;
    for (int depth = 0; *at && depth >= 0; at++) {
        if (depth == 0 && (*at == '{' || *at == ';'))
            return *at == '{' ? at : NULL;
        if (*at == '(' || *at == ')')
            depth += *at == '(' ? 1 : -1;
    }
    return NULL;
}

static const char *skip_blanks_and_directives(const char *at)
{
    while (*(at += strspn(at, " \t\r\n")) == '#')
        at += strcspn(at, "\n");
    return at;
}

/* From a `<` to just past its `>`, or to `limit`. */
static const char *skip_template_parameters(const char *at, const char *limit)
{
    for (int depth = 0; at < limit; at++) {
        if (*at == '<')
            depth++;
        else if (*at == '>' && --depth == 0)
            return at + 1;
    }
    return at;
}

/* Where an attribute can stand: at the start of the declaration, after any template head. */
static const char *find_head(const char *text, const char *name)
{
    const char *at = name;
    for (; at > text && !strchr(";{}", at[-1]); at--) {
        if (at[-1] == ':' && at - 1 > text && at[-2] != ':' && at[0] != ':')
            break;
        const char *line = at - 1;
        while (at[-1] == '\n' && line > text && line[-1] != '\n')
            line--;
        if (at[-1] == '\n' && *line == '#' && !isdigit((unsigned char)line[2]))
            break;
    }
    for (;;) {
        at = skip_blanks_and_directives(at);
        if (text_starts_with(at, "extern \"C\"")) {
            at += strlen("extern \"C\"");
        } else if (text_starts_with(at, "template") && !is_name_letter(at[strlen("template")])) {
            at = skip_template_parameters(at + strcspn(at, "<"), name);
        } else {
            return at < name ? at : name;
        }
    }
}

/* Debug lines give where a function's code starts, not its name: that is the last `name(...) {` at
 * or a little above it. */
static bool find_definition(const struct source *source, const struct definition *definition,
                            const char **head, const char **body)
{
    size_t length = strlen(definition->name);
    *body = NULL;
    ARRAY_EACH (line, source->lines) {
        long above = definition->start.line - line->place.line;
        if (above < 0 || above > LONGEST_HEAD || !line->place.file ||
            !text_equal(line->place.file, definition->start.file))
            continue;
        for (const char *at = line->text; length && (at = strstr(at, definition->name)); at++) {
            const char *name = source->text + line->offset + (at - line->text);
            const char *brace =
                at > line->text && is_name_letter(at[-1]) ? NULL : find_body(name + length);
            if (brace) {
                *head = find_head(source->text, name);
                *body = brace + 1;
            }
        }
    }
    return *body;
}

bool source_annotate(const struct search *search, struct unit *unit,
                     const struct definition *definitions, size_t count, const char *attribute,
                     const char *pragmas)
{
    struct source source = load(search, unit);
    const char **heads = ARENA_NEW_ARRAY(search->arena, const char *, count);
    const char **bodies = ARENA_NEW_ARRAY(search->arena, const char *, count);
    for (size_t i = 0; i < count; i++)
        if (!find_definition(&source, &definitions[i], &heads[i], &bodies[i]))
            return false;

    struct text edited = {.arena = search->arena};
    const char *copied = source.text;
    for (const char *at = source.text; *at; at++)
        for (size_t i = 0; i < count; i++) {
            if (at != heads[i] && at != bodies[i])
                continue;
            text_append_bytes(&edited, copied, (size_t)(at - copied));
            text_append(&edited, at == heads[i] ? " %s " : "\n%s\n",
                        at == heads[i] ? attribute : pragmas);
            copied = at;
            break;
        }
    text_append(&edited, "%s", copied);
    *unit = source_replace(search, unit, edited.bytes);
    return true;
}

const char *source_line(const struct search *search, struct place place)
{
    const char *cursor = place.file ? read_whole(search, place.file) : "";
    for (long line = 1; line < place.line && *cursor; line++)
        cursor = strchr(cursor, '\n') ? strchr(cursor, '\n') + 1 : "";
    return text_trim(search->arena, text_copy_bytes(search->arena, cursor, strcspn(cursor, "\n")));
}

static const char *demangle(const struct search *search, const char *symbol)
{
    struct testbed *testbed = search->testbed;
    const char *tool = build_find_tool(&testbed->builder, "c++filt");
    struct process_result result;
    if (!tool || !tool_run(testbed->workspace, search->arena, WORDS(tool, symbol),
                           testbed->workspace->scratch_folder, &result))
        return symbol;
    return text_trim(search->arena, text_string(&result.output));
}

static const char *fortran_program_name(const struct search *search, const struct unit *unit)
{
    const char *cursor = read_whole(search, unit->source);
    for (const char *line; (line = text_next_line(search->arena, &cursor));) {
        line += strspn(line, " \t");
        if (strncasecmp(line, "program ", strlen("program ")) != 0)
            continue;
        line += strlen("program") + strspn(line + strlen("program"), " ");
        return text_copy_bytes(search->arena, line, strcspn(line, " \t!;"));
    }
    return "main program";
}

const char *source_function_name(const struct search *search, const struct unit *unit,
                                 const char *symbol)
{
    /* A clone is called f.constprop.0 or f.part.0, and a nested procedure f.1. */
    char *name = text_copy_bytes(search->arena, symbol, strcspn(symbol, "."));
    if (!is_fortran(unit))
        return text_starts_with(name, "_Z") ? demangle(search, name) : name;

    if (text_equal(name, "MAIN__") || text_equal(name, "_QQmain"))
        return fortran_program_name(search, unit);
    if (strstr(name, "_MOD_"))
        return strstr(name, "_MOD_") + strlen("_MOD_");
    if (text_starts_with(name, "_Q") && strrchr(name, 'P'))
        return strrchr(name, 'P') + 1;
    if (text_ends_with(name, "_") && !strchr(symbol, '.'))
        name[strlen(name) - 1] = '\0';
    return name;
}

const struct listing *source_plain_listing(const struct search *search, size_t unit)
{
    struct arena *arena = search->arena;
    const struct unit *own = &search->baseline->recipe.units.items[unit];
    const char *key =
        text_format(arena, "plain listing %s %s", own->source, words_command(arena, own->flags));
    struct listing *listing = table_get(&search->cache->emitted, key);
    if (!listing) {
        listing = ARENA_NEW(arena, struct listing);
        *listing = listing_parse(arena, emit_text(search, own, WORDS("-S", "-g1")));
        table_put(arena, &search->cache->emitted, key, listing);
    }
    return listing;
}
