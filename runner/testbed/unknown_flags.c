#include "testbed/unknown_flags.h"

#include "base/path.h"
#include "toolchain/flags.h"

#include <stdlib.h>

/* LLVM's driver runs itself as the compiler proper, which names the program behind a wrapper. */
static struct words unwrapped_command(struct arena *arena, const struct compiler *compiler,
                                      struct words passed)
{
    for (size_t i = 1; i < passed.count; i++)
        if (flag_matches("-cc1 -fc1", passed.items[i]) &&
            (getenv("CCC_OVERRIDE_OPTIONS") || !compiler_is_file(compiler, passed.items[i - 1])))
            return words_copy(arena, WORDS(path_find_program(arena, "env"), "-u",
                                           "CCC_OVERRIDE_OPTIONS", passed.items[i - 1]));
    return compiler->command;
}

/* A driver adds many flags of its own, so those of a wrapper or a response file show only against
 * a dry run without them. gcc's driver adds hardly any -f flag. */
static void collect_hidden(struct builder *builder, struct arena *arena, const struct probe *probe,
                           struct words *unknown)
{
    struct words passed = probe_passed_flags(builder, probe);
    struct compiler compiler = *probe->compiler;
    compiler.command = unwrapped_command(arena, probe->compiler, passed);
    struct probe plain = {.compiler = &compiler};
    ARRAY_EACH (word, probe->flags)
        if (**word != '@')
            words_add(arena, &plain.flags, *word);
    struct words usual = probe_passed_flags(builder, &plain);

    struct flag_list flags = flags_parse(arena, passed);
    ARRAY_EACH (flag, flags) {
        const char *last = flag->words.items[flag->words.count - 1];
        bool is_added = usual.count && !words_contain(usual, last) &&
                        flag_matches("-[fm]* --param*", flag->spelling);
        bool is_not_gccs = compiler.family->driver == DRIVER_GCC &&
                           flag_matches("-f*", flag->spelling) &&
                           !flag_matches("-fintrinsic-modules-path* -fpre-include=*", last);
        if (flag->class == FLAG_UNKNOWN && (is_added || is_not_gccs))
            words_add_new(arena, unknown, words_command(arena, flag->words));
    }
}

void unknown_flags_collect(struct builder *builder, struct arena *arena, const struct probe *probe,
                           struct words *unknown)
{
    const struct words typed[] = {probe->compiler->command, probe->flags, probe->link_flags,
                                  probe->linker->ldflags};
    for (size_t i = 0; i < COUNT_OF(typed); i++) {
        struct flag_list flags = flags_parse(arena, typed[i]);
        ARRAY_EACH (flag, flags)
            if (flag->class == FLAG_UNKNOWN && flag->words.items[0][0] == '-')
                words_add_new(arena, unknown, words_command(arena, flag->words));
    }
    collect_hidden(builder, arena, probe, unknown);
}
