#include "accuracy/distance.h"

#include "base/file.h"
#include "execute/captured_compare.h"

#include <float.h>
#include <math.h>
#include <string.h>
#include <sys/stat.h>

static const char ANY_NUMBER[] = "1e308";
static const size_t LARGEST_ARRAY = (size_t)1 << 32;

struct measuring {
    const struct experiment *experiment;
    struct distance *distance;
    const struct output *typed; /* how the output at hand is read, or NULL */
};

static double step_of(enum fpcmp_type type, double scale)
{
    const struct fpcmp_type_facts *facts = &fpcmp_types[type];
    if (!facts->exponent_bits)
        return 1;
    return fmax(scale, exp2(2 - exp2(facts->exponent_bits - 1))) * exp2(-facts->fraction_bits);
}

struct array {
    struct text bytes;
    enum fpcmp_type type;
    bool is_swapped;
};

union element {
    unsigned char bytes[16];
    float single;
    double twice;
    long double longest;
};

static long double unpack(enum fpcmp_type type, const union element *element)
{
    uint64_t low, high;
    struct fpcmp_real real;
    fpcmp_load_bits(type, element, 0, &low, &high);
    fpcmp_unpack(type, low, high, &real);
    long double magnitude =
        real.is_nan        ? NAN
        : real.is_infinite ? INFINITY
                           : ldexpl((long double)real.high * 0x1p64L + real.low, real.exponent);
    return real.negative ? -magnitude : magnitude;
}

static long double value_at(const struct array *array, size_t index)
{
    size_t size = fpcmp_types[array->type].size;
    const char *bytes = array->bytes.bytes + index * size;
    union element element = {{0}};
    memcpy(&element, bytes, size);
    for (size_t i = 0; array->is_swapped && i < size; i++)
        element.bytes[i] = (unsigned char)bytes[size - 1 - i];
    if (array->type == FPCMP_F32)
        return element.single;
    if (array->type == FPCMP_F64)
        return element.twice;
    return array->type == FPCMP_F80 && LDBL_MANT_DIG == 64 ? element.longest
                                                           : unpack(array->type, &element);
}

/* A test that widens itself may write any type, so the file's length beside strict's tells. */
static enum fpcmp_type widened_type(const struct measuring *measuring, const struct values *values,
                                    size_t index, size_t length)
{
    const struct captured *strict =
        &experiment_baseline(measuring->experiment)->observation.captured;
    enum fpcmp_type type = measuring->typed->type;
    struct stat status;
    if (index >= strict->outputs.count || stat(strict->outputs.items[index].path, &status) != 0 ||
        (size_t)status.st_size == length)
        return type;
    return type == FPCMP_F32 && 2 * (size_t)status.st_size == length ? FPCMP_F64
                                                                     : values->wide_type;
}

static bool read_array(struct measuring *measuring, struct arena *scratch,
                       const struct values *values, size_t index, struct array *array)
{
    const struct captured_output *output = &values->captured.outputs.items[index];
    *array = (struct array){.bytes = {.arena = scratch},
                            .type = measuring->typed ? measuring->typed->type : output->type,
                            .is_swapped = values->captured.big_endian !=
                                          (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__)};
    struct error error;
    if (!file_read(output->path, LARGEST_ARRAY, &array->bytes, &error))
        return false;
    if (measuring->typed && fpcmp_types[array->type].exponent_bits &&
        values->wide_type != FPCMP_F64)
        array->type = widened_type(measuring, values, index, array->bytes.length);
    return true;
}

static size_t count_of(const struct array *array)
{
    return array->bytes.length / fpcmp_types[array->type].size;
}

static struct field_distance measure_arrays(const struct array *own, const struct array *reference)
{
    long double scale = 0, apart = 0;
    for (size_t i = 0, count = count_of(own); i < count; i++) {
        long double value = value_at(own, i), expected = value_at(reference, i);
        long double difference = fabsl(value - expected);
        if (isfinite(expected) && fabsl(expected) > scale)
            scale = fabsl(expected);
        if (difference > apart)
            apart = difference;
        if (!isnan(value) != !isnan(expected))
            apart = INFINITY;
    }
    struct field_distance field = {.is_real = fpcmp_types[own->type].exponent_bits,
                                   .scale = (double)fminl(scale, DBL_MAX),
                                   .apart = (double)apart};
    field.last_digit = fmax(step_of(own->type, field.scale), step_of(reference->type, field.scale));
    return field;
}

static void add_array(struct measuring *measuring, const struct values *own,
                      const struct values *reference, size_t index)
{
    struct arena *arena = measuring->experiment->arena, scratch = {0};
    const char *name = own->captured.outputs.items[index].name;
    struct array arrays[2];
    if (read_array(measuring, &scratch, own, index, &arrays[0]) &&
        read_array(measuring, &scratch, reference, index, &arrays[1]) &&
        count_of(&arrays[0]) == count_of(&arrays[1])) {
        struct field_distance field = measure_arrays(&arrays[0], &arrays[1]);
        field.key = text_format(arena, "%zu", index);
        field.name = name;
        ARRAY_PUSH(arena, measuring->distance->fields, field);
    } else {
        measuring->distance->mismatch = text_format(arena, "%s has another length", name);
    }
    arena_free(&scratch);
}

static const char *name_field(struct arena *arena, const char *output,
                              const struct fpcmp_field *seen)
{
    if (seen->column_name)
        return text_format(arena, "column %s of %s", seen->column_name, output);
    if (!seen->line_pattern)
        return output;
    return text_format(arena, "{output: %s, line: '%s', column: %u}", output, seen->line_pattern,
                       seen->column);
}

static void add_field(void *context, const char *output, const struct fpcmp_field *seen)
{
    struct measuring *measuring = context;
    struct arena *arena = measuring->experiment->arena;
    struct field_distance field = {
        .key = text_format(arena, "%s\n%u\n%s", output, seen->column, seen->line_pattern ?: ""),
        .name = name_field(arena, output, seen),
        .scale = seen->scale,
        .apart = seen->max_error[FPCMP_ABS],
        .last_digit = 1,
        .is_text = true,
        .is_real = seen->fractional,
    };
    if (seen->fractional) {
        field.last_digit =
            step_of(measuring->typed ? measuring->typed->type : FPCMP_F64, seen->scale);
        if (seen->printed_digits && seen->scale > 0)
            field.last_digit = fmax(field.last_digit,
                                    pow(10, floor(log10(seen->scale)) + 1 - seen->printed_digits));
    }
    ARRAY_PUSH(arena, measuring->distance->fields, field);
}

/* Any number will do, so that the comparison reaches the end. What the user ignores stays so. */
static struct trial trial_of(struct arena *arena, const struct trial *rules,
                             const struct values *values, size_t index)
{
    struct trial trial = {.name = values->name, .observation.captured = values->captured};
    trial.observation.captured.outputs.items += index;
    trial.observation.captured.outputs.count = 1;
    ARRAY_EACH (given, rules->tolerances) {
        struct output_tolerance any = {
            given->output,
            {.bound = {[FPCMP_ABS] = ANY_NUMBER}, .scale = SCALE_FIELD, .ignore_whitespace = true}};
        ARRAY_EACH (rule, given->tolerance.fields)
            ARRAY_PUSH(arena, any.tolerance.fields, *rule);
        ARRAY_PUSH(arena, trial.tolerances, any);
    }
    return trial;
}

static void add_text(struct measuring *measuring, const struct trial *rules,
                     const struct values *own, const struct values *reference, size_t index)
{
    struct arena *arena = measuring->experiment->arena;
    struct trial actual = trial_of(arena, rules, own, index);
    struct trial trusted = trial_of(arena, rules, reference, index);
    struct comparison comparison = captured_compare(measuring->experiment, &actual, &trusted,
                                                    &(struct field_listener){add_field, measuring});
    if (!comparison.made || comparison.errors_unknown)
        measuring->distance->mismatch = text_format(arena, "more than numbers differ in %s",
                                                    own->captured.outputs.items[index].name);
}

static const struct output *find_typed(const struct test *test, const char *name)
{
    ARRAY_EACH (output, test->outputs)
        if (test->kind == TEST_PROGRAM && text_equal(output->name, name))
            return output;
    return NULL;
}

struct distance distance_measure(const struct experiment *experiment, const struct trial *rules,
                                 const struct values *own, const struct values *reference)
{
    struct distance distance = {0};
    struct measuring measuring = {experiment, &distance, NULL};
    size_t count = own->captured.outputs.count;
    if (!own->captured.is_whole || !reference->captured.is_whole)
        distance.mismatch = "its outputs did not reach this machine";
    else if (count != reference->captured.outputs.count)
        distance.mismatch = "it has other outputs";
    for (size_t i = 0; i < count && !distance.mismatch; i++) {
        measuring.typed = find_typed(experiment->test, own->captured.outputs.items[i].name);
        if (experiment->test->kind == TEST_KERNEL ||
            (measuring.typed && measuring.typed->format == FPCMP_RAW))
            add_array(&measuring, own, reference, i);
        else
            add_text(&measuring, rules, own, reference, i);
    }
    if (distance.mismatch)
        distance.fields.count = 0;
    ARRAY_EACH (field, distance.fields)
        table_put(experiment->arena, &distance.by_key, field->key, field);
    return distance;
}

const struct field_distance *distance_find(const struct distance *distance, const char *key)
{
    return table_get(&distance->by_key, key);
}

double distance_share(const struct field_distance *field)
{
    return field->apart > 0 ? field->apart / field->scale : 0;
}

const struct field_distance *distance_worst(const struct distance *distance)
{
    const struct field_distance *worst = NULL;
    ARRAY_EACH (field, distance->fields)
        if (!worst || distance_share(field) > distance_share(worst))
            worst = field;
    return worst;
}

double distance_error(const struct distance *distance)
{
    return distance->fields.count ? distance_share(distance_worst(distance)) : 0;
}

bool distance_has_reals(const struct distance *distance)
{
    ARRAY_EACH (field, distance->fields)
        if (field->is_real)
            return true;
    return false;
}
