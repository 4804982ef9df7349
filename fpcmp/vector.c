/*
 * Two numbers with the same sign, the same count of integer digits and the same exponent text line
 * up digit for digit. AVX2 subtracts them in that form, so their distance is exact until it is
 * rounded to a double. Signs, lengths and exponents vary at random in real output, so nothing
 * branches on them.
 */
#include "vector.h"

#include "bytes.h"

#ifdef FPCMP_X86_64

#include "number.h"

#include <immintrin.h>
#include <string.h>

#define AVX2 __attribute__((target("avx2,bmi,bmi2")))
#define AVX2_INLINE AVX2 __attribute__((always_inline)) static inline

enum {
    WIDTH = 32,
    MAX_SUFFIX = 7,
    MAX_EXPONENT = 270 /* with 31 digits on either side, a value is still a normal double */
};

/* A run of bytes between separators, which are blanks, line ends and commas. */
struct field {
    const char *start, *end;
    uint32_t commas; /* a bit for each comma in the gap before it */
};

/* The layout that two fields share. */
struct shape {
    const char *actual, *reference;           /* the first digits */
    unsigned point;                           /* the count of integer digits */
    unsigned actual_length, reference_length; /* through the last digit, with a point counted */
    bool is_integer;
    double factor; /* of the exponent */
};

bool fpcmp_vector_available(void)
{
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") &&
           __builtin_cpu_supports("bmi2");
}

AVX2_INLINE __m256i load(const void *bytes)
{
    return _mm256_loadu_si256((const __m256i *)bytes);
}

AVX2_INLINE uint32_t equal_lanes(__m256i left, __m256i right)
{
    return (uint32_t)_mm256_movemask_epi8(_mm256_cmpeq_epi8(left, right));
}

/* All ones in the first `count` lanes. */
AVX2_INLINE __m256i first_lanes(unsigned count)
{
    static const int64_t ramp[] __attribute__((aligned(64))) = {-1, -1, -1, -1, 0, 0, 0, 0};
    return load((const char *)ramp + WIDTH - count);
}

/* Returns false unless the field and its separator lie within one vector. */
AVX2_INLINE bool find_field(const char *cursor, struct field *field)
{
    /* Each separator stands at the index of its own low four bits. */
    const __m256i table = _mm256_broadcastsi128_si256(
        _mm_setr_epi8(' ', 0, 0, 0, 0, 0, 0, 0, 0, '\t', '\n', 0, ',', '\r', 0, 0));
    __m256i bytes = load(cursor);
    uint32_t separators = equal_lanes(_mm256_shuffle_epi8(table, bytes), bytes);
    uint32_t after_gap = separators & (separators + 1);
    field->start = cursor + _tzcnt_u32(separators + 1);
    field->end = cursor + _tzcnt_u32(after_gap);
    field->commas = equal_lanes(bytes, _mm256_set1_epi8(',')) & (separators ^ after_gap);
    return after_gap != 0;
}

AVX2_INLINE uint32_t non_digits(const char *text)
{
    /* This moves the digits to the ten lowest signed values. */
    __m256i moved = _mm256_add_epi8(load(text), _mm256_set1_epi8(128 - '0'));
    return (uint32_t)_mm256_movemask_epi8(_mm256_cmpgt_epi8(moved, _mm256_set1_epi8(-128 + 9)));
}

/* The bit above the text keeps a NUL in it from going unseen, and makes no key 0. */
AVX2_INLINE uint64_t suffix_key(const char *text, size_t length)
{
    uint64_t bytes;
    memcpy(&bytes, text, sizeof bytes);
    return _bzhi_u64(bytes, 8 * length) | UINT64_C(1) << (8 * length);
}

/* Asks the real parser, so that the two paths cannot disagree about the grammar. */
__attribute__((noinline, cold)) static bool learn_suffix(struct fpcmp_suffix *suffix, uint64_t key,
                                                         const struct fpcmp_powers *powers,
                                                         const char *digits, const char *digits_end,
                                                         const char *end)
{
    struct fpcmp_number number;
    if (!fpcmp_number_parse(&number, digits, FPCMP_PLAIN) || number.kind != FPCMP_DECIMAL ||
        number.digits_end != digits_end || number.end != end ||
        !fpcmp_number_exponent_within(&number, MAX_EXPONENT))
        return false;
    suffix->key = key;
    suffix->factor = fpcmp_power_of_ten(powers, number.written_exponent);
    return true;
}

/* An integer beside a comma or a letter needs the rules of context.h. */
AVX2_INLINE bool is_lone_integer(const struct field *field, const char *digits, unsigned length)
{
    return digits + length == field->end && *field->end != ',' && fpcmp_is_space(field->start[-1]);
}

AVX2_INLINE bool find_shape(struct fpcmp_vector *vector, const struct fpcmp_powers *powers,
                            const struct field *actual, const struct field *reference,
                            struct shape *shape)
{
    /* '+' and '-' are two apart. Signs that differ are left in, and then fail as digits. */
    bool is_signed = (*actual->start == *reference->start) & (((*actual->start - '+') & ~2) == 0);
    shape->actual = actual->start + is_signed;
    shape->reference = reference->start + is_signed;
    uint32_t actual_stops = non_digits(shape->actual);
    uint32_t reference_stops = non_digits(shape->reference);
    unsigned point = shape->point = _tzcnt_u32(actual_stops);
    if (point == 0 || point != _tzcnt_u32(reference_stops))
        return false;

    shape->is_integer = shape->actual[point] != '.' || shape->reference[point] != '.';
    if (__builtin_expect(shape->is_integer, 0)) {
        shape->actual_length = shape->reference_length = point + 1;
        shape->factor = 1;
        return is_lone_integer(actual, shape->actual, point) &&
               is_lone_integer(reference, shape->reference, point);
    }

    shape->actual_length = _tzcnt_u32(_blsr_u32(actual_stops));
    shape->reference_length = _tzcnt_u32(_blsr_u32(reference_stops));
    const char *text = shape->actual + shape->actual_length;
    const char *reference_text = shape->reference + shape->reference_length;
    size_t length = (size_t)(actual->end - text);
    if (length > MAX_SUFFIX || reference_text + length != reference->end)
        return false;
    uint64_t key = suffix_key(text, length);
    if (key != suffix_key(reference_text, length))
        return false;
    struct fpcmp_suffix *suffix =
        &vector->suffixes[key * UINT64_C(0x9e3779b97f4a7c15) >> (64 - FPCMP_SUFFIX_BITS)];
    if (suffix->key != key && !learn_suffix(suffix, key, powers, shape->actual, text, actual->end))
        return false;
    shape->factor = suffix->factor;
    return true;
}

/* The digits' values, with the integer part moved up over the point. Other lanes are 0. */
AVX2_INLINE __m256i load_digits(const char *text, unsigned point, unsigned length)
{
    const int64_t zeros = INT64_C(0x3030303030303030);
    __m256i joined = _mm256_blendv_epi8(load(text), load(text - 1), first_lanes(point + 1));
    __m256i values =
        _mm256_subs_epu8(joined, _mm256_setr_epi64x(zeros | 0xff, zeros, zeros, zeros));
    return _mm256_and_si256(values, first_lanes(length));
}

AVX2_INLINE __m256i sum_fours(__m256i digits)
{
    __m256i twos = _mm256_maddubs_epi16(_mm256_set1_epi16(0x010a), digits);
    return _mm256_madd_epi16(twos, _mm256_set1_epi32(0x00010064));
}

/*
 * Reads two vectors of signed digits as 32-digit integers. The first and last lanes are 0, so each
 * half is exact in a double, and a borrow between the halves cancels exactly.
 */
AVX2_INLINE __m128d sum_digits(__m256i first, __m256i second)
{
    __m256i fours = _mm256_packs_epi32(sum_fours(first), sum_fours(second));
    __m256i eights = _mm256_madd_epi16(fours, _mm256_set1_epi32(0x00012710));
    eights = _mm256_permutevar8x32_epi32(eights, _mm256_setr_epi32(0, 2, 4, 6, 1, 3, 5, 7));
    __m256d upper = _mm256_cvtepi32_pd(_mm256_castsi256_si128(eights));
    __m256d lower = _mm256_cvtepi32_pd(_mm256_extracti128_si256(eights, 1));
    __m256d halves = _mm256_add_pd(_mm256_mul_pd(upper, _mm256_set1_pd(1e8)), lower);
    return _mm_add_pd(_mm_mul_pd(_mm256_castpd256_pd128(halves), _mm_set1_pd(1e16)),
                      _mm256_extractf128_pd(halves, 1));
}

AVX2_INLINE double larger(double left, double right)
{
    return _mm_cvtsd_f64(_mm_max_sd(_mm_set_sd(left), _mm_set_sd(right)));
}

/* No step between the two values is smaller. Under n of these, they round at most n steps apart. */
AVX2_INLINE double least_step(double distance, double size)
{
    __m128d least =
        _mm_set_sd(larger(size * (1 - FPCMP_MARGIN) - distance * (1 + FPCMP_MARGIN), 0));
    __m128d binade = _mm_and_pd(least, _mm_set1_pd(__builtin_inf()));
    return _mm_cvtsd_f64(binade) * (0x1p-52 * (1 - 1e-6));
}

AVX2_INLINE bool sets_no_record(const struct fpcmp_vector_limits *limits, const struct shape *shape,
                                __m256i reference, double distance, double size)
{
    uint32_t first = _tzcnt_u32(~equal_lanes(reference, _mm256_setzero_si256()));
    int digits = shape->is_integer ? 0 : (int)shape->reference_length - (int)first;
    return (digits <= limits->printed_digits) & (distance <= limits->record[FPCMP_ABS]) &
           (distance <= limits->record[FPCMP_REL] * size) &
           (distance <= limits->record[FPCMP_ULP] * least_step(distance, size));
}

/* `plain` is a constant, so that the commonest case gets a loop with nothing else in it. */
AVX2_INLINE void run(struct fpcmp_vector *vector, const struct fpcmp_vector_limits *limits,
                     const struct fpcmp_powers *powers, struct fpcmp_reader *actual_reader,
                     struct fpcmp_reader *reference_reader, bool plain)
{
    const char *actual_cursor = actual_reader->cursor, *reference_cursor = reference_reader->cursor;
    /* The padding holds no separator, so this stops at the end of either window. */
    for (;;) {
        struct field actual, reference;
        struct shape shape;
        /* White space matters before a comma, so one may stand only at the start of the gap. */
        if (!find_field(actual_cursor, &actual) || !find_field(reference_cursor, &reference) ||
            actual.commas != reference.commas || actual.commas > 1 ||
            !find_shape(vector, powers, &actual, &reference, &shape))
            break;

        __m256i left = load_digits(shape.actual, shape.point, shape.actual_length);
        __m256i right = load_digits(shape.reference, shape.point, shape.reference_length);
        double unit = shape.factor * fpcmp_power_of_ten(powers, (int)shape.point - (WIDTH - 1));
        __m128d both =
            _mm_mul_pd(sum_digits(_mm256_sub_epi8(left, right), right), _mm_set1_pd(unit));
        double distance = _mm_cvtsd_f64(_mm_andnot_pd(_mm_set1_pd(-0.0), both));
        double size = _mm_cvtsd_f64(_mm_unpackhi_pd(both, both));

        double allowed = larger(limits->allowed[FPCMP_ABS], limits->allowed[FPCMP_REL] * size);
        if (!plain)
            allowed = larger(allowed, limits->allowed[FPCMP_ULP] * least_step(distance, size));
        if (distance > allowed)
            break;
        if (!plain) {
            if ((limits->watches_scale && size > limits->scale) ||
                (limits->watches_records && !sets_no_record(limits, &shape, right, distance, size)))
                break;
            vector->compared++;
            vector->differing += distance != 0;
        }
        actual_cursor = actual.end;
        reference_cursor = reference.end;
    }
    actual_reader->cursor = actual_cursor;
    reference_reader->cursor = reference_cursor;
}

AVX2 void fpcmp_vector_run(struct fpcmp_vector *vector, const struct fpcmp_vector_limits *limits,
                           const struct fpcmp_powers *powers, struct fpcmp_reader *actual,
                           struct fpcmp_reader *reference)
{
    if (limits->watches_scale || limits->watches_records || limits->allowed[FPCMP_ULP] > 0)
        run(vector, limits, powers, actual, reference, false);
    else
        run(vector, limits, powers, actual, reference, true);
}

#else

bool fpcmp_vector_available(void)
{
    return false;
}

void fpcmp_vector_run(struct fpcmp_vector *vector, const struct fpcmp_vector_limits *limits,
                      const struct fpcmp_powers *powers, struct fpcmp_reader *actual,
                      struct fpcmp_reader *reference)
{
    (void)vector, (void)limits, (void)powers, (void)actual, (void)reference;
}

#endif
