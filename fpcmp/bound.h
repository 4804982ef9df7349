/* A bound, read exactly from its text. */
#ifndef FPCMP_BOUND_H
#define FPCMP_BOUND_H

#include "decimal.h"

struct fpcmp_bound {
    bool set;
    struct fpcmp_estimate estimate;
    struct fpcmp_decimal exact;
};

/* Returns NULL, or a phrase as fpcmp_check_bound does. */
const char *fpcmp_bound_parse(struct fpcmp_bound *bound, const char *text);

#endif
