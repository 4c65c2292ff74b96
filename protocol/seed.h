/* What a room's random numbers follow from.
 *
 * Each number starts as a quick hash of the seed and of the occasion on which it is drawn. That is
 * all that a seed which is a number is worth, since it could be searched for. A seed which is a
 * secret also enciphers each hash with AES-128, so that no number tells of the seed, or of another.
 */
#ifndef PROTOCOL_SEED_H
#define PROTOCOL_SEED_H

#include <openssl/types.h>

#include "ecs/base/memory.h"

enum {
    SEED_SECRET_BYTES = 16,
    SEED_SECRET_DIGITS = 2 * SEED_SECRET_BYTES,
};

/* All zeroes is the number 0. */
typedef struct {
    uint64_t number; /* of a secret, its hash */
    bool is_secret;
    unsigned char secret[SEED_SECRET_BYTES];
    EVP_CIPHER_CTX *cipher; /* NULL until it is needed */
} rpc_seed;

/* As JSON: a whole number, or a secret's lower-case hexadecimal digits in a string. */
typedef struct {
    char json[SEED_SECRET_DIGITS + sizeof "\"\""];
} rpc_seed_text;

bool rpc_seed_is_secret(const char *digits);
rpc_seed_text rpc_seed_pick(void);
rpc_seed_text rpc_seed_write(const rpc_seed *seed);

/* Replaces the seed. `json` may be NULL, for 0. */
void rpc_seed_read(rpc_seed *seed, const char *json);

/* Frees the cipher. The seed stays as it is. */
void rpc_seed_tidy(rpc_seed *seed);

/* Makes hashes into the numbers of this rpc_seed, in place. Gives false without memory. */
ECS_NODISCARD bool rpc_seed_conceal(void *seed, uint64_t *hashes, size_t count);

#endif
