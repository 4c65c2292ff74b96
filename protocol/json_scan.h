/* The strict pass over a JSON text, before cJSON sees it. It checks each token, and leaves their
 * order to cJSON. Integers and lists of them it reads itself, and withholds. */
#ifndef PROTOCOL_JSON_SCAN_H
#define PROTOCOL_JSON_SCAN_H

#include "protocol/json_read.h"

typedef struct withheld_value withheld_value;

/* Start with the first four members. */
typedef struct {
    const char *start;
    const char *at;
    const char *end;
    rpc_error *error;
    char *shown; /* if it is set, the copy of the text that cJSON is given */
    size_t nulls;
    withheld_value *withheld;
    withheld_value **last_link;
} json_scanner;

static inline bool json_is_space(char c)
{
    return c == ' ' || c == '\t' || c == '\r' || c == '\n';
}

/* Gives false if the text is not worth showing to cJSON. It can record an error even so. */
ECS_NODISCARD bool json_scan(json_scanner *in, size_t max_nesting);

/* Puts what was withheld into the tree that cJSON has built, which may be NULL. */
void json_scan_restore(json_scanner *in, cJSON *tree);

/* Records a parse error at this place, and gives false. */
bool json_scan_refuse(const json_scanner *in, const char *at, const char *fault);

#endif
