/*
 * Many nights of results in little memory. Files are read one at a time, and only a few bytes of
 * each cell are kept, but for the last two nights of each target.
 */
#ifndef REPORT_HISTORY_H
#define REPORT_HISTORY_H

#include "base/table.h"
#include "report/results.h"

/* A number on a logarithmic scale, good to about 2%. page/data.js turns it back. */
enum {
    LEVEL_NONE = 0,
    LEVEL_ZERO = 1,
    LEVEL_ONE = 2002,
    LEVELS_PER_DECADE = 50,
    LEVEL_INFINITE = 4095
};

/* One cell on one night. */
struct sample {
    uint32_t digest;                        /* its first bits, or 0 */
    uint16_t error, run_time, compile_time; /* levels */
    uint8_t code;                           /* an enum code */
    bool present;
};

struct night {
    const char *path, *started; /* `started` may be NULL */
    size_t position;            /* on the command line */
    struct target_facts facts;
    size_t codes[CODE_COUNT];
    ARRAY(struct sample) samples; /* by the track's cell index; later cells are beyond its end */
};

/* A file that some track still needs whole. */
struct kept_file {
    struct arena arena;
    struct results_file file;
    size_t position, users;
};

/* One suite on one target. */
struct track {
    const char *suite, *target;
    ARRAY(struct night) nights; /* oldest first */
    struct words variants;
    ARRAY(size_t) variant_of_cell;       /* by cell index */
    struct table index_of_cell;          /* by name, to a size_t */
    struct kept_file *latest, *previous; /* `previous` may be NULL */
};

struct history {
    struct arena arena;
    ARRAY(struct track *) tracks;
};

/* Nights are ordered by when they started, and then as given. Close it after a failure too. */
bool history_read(struct history *history, struct words paths, struct error *error);
void history_close(struct history *history);

bool track_holds(const struct track *track, const struct result *cell);

/* `cell` is of one of the track's nights. */
size_t track_cell_index(const struct track *track, const struct result *cell);

/* Not `present` where that night lacks the cell. */
struct sample night_sample(const struct night *night, size_t cell_index);

#endif
