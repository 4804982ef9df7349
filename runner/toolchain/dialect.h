/* How each kind of driver is asked for the same thing. A NULL means that it has no
 * way, or none that is known. */
#ifndef TOOLCHAIN_DIALECT_H
#define TOOLCHAIN_DIALECT_H

#include "toolchain/compiler.h"

struct dialect {
    const char *to_linker;   /* goes before the linker's options; never NULL */
    const char *no_warnings; /* -w */
    const char *no_unused_flag_warnings;
    const char *dry_run;        /* prints the commands that it would run */
    const char *dry_link_input; /* an input that it accepts for the dry run of a link */
    const char *find_program;   /* goes before the name of a tool, to print its path */
    const char *depfile;        /* with -MF FILE, lists the files that a compile reads */
    const char *search_list;    /* goes with `depfile`, to print the folders searched for headers */
    bool takes_gnu_c_flags;     /* -std=gnu11, -Os, -fno-lto */
    bool traces_link;           /* its linker takes --trace */
    bool hides_linker;          /* a dry run names neither the linker nor the link-time optimiser */
    bool partial_link_is_shared; /* under -r it compiles as for a shared library, unless told -fPIE
                                  */
};

const struct dialect *dialect_of(const struct compiler *compiler);

/* One word that gives the linker these options, which have commas between: "--wrap=main". */
const char *dialect_linker_flag(struct arena *arena, const struct compiler *compiler,
                                const char *options);

#endif
