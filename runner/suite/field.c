#include "suite/field.h"

#include "suite/typing.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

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
    const char *lookalike = typing_find_lookalike(node->text, SIZE_MAX);
    if (lookalike)
        text_append(&complaint, " (%s)", lookalike);
    return field_fail(loader, node->line, "%s %s", show(loader, node), complaint.bytes);
}

bool field_fail_unknown(struct loader *loader, int line, const char *what, const char *word,
                        struct words known)
{
    if (loader->failed)
        return false;
    const char *advice = typing_find_lookalike(word, SIZE_MAX);
    const char *nearest = words_nearest(known, word);
    if (!advice && strchr(word, ':'))
        advice = "put a space after the colon";
    if (!advice && nearest)
        advice = text_format(loader->scratch, "did you mean `%s`?", nearest);
    if (!advice)
        advice =
            text_format(loader->scratch, "use one of %s", words_join(loader->scratch, known, ", "));
    return field_fail(loader, line, "unknown %s `%s`; %s", what,
                      typing_excerpt(loader->scratch, word), advice);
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
    const char *lookalike = node->plain ? typing_check_plain(node->text) : NULL;
    return !lookalike || field_fail(loader, node->line, "%s: %s", show(loader, node), lookalike);
}

struct node_span field_items(struct loader *loader, const struct node *node)
{
    if (!node || node_is_empty(node))
        return (struct node_span){0};
    struct node_span items = {node, 1};
    if (node->kind == NODE_LIST)
        items = (struct node_span){node->children.items, node->children.count};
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
            *value = i % 2;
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

/* "-O2 -ffast-math" and "-include x.h" are; "-DNAME=a b" and "-I/my files" are one flag each. */
static bool is_several_flags(struct arena *scratch, const char *item)
{
    struct words separate_values =
        WORDS("-I", "-L", "-D", "-U", "-l", "-T", "-x", "-include", "-isystem", "-mllvm", "-Xclang",
              "-Xlinker", "-Xcompiler", "-Xptxas", "-target", "--param", "--sysroot");
    struct words words = {0};
    struct error error;
    if (item[0] != '-' || !words_split(scratch, &words, item, &error) || words.count < 2)
        return false;
    for (size_t i = 1; i < words.count; i++) {
        bool is_flag = words.items[i][0] == '-' && !isdigit((unsigned char)words.items[i][1]) &&
                       words.items[i][1];
        if (!is_flag && !words_contain(separate_values, words.items[i - 1]))
            return false;
    }
    return true;
}

/* In brackets, -Wl,-z,now is three items, and -fsanitize=address,undefined is two. */
static void check_commas(struct loader *loader, const struct node *item, const struct node *end)
{
    bool passes_on = words_contain(WORDS("-Wl", "-Wa", "-Wp"), item->text);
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
        if (node->kind == NODE_TEXT || is_several_flags(loader->scratch, item->text))
            split(loader, item, flags);
        else if (*item->text)
            words_add(loader->arena, flags, text_copy(loader->arena, item->text));
        for (; first < flags->count; first++) {
            const char *lookalike = typing_check_flag(flags->items[first]);
            if (lookalike)
                return field_fail(loader, item->line, "%s: %s", show(loader, item), lookalike);
        }
    }
    return !loader->failed;
}
