/*
 * `watch` serves a program whose outputs hide its values, in a checksum or a dump of bytes. Each of
 * its builds is made again, with a statement that writes the values to a file as a function gets
 * them. That file is then measured in place of the outputs.
 */
#ifndef ACCURACY_WATCH_H
#define ACCURACY_WATCH_H

#include "accuracy/preprocessed.h"
#include "testbed/testbed.h"

/* What a source needs when it is preprocessed. */
struct words watch_flags(struct arena *arena);

/* The text with that statement, or NULL where the function is not defined in it. */
const char *watch_insert(struct arena *arena, struct preprocessed source,
                         const struct watch *watch);

/* Gives a recipe units of its own that have it. Returns whether any defines the function. */
bool watch_recipe(struct builder *builder, struct arena *arena, const struct watch *watch,
                  struct recipe *recipe);

/* Leaves, of what a watched build has captured, just the watched values. */
void watch_keep_values(struct captured *captured);

/*
 * `plain` has run, and `watched` gets a trial for each of its own, whose outputs are the watched
 * values. A trial that has none, or whose other outputs changed, has not finished, and its `detail`
 * says why. Its test is a copy that lasts as long as the workspace.
 */
void watch_run(struct testbed *testbed, const struct experiment *plain, struct experiment *watched);

#endif
