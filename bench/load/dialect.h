/* How to ask one kind of server for edges. Every reply, in every dialect, is a single line. */
#ifndef BENCH_LOAD_DIALECT_H
#define BENCH_LOAD_DIALECT_H

#include <stdio.h>

#include "bench/load/edges.h"

typedef struct {
    const char *name;

    /* Writes what a connection must say first, and gives the number of replies to expect. */
    size_t (*write_greeting)(FILE *out);

    /* Ends the process unless the reply accepts the greeting. */
    void (*check_greeting)(const char *reply);

    /* Writes one request for all the edges, and gives the number of replies to expect. */
    size_t (*write_request)(FILE *out, size_t id, const edge *edges, size_t count);

    /* Gives the number of changes that a reply to request `id` reports, or ends the process. */
    size_t (*read_reply)(const char *reply, size_t id);

    size_t changes_per_new_edge;
} dialect;

/* The `relate` method, on the relation Likes of the room "bench". The token is in ECSD_TOKEN. */
extern const dialect dialect_ecsd;

/* The function in relate.lua, called for each edge. */
extern const dialect dialect_valkey_function;

/* An SADD into each of the two indexes, for each edge: no checks and no atomicity. */
extern const dialect dialect_valkey_sadd;

#endif
