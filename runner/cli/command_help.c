#include "cli/help.h"

static const char *choose_text(const struct invocation *invocation, struct error *error)
{
    struct arena *arena = invocation->arena;
    if (invocation->man)
        return help_manual(arena);
    if (invocation->completion)
        return help_completion(arena, error);
    if (!invocation->settings.paths.count)
        return help_text(arena, NULL);
    const struct command *command = command_find(arena, invocation->settings.paths.items[0], error);
    return command ? help_text(arena, command) : NULL;
}

static enum status help(struct invocation *invocation, struct error *error)
{
    const char *text = choose_text(invocation, error);
    if (!text)
        return STATUS_ERROR;
    fputs(text, stdout);
    return STATUS_PASSED;
}

const struct command command_help = {
    .name = "help",
    .operands = "[COMMAND]",
    .summary = "show a command's options and examples",
    .description = "Shows the list of commands, or the options and examples of one.",
    .examples = "fprepro help run\n"
                "source <(fprepro help --completion)\n",
    .most_operands = 1,
    .run = help,
};
