#include "execute/record.h"

#include <stdio.h>
#include <string.h>

enum {
    MARKER_LENGTH = sizeof FPK_MARKER - 1
};

static void keep_noise(struct record_scanner *scanner, char character)
{
    if (scanner->noise_length == sizeof scanner->noise) {
        memcpy(scanner->noise, scanner->noise + NOISE_KEPT, NOISE_KEPT);
        scanner->noise_length = NOISE_KEPT;
    }
    scanner->noise[scanner->noise_length++] = character;
}

static void look_for_marker(struct record_scanner *scanner, char character)
{
    if (character != FPK_MARKER[scanner->marker_seen]) {
        for (size_t i = 0; i < scanner->marker_seen; i++)
            keep_noise(scanner, FPK_MARKER[i]);
        scanner->noise_bytes += scanner->marker_seen;
        scanner->marker_seen = 0;
    }
    if (character == FPK_MARKER[scanner->marker_seen]) {
        scanner->marker_seen++;
        scanner->length = scanner->bits = scanner->bit_count = 0;
    } else {
        keep_noise(scanner, character);
        scanner->noise_bytes++;
    }
}

static bool take_digit(struct record_scanner *scanner, char character)
{
    const char *digits = FPK_BASE64, *digit = character ? strchr(digits, character) : NULL;
    if (!digit || scanner->length == sizeof scanner->bytes)
        return false;
    scanner->bits = (scanner->bits << 6 | (unsigned)(digit - digits)) & 0xffff;
    scanner->bit_count += 6;
    if (scanner->bit_count >= 8) {
        scanner->bit_count -= 8;
        scanner->bytes[scanner->length++] = (unsigned char)(scanner->bits >> scanner->bit_count);
    }
    return true;
}

/* A CRC that has taken in its own value is zero. */
static bool open_record(const struct record_scanner *scanner, struct record *record)
{
    /* A step is linear in its byte, so two small tables stand for its eight shifts. */
    uint64_t low[16], high[16], checksum = scanner->key;
    for (unsigned char half = 0; half < 16; half++) {
        low[half] = fpk_checksum_add(0, half);
        high[half] = fpk_checksum_add(0, (unsigned char)(half << 4));
    }
    for (size_t i = 0; i < scanner->length; i++) {
        checksum ^= scanner->bytes[i];
        checksum = checksum >> 8 ^ low[checksum & 15] ^ high[checksum >> 4 & 15];
    }
    if (scanner->length <= FPK_CHECKSUM_BYTES || checksum != 0)
        return false;
    *record = (struct record){.next = scanner->bytes,
                              .end = scanner->bytes + scanner->length - FPK_CHECKSUM_BYTES};
    record->type = (enum fpk_record_type)record_number_below(record, FPK_RECORD_TYPES);
    return !record->malformed;
}

bool record_scan(struct record_scanner *scanner, const char **cursor, const char *end,
                 struct record *record)
{
    while (*cursor < end) {
        char character = *(*cursor)++;
        if (scanner->marker_seen < MARKER_LENGTH) {
            look_for_marker(scanner, character);
        } else if (!take_digit(scanner, character)) {
            bool good = open_record(scanner, record);
            scanner->marker_seen = character == FPK_MARKER[0];
            if (good)
                return true;
            scanner->damaged++;
            scanner->noise_bytes += MARKER_LENGTH + scanner->length;
        }
    }
    return false;
}

const char *record_noise(struct arena *arena, const struct record_scanner *scanner)
{
    size_t length = scanner->noise_length < NOISE_KEPT ? scanner->noise_length : NOISE_KEPT;
    struct text noise = {.arena = arena};
    for (size_t i = scanner->noise_length - length; i < scanner->noise_length; i++)
        if (scanner->noise[i] && scanner->noise[i] != '\r')
            text_append_bytes(&noise, &scanner->noise[i], 1);
    return text_printable(arena, text_trim(arena, text_string(&noise)));
}

void record_forget_noise(struct record_scanner *scanner)
{
    scanner->noise_length = 0;
}

uint64_t record_number(struct record *record)
{
    uint64_t number = 0;
    for (unsigned shift = 0; shift < 64 && record->next < record->end; shift += 7) {
        unsigned char byte = *record->next++;
        number |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80)
            return number;
    }
    record->malformed = true;
    return 0;
}

uint64_t record_number_below(struct record *record, uint64_t limit)
{
    uint64_t number = record_number(record);
    record->malformed |= number >= limit;
    return number < limit ? number : 0;
}

static const unsigned char *take_bytes(struct record *record, size_t *length)
{
    uint64_t claimed = record_number(record);
    bool fits = claimed <= (uint64_t)(record->end - record->next);
    record->malformed |= !fits;
    *length = fits ? (size_t)claimed : 0;
    record->next += *length;
    return record->next - *length;
}

struct text record_bytes(struct arena *arena, struct record *record)
{
    struct text text = {.arena = arena};
    size_t length = 0;
    const unsigned char *bytes = take_bytes(record, &length);
    text_append_bytes(&text, bytes, length);
    return text;
}

void record_digest(struct record *record, char hex[2 * FPK_DIGEST_BYTES + 1])
{
    size_t length = 0;
    const unsigned char *bytes = take_bytes(record, &length);
    record->malformed |= length != FPK_DIGEST_BYTES;
    hex[0] = '\0';
    for (size_t i = 0; !record->malformed && i < length; i++)
        snprintf(hex + 2 * i, 3, "%02x", bytes[i]);
}

bool record_was_whole(const struct record *record)
{
    return !record->malformed && record->next == record->end;
}
