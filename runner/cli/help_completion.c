#include "cli/help.h"

#include "suite/suite.h"

#include <string.h>

/* A list is completed item by item, and bash makes a word of the = in --name=value. */
static const char script_start[] =
    "# shellcheck shell=bash\n"
    "# Completion for fprepro. `fprepro help --completion` writes this file.\n"
    "\n"
    "_fprepro_offer() {\n"
    "    mapfile -t COMPREPLY < <(compgen \"$@\" -- \"$current\")\n"
    "}\n"
    "\n"
    "_fprepro_offer_paths() {\n"
    "    compopt -o filenames 2>/dev/null\n"
    "    _fprepro_offer \"$1\"\n"
    "}\n"
    "\n"
    "_fprepro_offer_list() {\n"
    "    local before=${current%\"${current##*,}\"}\n"
    "    current=${current##*,}\n"
    "    _fprepro_offer -P \"$before\" -W \"$1\"\n"
    "}\n"
    "\n"
    "_fprepro() {\n"
    "    local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]} options\n"
    "    COMPREPLY=()\n"
    "    if [[ $current == = ]]; then\n"
    "        current=\n"
    "    elif [[ $previous == = ]]; then\n"
    "        previous=${COMP_WORDS[COMP_CWORD - 2]}\n"
    "    fi\n";

static const char script_end[] = "    *) return ;;\n"
                                 "    esac\n"
                                 "    if [[ $current == -* ]]; then\n"
                                 "        _fprepro_offer -W \"$options\"\n"
                                 "    else\n"
                                 "        _fprepro_offer_paths -f\n"
                                 "    fi\n"
                                 "}\n"
                                 "\n"
                                 "complete -F _fprepro fprepro\n";

static const char *offer_list(struct arena *arena, struct words names)
{
    return text_format(arena, "_fprepro_offer_list %s",
                       words_quote(arena, words_join(arena, names, " ")));
}

/* The shell command that completes an option's value. */
static const char *offer_value(struct arena *arena, const struct suite *built_in,
                               const struct option *option)
{
    const char *value = option->value;
    struct words names = {0};
    if (text_equal(value, "FILE"))
        return "_fprepro_offer_paths -f";
    if (text_equal(value, "DIR"))
        return "_fprepro_offer_paths -d";
    if (text_equal(value, "CMD"))
        return "_fprepro_offer_paths -c";

    if (text_equal(value, "TARGET")) {
        ARRAY_EACH (target, built_in->targets)
            words_add(arena, &names, target->name);
    } else if (text_equal(option->name, "variant")) {
        words_add(arena, &names, "all");
        ARRAY_EACH (variant, built_in->variants)
            words_add(arena, &names, variant->name);
    } else if (strchr(value, '|')) {
        for (char *rest = text_copy(arena, value); rest;)
            words_add(arena, &names, strsep(&rest, "|"));
    }
    return names.count ? offer_list(arena, names) : ":";
}

static void append_command(struct text *text, const struct suite *built_in,
                           const struct command *command)
{
    struct words names = {0};
    text_append(text, "    %s)\n        case $previous in\n", command->name);
    for (const struct option *option = options; option->name; option++) {
        if (!option_is_for(option, command))
            continue;
        words_add(text->arena, &names, text_format(text->arena, "--%s", option->name));
        if (!option->value)
            continue;
        text_append(text, "        --%s", option->name);
        if (option->letter)
            text_append(text, " | -%c", option->letter);
        text_append(text, ") %s; return ;;\n", offer_value(text->arena, built_in, option));
    }
    text_append(text, "        esac\n        options='%s'\n        ;;\n",
                words_join(text->arena, names, " "));
}

const char *help_completion(struct arena *arena, const struct command *const *commands,
                            struct error *error)
{
    struct suite built_in;
    if (!suite_from_sources(arena, (struct words){0}, (struct words){0}, &built_in, error))
        return NULL;

    struct words names = {0};
    for (const struct command *const *command = commands; *command; command++)
        words_add(arena, &names, (*command)->name);

    struct text text = {.arena = arena};
    text_append(&text,
                "%s"
                "    if ((COMP_CWORD == 1)) || [[ $previous == help && $current != -* ]]; then\n"
                "        _fprepro_offer -W '%s --help --version'\n"
                "        return\n"
                "    fi\n"
                "    case ${COMP_WORDS[1]} in\n",
                script_start, words_join(arena, names, " "));
    for (const struct command *const *command = commands; *command; command++)
        append_command(&text, &built_in, *command);
    text_append(&text, "%s", script_end);
    return text_string(&text);
}
