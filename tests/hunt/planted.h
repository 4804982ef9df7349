/* A compiler with a planted fault, and a hunt with it. */
#ifndef HUNT_PLANTED_H
#define HUNT_PLANTED_H

#include "support/expect.h"

#define LOSE_A_SIGN "sed 's/= -sqrt(/= sqrt(/' \"$file\" >edited.c; file=edited.c"

/* A gcc that first passes each generated source through a shell fragment, which has it in $file. */
static void plant(struct sandbox *sandbox, const char *fragment)
{
    sandbox_write_script(
        sandbox, "faulty-cc",
        text_format(
            &sandbox->arena,
            "extra=\nfor word; do\n"
            "  shift; file=$word\n"
            "  case $file in *.c) if grep -q '^void [a-z_0-9]*(.*restrict' \"$file\"; then\n"
            "    %s\n  fi;; esac\n"
            "  set -- \"$@\" \"$file\"\ndone\nexec gcc \"$@\" $extra",
            fragment));
}

static json_t *hunt(struct sandbox *sandbox, int status, const char *options)
{
    expect_run(sandbox, status, "fprepro hunt --cc ./faulty-cc --save found -o hunt.json %s",
               options);
    return sandbox_read_json(sandbox, "hunt.json");
}

static json_t *find(json_t *hunted, const char *pattern_start)
{
    json_t *findings = json_object_get(hunted, "findings");
    for (size_t i = 0; i < json_array_size(findings); i++)
        if (text_starts_with(expect_field(json_array_get(findings, i), "pattern"), pattern_start))
            return json_array_get(findings, i);
    fail_msg("no finding is like `%s`", pattern_start);
    return NULL;
}

#endif
