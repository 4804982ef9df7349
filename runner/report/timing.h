/* Tells a shift in time from noise. */
#ifndef REPORT_TIMING_H
#define REPORT_TIMING_H

#include "verdict/result.h"

enum timing_kind {
    TIMING_RUN,
    TIMING_COMPILE,
    TIMING_KIND_COUNT
};

/* 0 where it is unknown, or the cell did not run to its end. */
double timing_seconds(const struct result *cell, enum timing_kind kind);

/* Whether one cell's time moved by more than noise. */
bool timing_shifted(const struct result *old, const struct result *new, enum timing_kind kind);

/* Many cells together show a shift that is too small to see in one. Start from zero. */
struct timing_total {
    size_t cells, slower, faster;
    double old_logs, new_logs;
};

void timing_add(struct timing_total *total, const struct result *old, const struct result *new,
                enum timing_kind kind);

/* Geometric means, of each cell's fastest sample. All are 1 for no cells. */
double timing_old_mean(const struct timing_total *total);
double timing_new_mean(const struct timing_total *total);
double timing_ratio(const struct timing_total *total);
bool timing_total_shifted(const struct timing_total *total);

/* "3.1x slower" or "1.25x faster". */
const char *timing_ratio_text(struct arena *arena, double ratio);

#endif
