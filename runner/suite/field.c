#include "suite/field.h"

#include "base/file.h"
#include "base/path.h"
#include "suite/expression.h"
#include "suite/pattern.h"
#include "suite/typing.h"

#include <ctype.h>
#include <errno.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum {
    NAME_LIMIT = 1000 /* variants, families or targets in one file */
};

/* What a word processor makes of spaces, quotes and dashes, in the few places where no later step
 * would object: the text would pass for another name, argument, macro or file. */
#define SPACE "(\u00a0|\u2009|\u200b|\u202f|\u3000|\ufeff)"
#define QUOTE "(\u2018|\u2019|\u201c|\u201d|\u201e)"
#define DASH "(\u2010|\u2011|\u2012|\u2013|\u2014|\u2212)"
static const char pasted_text[] = "^" SPACE "|" SPACE "$|^" QUOTE ".*" QUOTE "$";
static const char pasted_flag[] = "^(" SPACE "|" QUOTE "|" DASH ")|" SPACE "-";

/* The first test spares nearly every value the cost of a regex. */
static bool is_pasted(struct loader *loader, const char *regex, const char *text)
{
    return *typing_name_non_ascii(loader->scratch, text) && pattern_matches(regex, text);
}

bool field_fail(struct loader *loader, int line, const char *format, ...)
{
    if (loader->failed)
        return false;
    struct text message = {.arena = loader->scratch};
    va_list arguments;
    va_start(arguments, format);
    text_append_list(&message, format, arguments);
    va_end(arguments);
    loader->failed = true;
    return error_set(loader->error, "%s:%d: %s", loader->name, line,
                     text_printable(loader->scratch, message.bytes));
}

static const char *show(struct loader *loader, const struct node *node)
{
    const char *value = node->kind == NODE_LIST  ? "[...]"
                        : node->kind == NODE_MAP ? "{...}"
                                                 : typing_excerpt(loader->scratch, node->text);
    return text_format(loader->scratch, "`%s:%s%s`", typing_excerpt(loader->scratch, node->key),
                       *value ? " " : "", value);
}

bool field_reject(struct loader *loader, const struct node *node, const char *format, ...)
{
    if (loader->failed)
        return false;
    struct text complaint = {.arena = loader->scratch};
    va_list arguments;
    va_start(arguments, format);
    text_append_list(&complaint, format, arguments);
    va_end(arguments);
    return field_fail(loader, node->line, "%s %s%s", show(loader, node), complaint.bytes,
                      typing_name_non_ascii(loader->scratch, node->text));
}

bool field_fail_unknown(struct loader *loader, int line, const char *what, const char *word,
                        struct words known)
{
    if (loader->failed)
        return false;
    struct arena *scratch = loader->scratch;
    const char *advice, *nearest = words_nearest(known, word);
    if (strchr(word, ':'))
        advice = "put a space after the colon";
    else if (nearest)
        advice = text_format(scratch, "did you mean `%s`?", nearest);
    else
        advice = text_format(scratch, "use one of %s", words_join(scratch, known, ", "));
    return field_fail(loader, line, "unknown %s `%s`; %s%s", what, typing_excerpt(scratch, word),
                      advice, typing_name_non_ascii(scratch, word));
}

struct origin field_origin(const struct loader *loader, const struct node *node)
{
    return (struct origin){loader->path, node->key_line, loader->built_in};
}

struct node_span field_entries(struct loader *loader, const struct node *node)
{
    if (!node || loader->failed || node_is_empty(node))
        return (struct node_span){0};
    if (node->kind == NODE_MAP)
        return (struct node_span){node->children.items, node->children.count};
    field_reject(loader, node, "must be a map; write `key: value` pairs, %s",
                 node->kind == NODE_LIST ? "with no dashes" : "with a space after each colon");
    return (struct node_span){0};
}

struct node_span field_named_entries(struct loader *loader, const struct node *node)
{
    struct node_span entries = field_entries(loader, node);
    if (entries.count > NAME_LIMIT)
        field_fail(loader, entries.items[NAME_LIMIT].key_line,
                   "more than the limit of %d %s; split the suite", NAME_LIMIT, node->key);
    ARRAY_EACH (entry, entries) {
        const char *name = entry->key;
        if (strpbrk(name, "/,") || !name[strspn(name, ".")] || is_pasted(loader, pasted_text, name))
            field_fail(loader, entry->key_line,
                       "`%s` cannot be a name under `%s`; choose a word with no slash or comma%s",
                       typing_excerpt(loader->scratch, name), node->key,
                       typing_name_non_ascii(loader->scratch, name));
    }
    return loader->failed ? (struct node_span){0} : entries;
}

bool field_check_keys(struct loader *loader, const struct node *node, struct words keys)
{
    if (node && node->kind == NODE_TEXT && !node_is_empty(node))
        return field_reject(loader, node, "must be a map; write {KEY: VALUE} with the keys %s",
                            words_join(loader->scratch, keys, ", "));
    struct node_span entries = field_entries(loader, node);
    ARRAY_EACH (entry, entries)
        if (!words_contain(keys, entry->key))
            return field_fail_unknown(loader, entry->key_line, "key", entry->key, keys);
    return node && !loader->failed;
}

static bool check_text(struct loader *loader, const struct node *node)
{
    if (!node || loader->failed)
        return false;
    if (node->kind == NODE_LIST)
        return field_reject(loader, node,
                            "must be one value, not a list; put text that starts with [ in quotes");
    if (node->kind == NODE_MAP)
        return field_reject(loader, node,
                            "must be text, not a map; put text that starts with { or holds `: ` in "
                            "quotes");
    return !node->plain || !is_pasted(loader, pasted_text, node->text) ||
           field_reject(loader, node, "has curly quotes or an odd space at an end; retype it");
}

struct node_span field_items(struct loader *loader, const struct node *node)
{
    struct node_span items = node_items(node);
    ARRAY_EACH (item, items)
        if (!check_text(loader, item))
            return (struct node_span){0};
    return items;
}

struct node_span field_comma_items(struct loader *loader, const struct node *node)
{
    struct node_span whole = field_items(loader, node);
    if (!whole.count || node->kind != NODE_TEXT)
        return whole;

    ARRAY(struct node) parts = {0};
    bool in_regex = false;
    for (const char *start = node->text, *at = start;; at++) {
        if (*at && at[1] == *at && (*at == '{' || *at == '}'))
            in_regex = *at == '{';
        if (*at && (*at != ',' || in_regex))
            continue;
        struct node *part = ARRAY_ADD(loader->scratch, parts);
        *part = *node;
        part->text = text_trim(loader->scratch,
                               text_copy_bytes(loader->scratch, start, (size_t)(at - start)));
        if (!*at)
            return (struct node_span){parts.items, parts.count};
        start = at + 1;
    }
}

bool field_text(struct loader *loader, const struct node *node, const char **value)
{
    if (!check_text(loader, node))
        return false;
    if (!*node->text) {
        field_reject(loader, node, "has no value; give one, or remove it");
        return false;
    }
    *value = text_copy(loader->arena, node->text);
    return true;
}

bool field_boolean(struct loader *loader, const struct node *node, bool *value)
{
    static const char *const spellings[] = {"false", "true", "no", "yes", "off", "on"};
    if (!check_text(loader, node))
        return false;
    for (size_t i = 0; i < COUNT_OF(spellings); i++)
        if (strcasecmp(node->text, spellings[i]) == 0) {
            *value = i % 2 == 1;
            return true;
        }
    return field_reject(loader, node, "must be true or false");
}

bool field_integer(struct loader *loader, const struct node *node, long least, long most,
                   long *value)
{
    if (!check_text(loader, node))
        return false;
    char *end;
    errno = 0;
    long number = strtol(node->text, &end, 10);
    if (errno || end == node->text || end[strspn(end, " ")] || number < least || number > most)
        return field_reject(loader, node, "must be a whole number from %ld to %ld", least, most);
    *value = number;
    return true;
}

bool field_bytes(struct loader *loader, const struct node *node, uint64_t *value)
{
    static const struct {
        const char *name;
        int shift;
    } units[] = {{"", 0},    {"K", 10},   {"KB", 10}, {"KiB", 10}, {"M", 20},
                 {"MB", 20}, {"MiB", 20}, {"G", 30},  {"GB", 30},  {"GiB", 30}};
    if (!check_text(loader, node))
        return false;
    char *end;
    errno = 0;
    uint64_t number = strtoull(node->text, &end, strncasecmp(node->text, "0x", 2) == 0 ? 16 : 10);
    bool valid = !errno && isdigit((unsigned char)node->text[0]);
    for (size_t i = 0; valid && i < COUNT_OF(units); i++)
        if (strcasecmp(end + strspn(end, " "), units[i].name) == 0 &&
            number <= UINT64_MAX >> units[i].shift) {
            *value = number << units[i].shift;
            return true;
        }
    return field_reject(loader, node, "must be a number of bytes, such as 4096, 16K, 1M or 0x4000");
}

int field_choice(struct loader *loader, const struct node *node, struct words names, int otherwise)
{
    if (!check_text(loader, node))
        return otherwise;
    for (size_t i = 0; i < names.count; i++)
        if (strcasecmp(node->text, names.items[i]) == 0)
            return (int)i;
    field_reject(loader, node, "must be one of %s", words_join(loader->scratch, names, ", "));
    return otherwise;
}

void field_choices(struct loader *loader, const struct node *node, struct words names,
                   unsigned *bits)
{
    struct node_span items = field_comma_items(loader, node);
    if (node)
        *bits = 0;
    ARRAY_EACH (item, items)
        *bits |= 1u << field_choice(loader, item, names, 0);
}

void field_conditions(struct loader *loader, const struct node *node, struct words *list)
{
    struct node_span items = field_comma_items(loader, node);
    if (node)
        *list = (struct words){0};
    ARRAY_EACH (item, items) {
        struct error error;
        bool value;
        if (!loader->failed && !expression_evaluate(item->text, (struct words){0}, &value, &error))
            field_reject(loader, item, "is no boolean expression: %s", error.message);
        words_add(loader->arena, list, text_trim(loader->arena, item->text));
    }
}

static void split(struct loader *loader, const struct node *node, struct words *words)
{
    struct error error;
    if (!words_split(loader->arena, words, node->text, &error))
        field_reject(loader, node,
                     "has a quote that is never closed; close it, or write a list with one word in "
                     "each item");
}

bool field_words(struct loader *loader, const struct node *node, struct words *words)
{
    if (!node)
        return false;
    *words = (struct words){0};
    struct node_span items = field_items(loader, node);
    ARRAY_EACH (item, items)
        if (node->kind == NODE_TEXT)
            split(loader, item, words);
        else
            words_add(loader->arena, words, text_copy(loader->arena, item->text));
    return !loader->failed;
}

/* Whether an option has no value glued to it, by its shape alone. By custom, a capital letter or l
 * has its value straight after it (-DNAME, -lm), but for the likes of -MF and -Xlinker. */
static bool is_bare_option(const char *word)
{
    return pattern_matches("^-([A-Za-z]|[-a-km-zMX][-_A-Za-z]+)$", word);
}

/* The shape of "-isystemmy files" misleads, but "my files" is there to be found. */
static bool ends_in_path(struct loader *loader, const char *item)
{
    for (size_t start = 2; start < strcspn(item, " \t"); start++)
        if (file_exists(path_join(loader->scratch, loader->folder, item + start)))
            return true;
    return false;
}

/* "-O2 -ffast-math" and "-include x.h" are; "-DNAME=a b" and "-I/my files" are one flag each. */
static bool is_several_flags(struct loader *loader, const char *item)
{
    struct words words = {0};
    struct error error;
    if (item[0] != '-' || !words_split(loader->scratch, &words, item, &error) || words.count < 2)
        return false;
    for (size_t i = 1; i < words.count; i++) {
        const char *word = words.items[i];
        bool is_flag = word[0] == '-' && word[1] && !isdigit((unsigned char)word[1]);
        if (!is_flag && (!is_bare_option(words.items[i - 1]) || ends_in_path(loader, item)))
            return false;
    }
    return true;
}

/* In brackets, -Wl,-z,now is three items, and -fsanitize=address,undefined is two. */
static void check_commas(struct loader *loader, const struct node *item, const struct node *end)
{
    bool passes_on = fnmatch("-W[a-z]", item->text, 0) == 0;
    const struct node *next = item + 1;
    if (!passes_on && !(next < end && next->after_comma && next->text[0] != '-' &&
                        item->text[0] == '-' && strchr(item->text, '=')))
        return;
    struct text flag = {.arena = loader->scratch};
    text_append(&flag, "%s", item->text);
    for (; next < end && next->after_comma; next++)
        text_append(&flag, ",%s", next->text);
    field_fail(
        loader, item->line, "in brackets, `%s` is cut at its commas; put it in quotes: [\"%s\"]",
        typing_excerpt(loader->scratch, flag.bytes), typing_excerpt(loader->scratch, flag.bytes));
}

bool field_flags(struct loader *loader, const struct node *node, struct words *flags)
{
    if (!node)
        return false;
    *flags = (struct words){0};
    struct node_span items = field_items(loader, node);
    for (size_t i = 0; i < items.count && !loader->failed; i++) {
        const struct node *item = &items.items[i];
        size_t first = flags->count;
        if (node->kind == NODE_LIST)
            check_commas(loader, item, items.items + items.count);
        if (node->kind == NODE_TEXT || is_several_flags(loader, item->text))
            split(loader, item, flags);
        else if (*item->text)
            words_add(loader->arena, flags, text_copy(loader->arena, item->text));
        for (; first < flags->count; first++)
            if (is_pasted(loader, pasted_flag, flags->items[first]))
                field_reject(loader, item, "has an odd dash, quote or space; retype it");
    }
    return !loader->failed;
}
