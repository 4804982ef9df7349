#include "toolchain/dialect.h"

#define LIKE_GCC                                                                                   \
    .to_linker = "-Wl,", .dry_run = "-###", .dry_link_input = "/dev/null",                         \
    .find_program = "-print-prog-name=", .traces_link = true

static const struct dialect dialects[] = {
    [DRIVER_OTHER] = {.to_linker = "-Wl,"},
    [DRIVER_GCC] = {LIKE_GCC, .no_warnings = "-w", .depfile = "-MD", .search_list = "-Wp,-v",
                    .takes_gnu_c_flags = true, .hides_linker = true,
                    .partial_link_is_shared = true},
    [DRIVER_CLANG] = {LIKE_GCC, .no_warnings = "-w",
                      .no_unused_flag_warnings = "-Qunused-arguments", .depfile = "-MD",
                      .search_list = "-Wp,-v", .takes_gnu_c_flags = true},
    [DRIVER_FLANG] = {LIKE_GCC},
    [DRIVER_NVCC] = {.to_linker = "-Xlinker=",
                     .no_warnings = "-w",
                     .dry_run = "--dryrun",
                     .dry_link_input = "none.o",
                     .depfile = "-MD",
                     .search_list = "-Xcompiler=-Xpreprocessor,-v",
                     .traces_link = true},
};

const struct dialect *dialect_of(const struct compiler *compiler)
{
    return &dialects[compiler->family->driver];
}

const char *dialect_linker_flag(struct arena *arena, const struct compiler *compiler,
                                const char *options)
{
    return text_format(arena, "%s%s", dialect_of(compiler)->to_linker, options);
}
