/* Names the causes of mistakes that are hard to see: look-alike characters and YAML's own rules. */
#ifndef SUITE_TYPING_H
#define SUITE_TYPING_H

#include "base/text.h"

struct yaml_parser_s;

/* Describes the first character in `length` bytes that only looks like a space, a quote or a minus
 * sign, and the way out. NULL where there is none. */
const char *typing_find_lookalike(const char *text, size_t length);

/* The same for a flag, whose paths and macro values may hold any character. */
const char *typing_check_flag(const char *flag);

/* The same for unquoted text: curly quotes around it, or an invisible character at either end. */
const char *typing_check_plain(const char *text);

/* Short enough for a message. */
const char *typing_excerpt(struct arena *arena, const char *text);

/* Why libyaml stopped in `source`, with the text of that line and the way out. */
const char *typing_explain_yaml(struct arena *arena, const struct yaml_parser_s *yaml,
                                struct text source, int *line);

#endif
