/* What the reader needs from the line filter, beyond the public interface. */
#ifndef FPCMP_FILTER_H
#define FPCMP_FILTER_H

#include "fpcmp.h"

#define FPCMP_UTF8_MARK "\xef\xbb\xbf"

/*
 * Returns how many lines were left out since the last call. They all came before the bytes of the
 * latest read, because a read that has yielded something stops at an ignored line.
 */
uint64_t fpcmp_filter_take_dropped(struct fpcmp_filter *filter);

/* Reads from the descriptor or the callback, and retries after a signal. */
ptrdiff_t fpcmp_input_read(const struct fpcmp_input *input, void *buffer, size_t size);

#endif
