/* Works out what each variant is under a station's compilers, and probes what it really does. */
#ifndef PIPELINE_SETUP_H
#define PIPELINE_SETUP_H

#include "pipeline/pipeline.h"

/* Gives each setup its flags, or the reason why it has none. Touches no device. */
void setups_choose_flags(struct station *station);

/* Probes the variants, and the tests that have flags of their own, in one call to the device. */
void setups_probe(struct station *station);

/* The setup of `strict`. */
const struct variant_setup *setups_strict(const struct station *station, enum language language);

/* Whether a contraction variant fuses nothing in this test, whose flags may choose another CPU. */
bool setups_is_ineffective(const struct station *station, struct arena *arena,
                           const struct test *test, const struct variant *variant,
                           enum language language);

#endif
