/* What is known about one cell. NULL, an empty list and false each mean "not established". */
#ifndef EXPLAIN_EXPLANATION_H
#define EXPLAIN_EXPLANATION_H

#include "base/words.h"

enum finding {
    FINDING_NONE,
    FINDING_SAME,
    FINDING_PERMITTED,
    FINDING_SUSPECT,
    FINDING_TARGET,
    FINDINGS
};

struct remark {
    const char *topic, *text;
};

/* Each part was built and run. */
struct cure {
    struct words flags;   /* added to the variant's */
    struct words dropped; /* taken out of them */
    bool links_without_flushing;
    const char *source; /* a change to the source, in place of those above */
    bool gives_strict;  /* otherwise it only ends the failure */
    double slowdown;    /* of the flags: run time with them, over that without */
};

struct explanation {
    const char *name;
    enum finding verdict;
    bool not_deterministic;

    bool has_flags; /* `flags` can be known to be empty */
    struct words flags;
    struct words context;   /* the optimisation level and the CPU, which every build kept */
    bool gives_answer;      /* `flags` give the variant's own result, not just another */
    struct words all_flags; /* otherwise, those that do */

    const char *file, *function;
    struct words sources, functions; /* all that are needed together */
    bool fuses;
    ARRAY(long) lines; /* in `file` */
    const char *pass;

    const char *suspicion; /* "undefined-behaviour" or "compiler-bug" */
    const char *reproducer;
    struct cure cure;
    size_t builds;

    ARRAY(struct remark) remarks; /* all of the above, for a person */
};

void explanation_remark(struct arena *arena, struct explanation *explanation, const char *topic,
                        const char *format, ...) PRINTF_LIKE(4, 5);

/* For a terminal. */
const char *explanation_describe(struct arena *arena, const struct explanation *explanation,
                                 bool in_colour);

/* One entry of the JSON's "explanations". */
const char *explanation_json(struct arena *arena, const struct explanation *explanation);

#endif
