/*
 * A YAML file as a tree. It settles what libyaml leaves open: aliases and merge keys are applied,
 * and duplicate keys, tags, second documents, cycles, bombs and deep nesting are refused.
 */
#ifndef SUITE_DOCUMENT_H
#define SUITE_DOCUMENT_H

#include "base/text.h"

enum {
    DOCUMENT_SIZE_LIMIT = 16 * 1024 * 1024,
    DOCUMENT_DEPTH_LIMIT = 64,
    DOCUMENT_VALUE_LIMIT = 2000000 /* with aliases expanded; 32 bytes of text count as one more */
};

enum node_kind {
    NODE_TEXT,
    NODE_LIST,
    NODE_MAP
};

struct node {
    enum node_kind kind;
    const char *key; /* that it stands under; a list's items have the list's */
    int line, key_line;
    const char *text; /* "" for a list or a map */
    bool plain;       /* text without quotes */
    bool after_comma; /* in brackets, only a comma parts it from the plain text before */
    ARRAY(struct node) children;
};

struct node_span {
    const struct node *items;
    size_t count;
};

/* NULL on an error, which an empty file is too. */
const struct node *document_read(struct arena *arena, const char *path, struct error *error);

/* NULL where `map` lacks the key, or is NULL or no map. */
const struct node *node_find(const struct node *map, const char *key);

/* Nothing was written, or `~` or `null`. */
bool node_is_empty(const struct node *node);

/* The items of a list, or a single value as a list of one. None where `node` is NULL or empty. */
struct node_span node_items(const struct node *node);

#endif
