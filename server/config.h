/* The daemon's options, from its command line and its environment. */
#ifndef SERVER_CONFIG_H
#define SERVER_CONFIG_H

#include <stddef.h>

typedef struct {
    const char *data; /* NULL for the default */
    const char *listen;
    const char *scripts; /* NULL if rooms can have none */
    size_t threads;
    size_t snapshot_after;

    size_t max_message;
    size_t max_stranger_message;
    size_t max_player_message;
    size_t max_player_rate;
    size_t max_headers;
    size_t auth_timeout; /* in seconds, as are the next two */
    size_t idle_timeout;
    size_t ping_interval;
    size_t max_nesting;
    size_t max_reply;
    size_t max_output;
    size_t max_query_steps;
    size_t max_entities;
    size_t max_room_memory;
    size_t max_script_memory;
    size_t max_script_steps;
    size_t max_script_time; /* in milliseconds */
    size_t max_player_subscriptions;
} config;

typedef enum {
    CONFIG_RUN,
    CONFIG_ANSWERED, /* --help or --version */
    CONFIG_REFUSED,  /* the reason has been printed */
} config_outcome;

config_outcome config_read(config *settings, int argc, char **argv);

#endif
