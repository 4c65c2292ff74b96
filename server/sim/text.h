/* Texts that last as long as an error's arena. */
#ifndef SERVER_SIM_TEXT_H
#define SERVER_SIM_TEXT_H

#include "protocol/json_read.h"

/* These give NULL, with an error, for want of memory. */
PRINTF_LIKE(2) char *text_format(rpc_error *error, const char *format, ...);
char *text_of_json(rpc_error *error, const cJSON *value);

/* Its message, and any suggestion, as one sentence. */
const char *error_with_suggestion(const rpc_error *error);

#endif
