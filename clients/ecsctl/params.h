/* Reads the words after a method's name as its params. `--name value` and `--name=value` set one
 * by name, and the bare words fill the others in the table's order. After `--` all are bare. */
#ifndef ECSCTL_PARAMS_H
#define ECSCTL_PARAMS_H

#include "protocol/method.h"

/* `words` ends with NULL. Gives an object that passes the method's checks, in the error's arena;
 * or NULL. */
const cJSON *params_from_words(const rpc_method *method, const char *const *words,
                               rpc_error *error);

/* The param with this name, in which `-` is as good as `_`; or NULL. */
const rpc_param *params_named(const rpc_method *method, const char *typed, size_t length);

/* The param X_snapshot, which may stand instead of the tick X; or NULL. */
const rpc_param *params_snapshot_for(const rpc_method *method, const rpc_param *tick);

#endif
