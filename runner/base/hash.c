#include "base/hash.h"

#include <fcntl.h>
#include <openssl/err.h>
#include <openssl/evp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* A digest that libcrypto could not compute must never be compared with another. */
static void require(bool succeeded)
{
    if (!succeeded) {
        fputs("fprepro: libcrypto cannot compute a digest:\n", stderr);
        ERR_print_errors_fp(stderr);
        _Exit(2);
    }
}

struct hash hash_begin(void)
{
    struct hash hash = {EVP_MD_CTX_new()};
    require(hash.state && EVP_DigestInit_ex(hash.state, EVP_sha256(), NULL));
    return hash;
}

void hash_add_bytes(struct hash *hash, const void *bytes, size_t length)
{
    require(EVP_DigestUpdate(hash->state, bytes, length));
}

struct digest hash_end(struct hash *hash)
{
    unsigned char bytes[32];
    require(EVP_DigestFinal_ex(hash->state, bytes, NULL));
    EVP_MD_CTX_free(hash->state);
    hash->state = NULL;

    struct digest digest = {""};
    for (size_t i = 0; i < sizeof bytes; i++) {
        digest.hex[2 * i] = "0123456789abcdef"[bytes[i] >> 4];
        digest.hex[2 * i + 1] = "0123456789abcdef"[bytes[i] & 15];
    }
    return digest;
}

void hash_add_field(struct hash *hash, const char *tag, const char *value)
{
    hash_add_bytes(hash, tag, strlen(tag) + 1);
    hash_add_bytes(hash, value, strlen(value) + 1);
}

void hash_add_words(struct hash *hash, const char *tag, struct words words)
{
    ARRAY_EACH (word, words)
        hash_add_field(hash, tag, *word);
    hash_add_field(hash, "end", tag);
}

struct digest hash_bytes(const void *bytes, size_t length)
{
    struct hash hash = hash_begin();
    hash_add_bytes(&hash, bytes, length);
    return hash_end(&hash);
}

typedef void block_reader(void *state, const void *bytes, size_t length);

static bool read_blocks(const char *path, block_reader *add, void *state)
{
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0)
        return false;
    char block[65536];
    ssize_t length;
    while ((length = read(file, block, sizeof block)) > 0)
        add(state, block, (size_t)length);
    close(file);
    return length == 0;
}

static void add_to_hash(void *hash, const void *bytes, size_t length)
{
    hash_add_bytes(hash, bytes, length);
}

struct digest hash_file(const char *path)
{
    struct hash hash = hash_begin();
    bool whole = read_blocks(path, add_to_hash, &hash);
    struct digest digest = hash_end(&hash);
    return whole ? digest : (struct digest){""};
}

static void add_to_gmac(void *cipher, const void *bytes, size_t length)
{
    int written;
    require(EVP_EncryptUpdate(cipher, NULL, &written, bytes, (int)length));
}

struct digest hash_file_quickly(const char *path)
{
    static const unsigned char key[16] = {0}, nonce[12] = {0};
    EVP_CIPHER_CTX *cipher = EVP_CIPHER_CTX_new();
    require(cipher && EVP_EncryptInit_ex(cipher, EVP_aes_128_gcm(), NULL, key, nonce));
    bool whole = read_blocks(path, add_to_gmac, cipher);

    unsigned char tag[16];
    int written;
    require(EVP_EncryptFinal_ex(cipher, tag, &written) &&
            EVP_CIPHER_CTX_ctrl(cipher, EVP_CTRL_GCM_GET_TAG, sizeof tag, tag));
    EVP_CIPHER_CTX_free(cipher);
    return whole ? hash_bytes(tag, sizeof tag) : (struct digest){""};
}

bool digest_equal(const struct digest *left, const struct digest *right)
{
    return left->hex[0] && strcmp(left->hex, right->hex) == 0;
}
