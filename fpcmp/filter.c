#ifndef _POSIX_C_SOURCE
#define _POSIX_C_SOURCE 200809L
#endif

#include "filter.h"

#include <errno.h>
#include <locale.h>
#include <regex.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct fpcmp_filter {
    struct fpcmp_input input;
    bool has_regex;
    regex_t regex;
    locale_t locale; /* "C", so that the regex sees bytes whatever the caller has set */

    size_t start, end; /* the unread part of `window` */
    size_t piece;      /* how much of that is known to belong to the current line */
    bool dropping;     /* the current line is ignored */
    bool continued;    /* the current line goes on after this piece */
    bool past_first_line, ended;
    uint64_t dropped;
    char window[FPCMP_IGNORE_WINDOW + 1];
};

ptrdiff_t fpcmp_input_read(const struct fpcmp_input *input, void *buffer, size_t size)
{
    ptrdiff_t count;
    do {
        errno = 0;
        count =
            input->read ? input->read(input->context, buffer, size) : read(input->fd, buffer, size);
    } while (count < 0 && errno == EINTR);
    if (count < 0 && errno == 0)
        errno = EIO;
    return count;
}

/* As `time|` and `x*` do: they need no text, and at most one end of the line. */
static bool matches_every_line(const regex_t *regex)
{
    return regexec(regex, "", 0, NULL, REG_NOTBOL) == 0 ||
           regexec(regex, "", 0, NULL, REG_NOTEOL) == 0;
}

static bool compile(struct fpcmp_filter *filter, const char *ignore, char *message)
{
    char reason[128] = "it matches every line, so nothing would be compared";
    locale_t previous = uselocale(filter->locale);
    int status = regcomp(&filter->regex, ignore, REG_EXTENDED | REG_NOSUB);
    filter->has_regex = status == 0;
    bool good = filter->has_regex && !matches_every_line(&filter->regex);
    if (status != 0)
        regerror(status, &filter->regex, reason, sizeof reason);
    uselocale(previous);
    if (!good)
        snprintf(message, FPCMP_MESSAGE_SIZE, "bad ignore regex '%.200s': %s", ignore, reason);
    return good;
}

struct fpcmp_filter *fpcmp_filter_open(const struct fpcmp_input *input, const char *ignore,
                                       char message[FPCMP_MESSAGE_SIZE])
{
    struct fpcmp_filter *filter = calloc(1, sizeof *filter);
    if (filter)
        filter->locale = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!filter || !filter->locale) {
        snprintf(message, FPCMP_MESSAGE_SIZE, "out of memory");
        free(filter);
        return NULL;
    }
    filter->input = *input;
    if (ignore && !compile(filter, ignore, message)) {
        fpcmp_filter_close(filter);
        return NULL;
    }
    return filter;
}

void fpcmp_filter_close(struct fpcmp_filter *filter)
{
    if (!filter)
        return;
    if (filter->has_regex)
        regfree(&filter->regex);
    freelocale(filter->locale);
    free(filter);
}

/* Returns regexec's status. */
static int match_part(const struct fpcmp_filter *filter, char *text, char *end, bool cut)
{
    char saved = *end;
    *end = '\0';
    locale_t previous = uselocale(filter->locale);
    int status = regexec(&filter->regex, text, 0, NULL, cut ? REG_NOTEOL : 0);
    uselocale(previous);
    *end = saved;
    return status;
}

/*
 * A NUL would hide the rest of the line from the regex, so such a line is kept. Every part between
 * carriage returns must match, or one match would drop the whole of a file that has only those.
 */
static int match_line(struct fpcmp_filter *filter)
{
    const size_t mark = sizeof FPCMP_UTF8_MARK - 1;
    char *text = filter->window + filter->start, *end = text + filter->piece;
    if (memchr(text, '\0', filter->piece))
        return REG_NOMATCH;
    if (!filter->past_first_line && filter->piece >= mark && !memcmp(text, FPCMP_UTF8_MARK, mark))
        text += mark;
    if (end > text && end[-1] == '\n')
        end--;
    while (text < end && *text == '\r')
        text++;
    do {
        char *part_end = memchr(text, '\r', (size_t)(end - text));
        int status =
            match_part(filter, text, part_end ? part_end : end, !part_end && filter->continued);
        if (status != 0 || !part_end)
            return status;
        for (text = part_end; text < end && *text == '\r';)
            text++;
    } while (text < end);
    return 0;
}

/* Returns the size of the next piece, or 0 if more must be read first. */
static size_t find_piece(const struct fpcmp_filter *filter)
{
    size_t size = filter->end - filter->start;
    const char *text = filter->window + filter->start, *newline = memchr(text, '\n', size);
    if (newline)
        return (size_t)(newline - text) + 1;
    return filter->continued || filter->ended || size == FPCMP_IGNORE_WINDOW ? size : 0;
}

static bool begin_piece(struct fpcmp_filter *filter, size_t size)
{
    bool starts_line = !filter->continued;
    filter->piece = size;
    filter->continued = filter->window[filter->start + size - 1] != '\n' && !filter->ended;
    if (!starts_line)
        return true;
    int status = match_line(filter);
    filter->past_first_line = true;
    filter->dropping = status == 0;
    if (status == 0 || status == REG_NOMATCH)
        return true;
    errno = ENOMEM;
    return false;
}

static bool refill(struct fpcmp_filter *filter)
{
    filter->end -= filter->start;
    memmove(filter->window, filter->window + filter->start, filter->end);
    filter->start = 0;
    ptrdiff_t count = fpcmp_input_read(&filter->input, filter->window + filter->end,
                                       FPCMP_IGNORE_WINDOW - filter->end);
    if (count < 0)
        return false;
    filter->end += (size_t)count;
    filter->ended = count == 0;
    return true;
}

ptrdiff_t fpcmp_filter_read(void *context, void *buffer, size_t size)
{
    struct fpcmp_filter *filter = context;
    if (!filter->has_regex)
        return fpcmp_input_read(&filter->input, buffer, size);

    size_t yielded = 0;
    while (yielded < size) {
        if (filter->piece == 0) {
            size_t piece = find_piece(filter);
            if (piece == 0 && (yielded > 0 || filter->ended))
                break;
            if (!(piece > 0 ? begin_piece(filter, piece) : refill(filter)))
                return -1;
            continue;
        }
        size_t taken = filter->piece;
        if (!filter->dropping) {
            taken = taken < size - yielded ? taken : size - yielded;
            memcpy((char *)buffer + yielded, filter->window + filter->start, taken);
            yielded += taken;
        } else if (yielded > 0) {
            break;
        } else if (!filter->continued) {
            filter->dropped++;
        }
        filter->start += taken;
        filter->piece -= taken;
    }
    return (ptrdiff_t)yielded;
}

uint64_t fpcmp_filter_take_dropped(struct fpcmp_filter *filter)
{
    uint64_t dropped = filter->dropped;
    filter->dropped = 0;
    return dropped;
}
