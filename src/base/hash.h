/* FNV-1a, which tells files and names apart but is no defence against forgery. Its values are
 * stored, so it must never change. */
#ifndef RT_BASE_HASH_H
#define RT_BASE_HASH_H

#include <stddef.h>
#include <stdint.h>

#define RT_HASH_START UINT64_C(0xcbf29ce484222325)

static inline uint64_t rt_hash(uint64_t hash, const void *data, size_t size)
{
    for (size_t i = 0; i < size; i++)
        hash = (hash ^ ((const unsigned char *)data)[i]) * UINT64_C(0x100000001b3);
    return hash;
}

#endif
