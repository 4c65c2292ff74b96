/* Turns one word of a command line into the JSON that its param's type calls for. */
#ifndef ECSCTL_CONVERT_H
#define ECSCTL_CONVERT_H

#include "protocol/method.h"

/* Appends one sound JSON value. Whether that suits the param is for rpc_check_params() to say. */
ECS_NODISCARD bool convert_word(ecs_buffer *out, const rpc_param *param, const char *word,
                                rpc_error *error);

/* How a value of this type is written, for help: "REF", "NAME,..." and so on. */
const char *convert_placeholder(rpc_type type);

#endif
