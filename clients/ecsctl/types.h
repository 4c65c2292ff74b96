/* Prints a room's schema as a TypeScript module, for the generic of the client's `connect`. A name
 * is only ever a property's key and a query a string literal, so neither can become code. */
#ifndef ECSCTL_TYPES_H
#define ECSCTL_TYPES_H

#include "clients/ecsctl/output.h"

/* `schema` is the result of the method of that name. */
ECS_NODISCARD ctl_status types_print(const cJSON *schema);

#endif
