/* Writing the lines of an export. Each but a row is an object with one member, named for its kind.
 */
#ifndef SERVER_ARCHIVE_LINES_H
#define SERVER_ARCHIVE_LINES_H

#include "protocol/error.h"
#include "protocol/json_write.h"

enum {
    ARCHIVE_FORMAT = 1,
};

/* What comes between these is the member's value. */
static inline void line_begin(ecs_buffer *out, const char *kind)
{
    buffer_append_byte(out, '{');
    json_key(out, kind);
}

static inline void line_end(ecs_buffer *out)
{
    buffer_append_text(out, "}\n");
}

/* The same for a value that is an object, with its members between them. */
static inline void line_begin_object(ecs_buffer *out, const char *kind)
{
    line_begin(out, kind);
    buffer_append_byte(out, '{');
}

static inline void line_end_object(ecs_buffer *out)
{
    json_close(out, '}');
    line_end(out);
}

/* `entity` is alive, and `error` is clear. Fails if the row has a value that no import would take.
 */
ECS_NODISCARD bool line_write_row(ecs_world *world, ecs_entity entity, ecs_buffer *out,
                                  rpc_error *error);

/* Fails if the world has a property that no import would take. */
ECS_NODISCARD bool line_check_properties(const ecs_world *world, rpc_error *error);

/* The line that shows that the file is whole. */
void line_write_last(ecs_buffer *out);

#endif
