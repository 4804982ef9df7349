/* All that the runner knows about each compiler flag. flags.h reads command lines with it. */
#ifndef TOOLCHAIN_FLAG_TABLE_H
#define TOOLCHAIN_FLAG_TABLE_H

#include "suite/suite.h"

enum flag_class {
    FLAG_UNKNOWN,      /* it may do anything */
    FLAG_SAFE,         /* it gives the compiler no leave to change a result */
    FLAG_LIBERTY,      /* it does give leave */
    FLAG_PROCESSOR,    /* it chooses instructions or an ABI, which can change results */
    FLAG_PREPROCESSOR, /* it chooses the source text */
    FLAG_LINK
};

enum liberty {
    LIBERTY_NONE,
    LIBERTY_SEVERAL, /* an umbrella, such as -ffast-math */
    LIBERTY_CONTRACTION,
    LIBERTY_REASSOCIATION,
    LIBERTY_RECIPROCALS,
    LIBERTY_FINITE_ONLY,
    LIBERTY_SIGNED_ZEROS,
    LIBERTY_FLUSHING,
    LIBERTY_COMPLEX_RANGE,
    LIBERTY_APPROXIMATE_FUNCTIONS,
    LIBERTY_PRECISION,   /* excess precision, or another type's */
    LIBERTY_ENVIRONMENT, /* traps, the rounding mode and errno */
    LIBERTY_THREADS
};

/* Bits. A flag's negation has only TRAIT_FLOATING_POINT and TRAIT_COMPILE_ONLY of its traits. */
enum flag_trait {
    TRAIT_LEVEL = 1 << 0,              /* an optimisation level */
    TRAIT_FLOATING_POINT = 1 << 1,     /* it gives or takes away a liberty with arithmetic */
    TRAIT_SURVIVES_STRICT = 1 << 2,    /* a later `-O0 -ffp-contract=off` does not undo it */
    TRAIT_SPOILS_STRICT = 1 << 3,      /* ...and strict with it is refused as a baseline */
    TRAIT_LINKS_FLUSHING = 1 << 4,     /* a link with it may start the program flushing to zero */
    TRAIT_CHOOSES_CPU = 1 << 5,        /* it decides whether there are FMA instructions */
    TRAIT_NO_CODE = 1 << 6,            /* a macro, an include folder, a warning or plain -g */
    TRAIT_COMPILE_ONLY = 1 << 7,       /* a link without LTO has no use for it */
    TRAIT_RUN_TIME = 1 << 8,           /* a link needs it for a library or a run time */
    TRAIT_PREBUILT_LIBRARY = 1 << 9,   /* other than the system's usual ones */
    TRAIT_PREBUILT_OBJECT = 1 << 10,   /* linked whether or not anything calls it */
    TRAIT_LTO = 1 << 11,               /* it turns link-time optimisation on */
    TRAIT_PATH = 1 << 12,              /* its value is a file or a folder */
    TRAIT_INCLUDE_FOLDER = 1 << 13,    /* its value is searched for headers */
    TRAIT_MODULE_FOLDER = 1 << 14,     /* its value is where Fortran's module files are written */
    TRAIT_FORWARDS = 1 << 15,          /* its value is a flag for the compiler proper */
    TRAIT_HINDERS_PROBE = 1 << 16,     /* it changes no answer, and could stop a probe giving one */
    TRAIT_IGNORED_ELSEWHERE = 1 << 17, /* the compilers of other `languages` accept it */
    TRAIT_ABI = 1 << 18,               /* all the objects of a program must agree on it */
    TRAIT_LAYOUT = 1 << 19 /* it lays out an executable, so a partial link must not get it */
};

enum flag_value {
    VALUE_NONE,  /* or its patterns cover the value: -march=* */
    VALUE_NEXT,  /* -include x.h */
    VALUE_GLUED, /* -Idir or -I dir */
    VALUE_EQUALS /* --sysroot=dir or --sysroot dir */
};

/* Bits. */
enum umbrella {
    UMBRELLA_OFAST = 1 << 0,
    UMBRELLA_FAST_MATH = 1 << 1,
    UMBRELLA_UNSAFE_MATH = 1 << 2, /* -funsafe-math-optimizations */
    UMBRELLA_FAST_MODEL = 1 << 3   /* -ffp-model=fast, in any version of clang or icx */
};

struct flag_row {
    /* Shell patterns with spaces between, without the value where `value` says how it is given. A
     * row with a `negation` or a `part_of` has one plain spelling, fit for a command line. */
    const char *spellings;
    enum flag_class class;
    unsigned traits;
    enum flag_value value;
    unsigned drivers;   /* bit `1 << driver` for each that has it; 0 for all */
    unsigned languages; /* bit `1 << language` for each in which it acts; 0 for all */
    enum liberty liberty;
    const char *negation;  /* the flag that undoes it, or NULL */
    const char *allows;    /* completes "it lets the compiler ..."; every liberty has it */
    unsigned umbrella;     /* the one that it is */
    unsigned part_of;      /* those that turn it on */
    long since;            /* the first major version that has it, where an umbrella is older */
    const char *passed_as; /* patterns for what the driver makes of it, if that differs */
};

/*
 * The rows, for ARRAY_EACH. A flag belongs to the first that matches, and may have later rows for
 * other drivers. The parts of fast-math come first, the likeliest cause of a change at the top.
 */
struct flag_table {
    const struct flag_row *items;
    size_t count;
};

struct flag_table flag_table(void);

bool flag_row_applies(const struct flag_row *row, enum driver driver, enum language language);

#endif
