/* The one way to report an error: a message that names the file, the line and the way out. */
#ifndef BASE_ERROR_H
#define BASE_ERROR_H

#include <stdbool.h>

#define PRINTF_LIKE(pattern, first) __attribute__((format(printf, pattern, first)))

struct error {
    char message[4096];
};

/* Both return false, so that a caller can `return error_set(...)`. The arguments may include the
 * error's own message. */
bool error_set(struct error *error, const char *format, ...) PRINTF_LIKE(2, 3);

/* Appends ": " and errno's text. */
bool error_set_errno(struct error *error, const char *format, ...) PRINTF_LIKE(2, 3);

#endif
