/* The words that could come next in a line. What needs the daemon is asked for afresh each time, in
 * a bounded way, and is left out if it cannot be had. */
#ifndef ECSCTL_SHELL_VOCABULARY_H
#define ECSCTL_SHELL_VOCABULARY_H

#include "clients/ecsctl/command.h"
#include "ecs/base/array.h"

enum {
    MOST_OFFERS = 200,
};

typedef struct {
    ctl_session *session;
    const char *stem; /* what each word must begin with */
    ARRAY(const char *) words;
    bool is_partial; /* there may be others */
    arena memory;
} offers;

/* Each adds the words of its kind that begin with the stem. */
void offer_commands(offers *found);
void offer_params(offers *found, const rpc_method *about);
void offer_values(offers *found, const rpc_method *about, const rpc_param *param);
void offer_entities(offers *found);

/* Definitions; or once the stem has a dot, `Definition.field`. */
void offer_definitions(offers *found);

/* The fields of one definition. */
void offer_fields(offers *found, const char *definition);

#endif
