/* printf and scanf, for a test whose formats say float or double and whose values are wide. */
typedef __builtin_va_list fprepro_list;

extern void *fprepro_stdin __asm__("stdin");
extern void *fprepro_stdout __asm__("stdout");
extern void *fprepro_stderr __asm__("stderr");
int fprepro_fprintf(void *, const char *, ...) __asm__("fprintf");
int fprepro_vfscanf(void *, const char *, fprepro_list) __asm__("vfscanf");
int fprepro_vsscanf(const char *, const char *, fprepro_list) __asm__("vsscanf");
void *fprepro_open_memstream(char **, fprepro_size *) __asm__("open_memstream");
int fprepro_fclose(void *) __asm__("fclose");
double fprepro_strtod(const char *, char **) __asm__("strtod");

/* The whole body of a function that would mean something else in a wider type. */
__attribute__((__noreturn__)) FPREPRO_OWN void fprepro_barred(const char *why)
{
    fprepro_fprintf(fprepro_stderr, "\n%s\n", why);
    __builtin_abort();
}

#define FPREPRO_IS_ONE_OF(letter, letters) ((letter) && __builtin_strchr(letters, letter))
#define FPREPRO_REAL_LETTERS "aAeEfFgG"

FPREPRO_OWN long double fprepro_next_real(fprepro_list *values)
{
#if defined __x86_64__ && FPREPRO_WIDE_TYPE == 5 /* FPK_TYPE_F128 */
    /* Older clangs look for a __float128 on the stack. It is passed as a vector is. */
    typedef float passed __attribute__((__vector_size__(16)));
    passed bits = __builtin_va_arg(*values, passed);
    fprepro_wide value;
    __builtin_memcpy(&value, &bits, sizeof value);
    return (long double)value;
#else
    return (long double)__builtin_va_arg(*values, fprepro_wide);
#endif
}

/* Prints the conversion at *format, and moves past it. */
FPREPRO_OWN int fprepro_print_one(void *stream, const char **format, fprepro_list *values)
{
    char one[96] = "%", *end = one + 1;
    const char *at = *format + 1;
    int longs = 0;
    for (; FPREPRO_IS_ONE_OF(*at, "-+ #'0123456789.*hlLqjzt") && end < one + 64; at++) {
        longs += FPREPRO_IS_ONE_OF(*at, "lzt") ? 1 : FPREPRO_IS_ONE_OF(*at, "Lqj") ? 2 : 0;
        if (*at == '*')
            end += __builtin_sprintf(end, "%d", __builtin_va_arg(*values, int));
        else
            *end++ = *at;
    }
    *format = *at ? at + 1 : at;
    if (FPREPRO_IS_ONE_OF(*at, FPREPRO_REAL_LETTERS)) {
        __builtin_sprintf(end - (longs > 0), "L%c", *at);
        return fprepro_fprintf(stream, one, fprepro_next_real(values));
    }
    *end = *at;
    if (FPREPRO_IS_ONE_OF(*at, "%m"))
        return fprepro_fprintf(stream, one, 0);
    if (FPREPRO_IS_ONE_OF(*at, "sp"))
        return fprepro_fprintf(stream, one, __builtin_va_arg(*values, void *));
    if (!FPREPRO_IS_ONE_OF(*at, "cdiouxX"))
        __builtin_abort();
    if (longs > 1)
        return fprepro_fprintf(stream, one, __builtin_va_arg(*values, long long));
    if (longs && *at != 'c')
        return fprepro_fprintf(stream, one, __builtin_va_arg(*values, long));
    return fprepro_fprintf(stream, one, __builtin_va_arg(*values, int));
}

FPREPRO_OWN int fprepro_wide_vfprintf(void *stream, const char *format, fprepro_list given)
{
    int rounding = fprepro_round_to_nearest(), length = 0;
    fprepro_list values;
    __builtin_va_copy(values, given);
    while (*format) {
        int plain = (int)__builtin_strcspn(format, "%");
        length += plain ? fprepro_fprintf(stream, "%.*s", plain, format)
                        : fprepro_print_one(stream, &format, &values);
        format += plain;
    }
    __builtin_va_end(values);
    fprepro_set_rounding(rounding);
    return length;
}

FPREPRO_OWN int fprepro_wide_vprintf(const char *format, fprepro_list values)
{
    return fprepro_wide_vfprintf(fprepro_stdout, format, values);
}

FPREPRO_OWN int fprepro_wide_vsnprintf(char *buffer, fprepro_size size, const char *format,
                                       fprepro_list values)
{
    char *text;
    fprepro_size length;
    void *stream = fprepro_open_memstream(&text, &length);
    fprepro_wide_vfprintf(stream, format, values);
    fprepro_fclose(stream);
    if (size) {
        size = length < size ? length : size - 1;
        __builtin_memcpy(buffer, text, size);
        buffer[size] = '\0';
    }
    __builtin_free(text);
    return (int)length;
}

FPREPRO_OWN int fprepro_wide_vsprintf(char *buffer, const char *format, fprepro_list values)
{
    return fprepro_wide_vsnprintf(buffer, (fprepro_size)-1, format, values);
}

/* Lets the library store a float or a double in each wide variable, and then widens it in place. */
FPREPRO_OWN int fprepro_scan(void *stream, const char *text, const char *at, fprepro_list places)
{
    int rounding = fprepro_round_to_nearest(), stored, left;
    fprepro_list again;
    __builtin_va_copy(again, places);
    stored = text ? fprepro_vsscanf(text, at, places) : fprepro_vfscanf(stream, at, places);
    for (left = stored; left > 0 && (at = __builtin_strchr(at, '%')); at++) {
        const char *start = at + 1;
        union {
            float single;
            double twice;
            long double longest;
        } read;
        void *place;
        at = start + __builtin_strspn(start, "*'0123456789mhlLqjzt");
        if (*at == '[')
            at = __builtin_strchr(at + (at[1] == '^' ? 3 : 2), ']');
        if (*start == '*' || *at == '%')
            continue;
        place = __builtin_va_arg(again, void *);
        left -= *at != 'n';
        if (!FPREPRO_IS_ONE_OF(*at, FPREPRO_REAL_LETTERS))
            continue;
        __builtin_memcpy(&read, place, sizeof read);
        *(fprepro_wide *)place = at[-1] == 'L'   ? (fprepro_wide)read.longest
                                 : at[-1] == 'l' ? (fprepro_wide)read.twice
                                                 : (fprepro_wide)read.single;
    }
    __builtin_va_end(again);
    fprepro_set_rounding(rounding);
    return stored;
}

#define FPREPRO_VARIADIC(name, parameters, call)                                                   \
    FPREPRO_OWN int fprepro_wide_##name parameters                                                 \
    {                                                                                              \
        fprepro_list rest;                                                                         \
        int count;                                                                                 \
        __builtin_va_start(rest, format);                                                          \
        count = call;                                                                              \
        __builtin_va_end(rest);                                                                    \
        return count;                                                                              \
    }

FPREPRO_VARIADIC(printf, (const char *format, ...), fprepro_wide_vprintf(format, rest))
FPREPRO_VARIADIC(fprintf, (void *stream, const char *format, ...),
                 fprepro_wide_vfprintf(stream, format, rest))
FPREPRO_VARIADIC(sprintf, (char *buffer, const char *format, ...),
                 fprepro_wide_vsprintf(buffer, format, rest))
FPREPRO_VARIADIC(snprintf, (char *buffer, fprepro_size size, const char *format, ...),
                 fprepro_wide_vsnprintf(buffer, size, format, rest))
FPREPRO_VARIADIC(scanf, (const char *format, ...), fprepro_scan(fprepro_stdin, 0, format, rest))
FPREPRO_VARIADIC(fscanf, (void *stream, const char *format, ...),
                 fprepro_scan(stream, 0, format, rest))
FPREPRO_VARIADIC(sscanf, (const char *text, const char *format, ...),
                 fprepro_scan(0, text, format, rest))

FPREPRO_OWN fprepro_wide fprepro_wide_strtod(const char *text, char **end)
{
    int rounding = fprepro_round_to_nearest();
    fprepro_wide value = fprepro_strtod(text, end);
    fprepro_set_rounding(rounding);
    return value;
}

FPREPRO_OWN fprepro_wide fprepro_wide_strtof(const char *text, char **end)
{
    return fprepro_narrowed(fprepro_wide_strtod(text, end), 1);
}

FPREPRO_OWN fprepro_wide fprepro_wide_atof(const char *text)
{
    return fprepro_wide_strtod(text, 0);
}
