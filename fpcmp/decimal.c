#include "decimal.h"

#include "bytes.h"

#include <string.h>

/* decimal = decimal * factor + addend */
static void multiply_add(struct fpcmp_decimal *decimal, uint32_t factor, uint64_t addend)
{
    uint64_t carry = addend;
    for (int i = 0; i < decimal->count; i++) {
        carry += (uint64_t)decimal->limb[i] * factor;
        decimal->limb[i] = (uint32_t)(carry % FPCMP_LIMB_BASE);
        carry /= FPCMP_LIMB_BASE;
    }
    for (; carry; carry /= FPCMP_LIMB_BASE)
        decimal->limb[decimal->count++] = (uint32_t)(carry % FPCMP_LIMB_BASE);
}

static void multiply_by_power(struct fpcmp_decimal *decimal, uint32_t base, int64_t exponent)
{
    while (exponent > 0) {
        uint32_t factor = 1;
        for (; exponent > 0 && factor <= UINT32_MAX / 10; exponent--)
            factor *= base;
        multiply_add(decimal, factor, 0);
    }
}

static void scale_by_ten(struct fpcmp_decimal *decimal, int64_t exponent)
{
    int64_t digits = (exponent % FPCMP_LIMB_DIGITS + FPCMP_LIMB_DIGITS) % FPCMP_LIMB_DIGITS;
    multiply_by_power(decimal, 10, digits);
    decimal->position = (exponent - digits) / FPCMP_LIMB_DIGITS;
}

static void scale_by_two(struct fpcmp_decimal *decimal, int64_t exponent)
{
    multiply_by_power(decimal, exponent < 0 ? 5 : 2, exponent < 0 ? -exponent : exponent);
    scale_by_ten(decimal, exponent < 0 ? exponent : 0);
}

static void trim(struct fpcmp_decimal *decimal)
{
    while (decimal->count > 0 && decimal->limb[decimal->count - 1] == 0)
        decimal->count--;
}

static void take_decimal_digits(struct fpcmp_decimal *decimal, const struct fpcmp_number *number)
{
    const char *digit = number->digits_end;
    while (digit > number->digits) {
        uint32_t limb = 0;
        for (uint32_t weight = 1; weight < FPCMP_LIMB_BASE && digit > number->digits;) {
            if (fpcmp_is_digit(*--digit)) {
                limb += weight * (uint32_t)(*digit - '0');
                weight *= 10;
            }
        }
        decimal->limb[decimal->count++] = limb;
    }
    trim(decimal);
}

void fpcmp_decimal_from_number(struct fpcmp_decimal *decimal, const struct fpcmp_number *number)
{
    decimal->count = 0;
    if (number->kind == FPCMP_HEX) {
        for (const char *digit = number->digits; digit < number->digits_end; digit++) {
            if (*digit != '.')
                multiply_add(decimal, 16, (uint64_t)fpcmp_hex_value(*digit));
        }
        scale_by_two(decimal, number->exponent);
        return;
    }
    if (fpcmp_number_is_short(number))
        multiply_add(decimal, 1, number->integer);
    else
        take_decimal_digits(decimal, number);
    scale_by_ten(decimal, number->exponent);
}

void fpcmp_decimal_from_binary(struct fpcmp_decimal *decimal, uint64_t integer, int exponent)
{
    decimal->count = 0;
    multiply_add(decimal, 1, integer);
    scale_by_two(decimal, exponent);
}

void fpcmp_decimal_copy(struct fpcmp_decimal *copy, const struct fpcmp_decimal *decimal)
{
    copy->count = decimal->count;
    copy->position = decimal->position;
    memcpy(copy->limb, decimal->limb, (size_t)decimal->count * sizeof *decimal->limb);
}

void fpcmp_decimal_multiply(struct fpcmp_decimal *product, const struct fpcmp_decimal *left,
                            const struct fpcmp_decimal *right)
{
    product->count = left->count + right->count;
    product->position = left->position + right->position;
    memset(product->limb, 0, (size_t)product->count * sizeof *product->limb);
    for (int i = 0; i < left->count; i++) {
        uint64_t carry = 0;
        for (int j = 0; j < right->count; j++) {
            carry += product->limb[i + j] + (uint64_t)left->limb[i] * right->limb[j];
            product->limb[i + j] = (uint32_t)(carry % FPCMP_LIMB_BASE);
            carry /= FPCMP_LIMB_BASE;
        }
        product->limb[i + right->count] = (uint32_t)carry;
    }
    trim(product);
}

static uint32_t limb_at(const struct fpcmp_decimal *decimal, int64_t position)
{
    int64_t index = position - decimal->position;
    return index >= 0 && index < decimal->count ? decimal->limb[index] : 0;
}

static int64_t column_at(const struct fpcmp_term *terms, int count, int64_t position)
{
    int64_t sum = 0;
    for (int i = 0; i < count; i++) {
        int64_t limb = limb_at(terms[i].magnitude, position);
        sum += terms[i].negative ? -limb : limb;
    }
    return sum;
}

/* Returns the highest position below `position` where a term has a limb, or INT64_MIN. */
static int64_t next_column(const struct fpcmp_term *terms, int count, int64_t position)
{
    int64_t next = INT64_MIN;
    for (int i = 0; i < count; i++) {
        const struct fpcmp_decimal *term = terms[i].magnitude;
        if (term->count == 0 || term->position >= position)
            continue;
        int64_t end = term->position + term->count;
        int64_t top = (end < position ? end : position) - 1;
        if (top > next)
            next = top;
    }
    return next;
}

/* Adds from the top down. Each term has less than one unit left below the current column. */
struct fpcmp_estimate fpcmp_decimal_sum(const struct fpcmp_term *terms, int count)
{
    struct fpcmp_estimate estimate = {0, 0};
    int64_t sum = 0, position = INT64_MAX;
    while (sum > -FPCMP_LIMB_BASE && sum < FPCMP_LIMB_BASE) {
        position = sum == 0 ? next_column(terms, count, position) : position - 1;
        if (position == INT64_MIN)
            return estimate;
        sum = sum * FPCMP_LIMB_BASE + column_at(terms, count, position);
    }
    position--;
    estimate.mantissa = (double)sum * FPCMP_LIMB_BASE + (double)column_at(terms, count, position);
    estimate.exponent = position * FPCMP_LIMB_DIGITS;
    return estimate;
}

int fpcmp_decimal_compare(const struct fpcmp_decimal *left, const struct fpcmp_decimal *right)
{
    const struct fpcmp_term terms[] = {{left, false}, {right, true}};
    double difference = fpcmp_decimal_sum(terms, 2).mantissa;
    return (difference > 0) - (difference < 0);
}

uint64_t fpcmp_decimal_head(const struct fpcmp_decimal *decimal, int64_t *exponent)
{
    uint64_t head = 0;
    *exponent = (decimal->position + decimal->count) * FPCMP_LIMB_DIGITS;
    for (int i = decimal->count - 1; i >= 0; i--) {
        uint32_t limb = decimal->limb[i];
        for (int digit = 0; digit < FPCMP_LIMB_DIGITS; digit++) {
            if (head >= UINT64_C(1000000000000000000))
                return head;
            head = head * 10 + limb / (FPCMP_LIMB_BASE / 10);
            limb = limb % (FPCMP_LIMB_BASE / 10) * 10;
            --*exponent;
        }
    }
    return head;
}

uint64_t fpcmp_decimal_floor(const struct fpcmp_decimal *decimal)
{
    uint64_t floor = 0;
    if (decimal->count == 0)
        return 0;
    for (int64_t position = decimal->position + decimal->count - 1; position >= 0; position--) {
        uint32_t limb = limb_at(decimal, position);
        if (floor > (UINT64_MAX - limb) / FPCMP_LIMB_BASE)
            return UINT64_MAX;
        floor = floor * FPCMP_LIMB_BASE + limb;
    }
    return floor;
}
