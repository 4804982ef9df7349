/* One way to build and run a test. All of a search's have the same units, in the same order. */
#ifndef EXPLAIN_CANDIDATE_H
#define EXPLAIN_CANDIDATE_H

#include "execute/experiment.h"

/* Where the link has the units that a stage has added after the test's own. */
enum added_place {
    ADDED_ANYWHERE,
    ADDED_FIRST,
    ADDED_AS_TWIN /* beside the unit `twin_of`, whose weak symbols it may replace */
};

struct candidate {
    struct recipe recipe;
    unsigned mode;
    bool is_whole; /* whatever the search's focus */
    enum added_place added;
    size_t twin_of;
};

struct candidate candidate_of(const struct trial *trial);

/* The whole of a trial that was built, with its very objects. NULL gives an empty one. */
struct candidate candidate_frozen(struct arena *arena, const struct trial *trial);

/* A copy whose units and assemblies can be changed. */
struct candidate candidate_copy(struct arena *arena, struct candidate candidate);

/* A copy with flags added to the units of each language; with `alike`, the same for all. */
struct candidate candidate_with(struct arena *arena, struct candidate candidate,
                                const struct words flags[LANGUAGE_COUNT]);
struct candidate candidate_with_alike(struct arena *arena, struct candidate candidate,
                                      struct words flags);

/* An object that flushes to zero, such as crtfastmath.o, is no option. */
bool is_flushing_option(const char *word);

/* A copy with no option in a link that may flush to zero. */
struct candidate candidate_without_flushing(struct arena *arena, struct candidate candidate);

struct unit unit_with(struct arena *arena, struct unit unit, struct words flags);
enum driver unit_driver(const struct unit *unit);

#endif
