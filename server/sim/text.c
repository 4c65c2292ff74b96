#include "server/sim/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "protocol/json_write.h"

static char *keep(rpc_error *error, const char *text, size_t length)
{
    char *kept = text ? arena_copy_text(error->memory, text, length) : NULL;
    if (!kept)
        (void)rpc_fail_no_memory(error);
    return kept;
}

char *text_format(rpc_error *error, const char *format, ...)
{
    char *text;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    if (length < 0)
        return keep(error, NULL, 0);
    char *kept = keep(error, text, (size_t)length);
    free(text);
    return kept;
}

char *text_of_json(rpc_error *error, const cJSON *value)
{
    ecs_buffer text = {0};
    json_tree(&text, value);
    char *kept = keep(error, text.failed ? NULL : text.data, text.size);
    ecs_buffer_clear(&text);
    return kept;
}

const char *error_with_suggestion(const rpc_error *error)
{
    const char *whole = error->suggestion ? text_format(&(rpc_error){.memory = error->memory},
                                                        "%s; did you mean \"%s\"?", error->message,
                                                        error->suggestion)
                                          : NULL;
    return whole ? whole : error->message;
}
