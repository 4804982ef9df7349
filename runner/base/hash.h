/* Digests on the host, through libcrypto: SHA-256, unless said otherwise. */
#ifndef BASE_HASH_H
#define BASE_HASH_H

#include "base/words.h"

/* 64 lower-case hex digits, or "" for none. */
struct digest {
    char hex[65];
};

/* Begin, add, end. Ending frees it. */
struct hash {
    struct evp_md_ctx_st *state;
};

struct hash hash_begin(void);
void hash_add_bytes(struct hash *hash, const void *bytes, size_t length);
struct digest hash_end(struct hash *hash);

/* For keys: each field is tagged and delimited, so that no two lists of fields hash alike. */
void hash_add_field(struct hash *hash, const char *tag, const char *value);
void hash_add_words(struct hash *hash, const char *tag, struct words words);

struct digest hash_bytes(const void *bytes, size_t length);

/* The digest is "" where the file cannot be read. */
struct digest hash_file(const char *path);

/* The same by GMAC, which takes a tenth of the time, for the compilers and libraries that each run
 * reads whole. Its key is no secret, so it shows any change but one that was forged to hide. */
struct digest hash_file_quickly(const char *path);

bool digest_equal(const struct digest *left, const struct digest *right);

#endif
