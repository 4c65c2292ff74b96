/* Hashes for tables, checksums and digests. Stored data depends on hash_bytes() not changing. */
#ifndef ECS_BASE_HASH_H
#define ECS_BASE_HASH_H

#include <stddef.h>
#include <stdint.h>

uint64_t hash_bytes(const void *bytes, size_t size, uint64_t seed);
uint64_t hash_text(const char *text, uint64_t seed);

/* Spreads every bit of an integer key over the result, by folding a wide product. */
static inline uint64_t hash_mix(uint64_t key)
{
    __extension__ unsigned __int128 product = (unsigned __int128)key * 0x9e3779b97f4a7c15U;
    return (uint64_t)product ^ (uint64_t)(product >> 64);
}

static inline uint64_t pair_key(uint32_t high, uint32_t low)
{
    return (uint64_t)high << 32 | low;
}

#endif
