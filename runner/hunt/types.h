/* The types that generated functions use: how C spells each, and how a target lays it out. */
#ifndef HUNT_TYPES_H
#define HUNT_TYPES_H

#include <stdbool.h>

enum type {
    TYPE_HALF,
    TYPE_FLOAT,
    TYPE_DOUBLE,
    TYPE_LONG_DOUBLE,
    TYPE_COMPLEX_FLOAT,
    TYPE_COMPLEX_DOUBLE,
    TYPE_I8,
    TYPE_U8,
    TYPE_I16,
    TYPE_U16,
    TYPE_I32,
    TYPE_U32,
    TYPE_I64,
    TYPE_U64,
    TYPE_COUNT
};

/* Bits. */
enum type_class {
    CLASS_REAL = 1,
    CLASS_COMPLEX = 2,
    CLASS_INTEGER = 4,
    CLASS_SHORT = 8 /* an integer that C promotes, so it is only loaded, converted and stored */
};

struct format {
    int digits;        /* of the significand, or an integer's bits; 0 where the target lacks it */
    int exponent_bits; /* 0 for an integer */
    int bytes, stride; /* without and with padding */
    bool is_unsigned;
    bool explicit_one; /* the x87 stores the leading digit */
};

struct type_row {
    const char *spelling, *tag;
    enum type_class class;
    const char *literal_suffix, *function_suffix;
    enum type part; /* of a complex number, or the type itself */
    struct format format;
};

extern const struct type_row TYPES[TYPE_COUNT];

/* What one target has. A complex type's format is that of its parts. */
struct formats {
    struct format of[TYPE_COUNT];
    bool has_half_fma;
    bool widens_complex_products; /* its library does, whatever the caller's flags */
};

/* `long_digits` is LDBL_MANT_DIG. A long double that is no IEEE 754 format is left out. */
struct formats formats_make(bool has_half, int long_digits, int long_size);

bool type_is(enum type type, unsigned classes);
int type_parts(enum type type); /* 2 for a complex number, else 1 */

#endif
