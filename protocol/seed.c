#include "protocol/seed.h"

#include <inttypes.h>
#include <openssl/crypto.h>
#include <openssl/evp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "ecs/base/hash.h"

enum {
    BLOCKS_AT_ONCE = 64,
};

static const char hex_digits[] = "0123456789abcdef";

bool rpc_seed_is_secret(const char *digits)
{
    return strspn(digits, hex_digits) == SEED_SECRET_DIGITS && !digits[SEED_SECRET_DIGITS];
}

rpc_seed_text rpc_seed_pick(void)
{
    rpc_seed picked = {.is_secret = true};
    arc4random_buf(picked.secret, sizeof picked.secret);
    return rpc_seed_write(&picked);
}

rpc_seed_text rpc_seed_write(const rpc_seed *seed)
{
    rpc_seed_text text = {""};
    if (!seed->is_secret) {
        snprintf(text.json, sizeof text.json, "%" PRIu64, seed->number);
        return text;
    }
    char *end = text.json;
    *end++ = '"';
    for (size_t i = 0; i < SEED_SECRET_BYTES; i++) {
        *end++ = hex_digits[seed->secret[i] >> 4];
        *end++ = hex_digits[seed->secret[i] & 0xf];
    }
    *end = '"';
    return text;
}

void rpc_seed_read(rpc_seed *seed, const char *json)
{
    rpc_seed_tidy(seed);
    if (!json || *json != '"' || strspn(json + 1, hex_digits) != SEED_SECRET_DIGITS) {
        *seed = (rpc_seed){.number = json ? (uint64_t)strtod(json, NULL) : 0};
        return;
    }
    seed->is_secret = true;
    const unsigned char *digit = (const unsigned char *)json + 1;
    for (size_t i = 0; i < SEED_SECRET_BYTES; i++, digit += 2)
        seed->secret[i] =
            (unsigned char)(OPENSSL_hexchar2int(digit[0]) << 4 | OPENSSL_hexchar2int(digit[1]));
    seed->number = hash_bytes(seed->secret, sizeof seed->secret, 0);
}

void rpc_seed_tidy(rpc_seed *seed)
{
    EVP_CIPHER_CTX_free(seed->cipher);
    seed->cipher = NULL;
}

/* Each block stands alone, since a number must not depend on which were drawn before it. */
static bool obtain_cipher(rpc_seed *seed)
{
    if (seed->cipher)
        return true;
    seed->cipher = EVP_CIPHER_CTX_new();
    if (seed->cipher &&
        !EVP_EncryptInit_ex(seed->cipher, EVP_aes_128_ecb(), NULL, seed->secret, NULL))
        rpc_seed_tidy(seed);
    return seed->cipher != NULL;
}

static bool encipher(EVP_CIPHER_CTX *cipher, uint64_t *hashes, size_t count)
{
    uint64_t blocks[BLOCKS_AT_ONCE][2];
    for (size_t i = 0; i < count; i++) {
        blocks[i][0] = hashes[i];
        blocks[i][1] = 0;
    }
    unsigned char *bytes = (unsigned char *)blocks;
    int size = (int)(count * sizeof *blocks);
    if (!EVP_EncryptUpdate(cipher, bytes, &size, bytes, size))
        return false;
    for (size_t i = 0; i < count; i++)
        hashes[i] = blocks[i][0];
    return true;
}

bool rpc_seed_conceal(void *seed, uint64_t *hashes, size_t count)
{
    rpc_seed *self = seed;
    for (size_t done = 0; self->is_secret && done < count; done += BLOCKS_AT_ONCE) {
        if (!obtain_cipher(self) ||
            !encipher(self->cipher, hashes + done, size_min(count - done, BLOCKS_AT_ONCE)))
            return false;
    }
    return true;
}
