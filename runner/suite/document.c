#include "suite/document.h"

#include "base/file.h"
#include "base/table.h"
#include "suite/typing.h"

#include <ctype.h>
#include <stdint.h>
#include <string.h>
#include <yaml.h>

enum {
    BYTES_PER_VALUE = 32
};

struct anchor {
    struct node node;
    size_t values;
    bool complete;
};

struct parser {
    struct arena *arena;
    const char *path;
    struct error *error;
    struct text source;
    yaml_parser_t yaml;
    yaml_event_t event; /* the next one to be used */
    struct table anchors;
    size_t values;
    size_t after_plain; /* where text would start after the last plain text and a comma */
};

static bool read_node(struct parser *parser, const char *key, int depth, struct node *node);

static int current_line(const struct parser *parser)
{
    return (int)parser->event.start_mark.line + 1;
}

PRINTF_LIKE(3, 4) static bool fail(struct parser *parser, int line, const char *format, ...)
{
    struct text message = {.arena = parser->arena};
    va_list arguments;
    va_start(arguments, format);
    text_append_list(&message, format, arguments);
    va_end(arguments);
    return error_set(parser->error, "%s:%d: %s", parser->path, line,
                     text_printable(parser->arena, message.bytes));
}

static bool advance(struct parser *parser)
{
    yaml_event_delete(&parser->event);
    if (yaml_parser_parse(&parser->yaml, &parser->event))
        return true;
    int line;
    const char *message = typing_explain_yaml(parser->arena, &parser->yaml, parser->source, &line);
    return fail(parser, line, "%s", message);
}

static bool count_values(struct parser *parser, size_t values)
{
    parser->values += values;
    return parser->values <= DOCUMENT_VALUE_LIMIT ||
           fail(parser, current_line(parser),
                "with its aliases expanded, the file passes the limit of %d values; use fewer "
                "aliases, or split the suite",
                DOCUMENT_VALUE_LIMIT);
}

static bool read_alias(struct parser *parser, struct node *node)
{
    const char *name = (const char *)parser->event.data.alias.anchor;
    const struct anchor *anchor = table_get(&parser->anchors, name);
    if (!anchor)
        return fail(parser, node->line,
                    "the alias *%s has no anchor &%s above it; if it is a file pattern, put it in "
                    "quotes",
                    name, name);
    if (!anchor->complete)
        return fail(parser, node->line,
                    "the alias *%s is inside its own anchor, which makes a cycle; remove it", name);
    const char *key = node->key;
    *node = anchor->node;
    node->key = key;
    node->after_comma = false;
    return count_values(parser, anchor->values) && advance(parser);
}

static bool read_text(struct parser *parser, struct node *node)
{
    const yaml_event_t *event = &parser->event;
    size_t length = event->data.scalar.length;
    node->text = text_copy_bytes(parser->arena, event->data.scalar.value, length);
    node->plain = event->data.scalar.style == YAML_PLAIN_SCALAR_STYLE;
    node->after_comma = node->plain && length && event->start_mark.index == parser->after_plain;
    parser->after_plain = node->plain && length ? event->end_mark.index + 1 : SIZE_MAX;
    if (strlen(node->text) != length)
        return fail(parser, node->line,
                    "a NUL character follows `%s`; remove it, or use single quotes, in which \\0 "
                    "is plain text",
                    typing_excerpt(parser->arena, node->text));
    return count_values(parser, length / BYTES_PER_VALUE) && advance(parser);
}

static bool read_list(struct parser *parser, int depth, struct node *list)
{
    list->kind = NODE_LIST;
    if (!advance(parser))
        return false;
    while (parser->event.type != YAML_SEQUENCE_END_EVENT)
        if (!read_node(parser, list->key, depth + 1, ARRAY_ADD(parser->arena, list->children)))
            return false;
    return advance(parser);
}

/* A map's own keys win over merged ones, and an earlier merge over a later one. */
static bool merge(struct parser *parser, struct node *map, const struct node *from,
                  struct table *seen)
{
    if (from->kind != NODE_MAP)
        return fail(parser, from->line, "`<<` takes a map or a list of maps; write `<<: *anchor`");
    ARRAY_EACH (child, from->children)
        if (!table_get(seen, child->key)) {
            table_put(parser->arena, seen, child->key, child);
            ARRAY_PUSH(parser->arena, map->children, *child);
        }
    return true;
}

static bool merge_all(struct parser *parser, struct node *map, const struct node *from,
                      struct table *seen)
{
    if (from->kind != NODE_LIST)
        return merge(parser, map, from, seen);
    ARRAY_EACH (item, from->children)
        if (!merge(parser, map, item, seen))
            return false;
    return true;
}

/* In braces, `abs: 0,001` is `abs: 0` and a key `001`. */
static bool fail_at_comma(struct parser *parser, const struct node *before, const struct node *key)
{
    return fail(parser, key->line, "`%s: %s,%s` is cut at the comma; %s", before->key,
                typing_excerpt(parser->arena, before->text),
                typing_excerpt(parser->arena, key->text),
                isdigit((unsigned char)key->text[0]) && isdigit((unsigned char)before->text[0])
                    ? "write a number with a decimal point and no comma"
                    : "put the value in quotes");
}

static bool read_map(struct parser *parser, int depth, struct node *map)
{
    struct table seen = {0};
    struct node merged = {0}, before = {0};
    map->kind = NODE_MAP;
    if (!advance(parser))
        return false;
    while (parser->event.type != YAML_MAPPING_END_EVENT) {
        struct node key, value;
        if (!read_node(parser, map->key, depth + 1, &key))
            return false;
        if (key.kind != NODE_TEXT)
            return fail(parser, key.line,
                        "a key under `%s` is a list or a map; put a value that starts with { or [ "
                        "in quotes",
                        map->key);
        if (!read_node(parser, key.text, depth + 1, &value))
            return false;
        if (key.after_comma && before.key && value.plain && !*value.text)
            return fail_at_comma(parser, &before, &key);

        const int *first = table_get(&seen, key.text);
        if (first)
            return fail(parser, key.line,
                        "duplicate key `%s`, first given on line %d; remove one of them",
                        typing_excerpt(parser->arena, key.text), *first);
        int *line = ARENA_NEW(parser->arena, int);
        *line = value.key_line = key.line;
        table_put(parser->arena, &seen, key.text, line);
        if (value.kind != NODE_TEXT || !*value.text)
            value.line = key.line;
        if (key.plain && text_equal(key.text, "<<"))
            merged = value;
        else
            ARRAY_PUSH(parser->arena, map->children, value);
        before = value;
    }
    return (!merged.key || merge_all(parser, map, &merged, &seen)) && advance(parser);
}

static bool read_node(struct parser *parser, const char *key, int depth, struct node *node)
{
    const yaml_event_t *event = &parser->event;
    int line = current_line(parser);
    *node = (struct node){.key = key, .line = line, .key_line = line, .text = ""};
    if (event->type == YAML_ALIAS_EVENT)
        return read_alias(parser, node);
    if (depth > DOCUMENT_DEPTH_LIMIT)
        return fail(parser, line, "nesting is deeper than the limit of %d levels; flatten it",
                    DOCUMENT_DEPTH_LIMIT);

    /* The events of text, lists and maps all start with these two fields. */
    const char *name = (const char *)event->data.scalar.anchor;
    const char *tag = (const char *)event->data.scalar.tag;
    /* Dropping the tag of `xfail: ! gcc` would reverse its meaning. */
    if (tag && !text_starts_with(tag, "tag:yaml.org,2002:"))
        return fail(parser, line,
                    "YAML reads `%s` as a tag; put a value that starts with ! in quotes",
                    typing_excerpt(parser->arena, tag));
    struct anchor *anchor = name ? ARENA_NEW(parser->arena, struct anchor) : NULL;
    if (anchor)
        table_put(parser->arena, &parser->anchors, name, anchor);

    size_t values_before = parser->values;
    bool read = count_values(parser, 1) &&
                (event->type == YAML_SCALAR_EVENT           ? read_text(parser, node)
                 : event->type == YAML_SEQUENCE_START_EVENT ? read_list(parser, depth, node)
                                                            : read_map(parser, depth, node));
    if (anchor)
        *anchor = (struct anchor){*node, parser->values - values_before, true};
    return read;
}

/* A stray `---` makes an empty document, which does no harm. */
static bool read_stream(struct parser *parser, struct node *root)
{
    bool found = false;
    if (!advance(parser))
        return false;
    while (advance(parser)) {
        if (parser->event.type == YAML_STREAM_END_EVENT)
            return found || fail(parser, 1,
                                 "the file is empty; list some `tests`, or let `fprepro init "
                                 "FILE...` write a suite");
        int line = current_line(parser);
        struct node node;
        if (!advance(parser) || !read_node(parser, "the suite", 1, &node))
            return false;
        if (node_is_empty(&node))
            continue;
        if (found)
            return fail(parser, line,
                        "`---` starts a second document, and a suite is only one; remove the "
                        "marker, or move the rest to another file");
        *root = node;
        found = true;
    }
    return false;
}

const struct node *document_read(struct arena *arena, const char *path, struct error *error)
{
    struct parser parser = {.arena = arena,
                            .path = path,
                            .error = error,
                            .source = {.arena = arena},
                            .after_plain = SIZE_MAX};
    if (!file_read(path, DOCUMENT_SIZE_LIMIT, &parser.source, error))
        return NULL;
    if (!yaml_parser_initialize(&parser.yaml)) {
        error_set(error, "%s: out of memory", path);
        return NULL;
    }
    yaml_parser_set_input_string(&parser.yaml, (const unsigned char *)text_string(&parser.source),
                                 parser.source.length);
    struct node *root = ARENA_NEW(arena, struct node);
    bool read = read_stream(&parser, root);
    yaml_event_delete(&parser.event);
    yaml_parser_delete(&parser.yaml);
    return read ? root : NULL;
}

const struct node *node_find(const struct node *map, const char *key)
{
    if (map && map->kind == NODE_MAP)
        ARRAY_EACH (child, map->children)
            if (text_equal(child->key, key))
                return child;
    return NULL;
}

bool node_is_empty(const struct node *node)
{
    return node->plain &&
           (!*node->text || text_equal(node->text, "~") || text_equal(node->text, "null"));
}

struct node_span node_items(const struct node *node)
{
    if (!node || node_is_empty(node))
        return (struct node_span){0};
    return node->kind == NODE_LIST ? (struct node_span){node->children.items, node->children.count}
                                   : (struct node_span){node, 1};
}
