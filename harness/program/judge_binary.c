/* The digest of an output that has a binary type. */
#include "../../fpcmp/array_file.h"
#include "judge_files.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* Yields `layout`, then the elements: little-endian, with every NaN as the positive quiet one. */
struct elements {
    char layout[JUDGE_TEXT_SIZE];
    size_t layout_given, width;
    struct judge_prefix data;
    const struct fpcmp_type_facts *type;
    bool big_endian;
};

static uint64_t settle_nan(uint64_t bits, const struct fpcmp_type_facts *type)
{
    if (!type->exponent_bits)
        return bits;
    uint64_t infinity = ((UINT64_C(1) << type->exponent_bits) - 1) << type->fraction_bits;
    uint64_t magnitude = bits & (UINT64_MAX >> (65 - 8 * type->size));
    return magnitude > infinity ? infinity | UINT64_C(1) << (type->fraction_bits - 1) : bits;
}

static ptrdiff_t read_elements(void *context, void *buffer, size_t size)
{
    struct elements *elements = context;
    size_t width = elements->width;
    size_t length = strnlen(elements->layout + elements->layout_given, size);
    memcpy(buffer, elements->layout + elements->layout_given, length);
    elements->layout_given += length;
    if (length)
        return (ptrdiff_t)length;

    ptrdiff_t got = judge_read_prefix(&elements->data, buffer, size - size % width);
    if (got < 0 || (size_t)got % width)
        return -1;
    for (unsigned char *at = buffer, *end = at + got; at < end; at += width) {
        uint64_t bits = 0;
        for (size_t i = 0; i < width; i++)
            bits = bits << 8 | at[elements->big_endian ? i : width - 1 - i];
        bits = settle_nan(bits, elements->type);
        for (size_t i = 0; i < width; i++)
            at[i] = (unsigned char)(bits >> 8 * i);
    }
    return got;
}

/* Reads up to the values. Stored digests depend on every byte of the layout. */
static bool read_header(enum fpcmp_format format, struct elements *elements)
{
    char message[FPCMP_MESSAGE_SIZE] = "";
    struct fpcmp_input input = {.name = "", .fd = elements->data.file};
    struct fpcmp_array_file *file = calloc(1, sizeof *file);
    if (!file)
        return false;
    file->input = &input;
    file->message = message;
    file->channels = 1;
    bool is_read = format == FPCMP_NPY ? fpcmp_npy_begin(file) : fpcmp_wav_begin(file);

    elements->type = &fpcmp_types[file->type];
    elements->width = file->stored_size;
    elements->big_endian = file->big_endian;
    if (file->frames != FPCMP_UNTIL_END)
        elements->data.left = file->frames * file->channels * file->stored_size;
    judge_say(elements->layout, "%s %d %d %d %u %u %lu", elements->type->name, file->is_complex,
              file->is_boolean, file->fortran_order, file->channels, file->sample_bits,
              (unsigned long)file->rate);
    for (unsigned i = 0; i < file->rank; i++)
        judge_say(elements->layout, " %llu", (unsigned long long)file->shape[i]);
    judge_say(elements->layout, "\n");
    free(file);
    return is_read;
}

bool judge_digest_binary(const struct judge *judge, const struct judge_file *file, int descriptor,
                         char digest[JUDGE_DIGEST_SIZE], bool *blank)
{
    struct elements elements = {
        .data = {descriptor, UINT64_MAX},
        .type = &fpcmp_types[file->format == FPCMP_RAW ? file->type : FPCMP_U8],
        .big_endian = judge->big_endian,
    };
    elements.width = elements.type->size;
    if ((file->format == FPCMP_NPY || file->format == FPCMP_WAV) &&
        !read_header(file->format, &elements))
        return false;
    struct stat status;
    *blank = !elements.data.left || (fstat(descriptor, &status) == 0 && status.st_size == 0);
    return judge->machine.hash(read_elements, &elements, digest);
}
