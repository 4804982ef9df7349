#include "cli/command.h"

#include "base/file.h"

/* clang-format off */
const struct command *const commands[] = {
    &command_run,
    &command_list,
    &command_bless,
    &command_init,
    &command_doctor,
    &command_explain,
    &command_calibrate,
    &command_compare,
    &command_merge,
    &command_report,
    &command_lit_config,
    &command_clean,
    &command_help,
    NULL,
};
/* clang-format on */

const struct command *command_find(struct arena *arena, const char *name, struct error *error)
{
    struct words names = {0};
    for (const struct command *const *command = commands; *command; command++) {
        if (text_equal((*command)->name, name))
            return *command;
        words_add(arena, &names, (*command)->name);
    }

    const char *nearest = words_nearest(names, name);
    if (file_exists(name))
        error_set(error, "'%s' is no command; did you mean `fprepro run %s`?", name,
                  words_quote(arena, name));
    else if (nearest)
        error_set(error, "unknown command '%s'; did you mean '%s'?", name, nearest);
    else
        error_set(error, "unknown command '%s'; `fprepro --help` lists them", name);
    return NULL;
}
