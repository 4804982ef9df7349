/*
 * Reads typed values from a document's nodes. Only the first error is kept, so a caller reads on
 * and looks at `failed` once. A function given a NULL node, which is an absent key, changes
 * nothing.
 */
#ifndef SUITE_FIELD_H
#define SUITE_FIELD_H

#include "base/table.h"
#include "suite/document.h"
#include "suite/suite.h"

/* One file being loaded. */
struct loader {
    struct arena *arena;   /* the suite's */
    struct arena *scratch; /* the nodes', freed after loading */
    struct suite *suite;
    const char *name;          /* for messages: as the user gave it */
    const char *path, *folder; /* absolute */
    struct table recordings;   /* those that were read, by path */
    bool built_in;
    bool failed;
    struct error *error;
};

/* Returns false. */
bool field_fail(struct loader *loader, int line, const char *format, ...) PRINTF_LIKE(3, 4);

/* "`KEY: TEXT` " and the complaint, with the text's non-ASCII characters named. */
bool field_reject(struct loader *loader, const struct node *node, const char *format, ...)
    PRINTF_LIKE(3, 4);

/* "unknown WHAT `WORD`", with the nearest of the known words, or else all of them. */
bool field_fail_unknown(struct loader *loader, int line, const char *what, const char *word,
                        struct words known);

struct origin field_origin(const struct loader *loader, const struct node *node);

/* The entries of a map. */
struct node_span field_entries(struct loader *loader, const struct node *node);

/* The same, where each key must be fit for a cell's name and a comma-separated option. */
struct node_span field_named_entries(struct loader *loader, const struct node *node);

/* Whether the node is a map, or is empty, and has no key but these. */
bool field_check_keys(struct loader *loader, const struct node *node, struct words keys);

/* node_items(), which must all be text. */
struct node_span field_items(struct loader *loader, const struct node *node);

/* The same, with a single value split at its commas, except those in {{regexes}}. */
struct node_span field_comma_items(struct loader *loader, const struct node *node);

/* Each returns whether it stored a value. Text is never empty. */
bool field_text(struct loader *loader, const struct node *node, const char **value);
bool field_boolean(struct loader *loader, const struct node *node, bool *value);
bool field_integer(struct loader *loader, const struct node *node, long least, long most,
                   long *value);
bool field_bytes(struct loader *loader, const struct node *node, uint64_t *value);

/* The index of the value among `names`, or else `otherwise`. */
int field_choice(struct loader *loader, const struct node *node, struct words names, int otherwise);

/* A list of such names, as the bits `1 << index`. */
void field_choices(struct loader *loader, const struct node *node, struct words names,
                   unsigned *bits);

/* A list of boolean expressions. */
void field_conditions(struct loader *loader, const struct node *node, struct words *list);

/* A list of words, or one string split as a shell would. Flags are also checked for slips. */
bool field_words(struct loader *loader, const struct node *node, struct words *words);
bool field_flags(struct loader *loader, const struct node *node, struct words *flags);

#endif
