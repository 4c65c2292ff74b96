#include "server/archive/splitter.h"

static const char byte_order_mark[] = "\xef\xbb\xbf";

static const char *stray_fault(char byte)
{
    switch ((unsigned char)byte) {
    case '[':
        return "the file holds objects one after another, not an array of them: jq -c '.[]' "
               "converts it";
    case ',':
        return "no comma comes between the objects";
    case '#':
    case '/':
        return "JSON has no comments";
    case '}':
    case ']':
        return "a bracket closes nothing";
    case 0x00:
    case 0xfe:
    case 0xff:
        return "the file is not UTF-8 text; if it is UTF-16, save it as UTF-8";
    default:
        return "expected a JSON object, which starts with {";
    }
}

/* Stops at the next opening brace. Files that were joined may each have a byte-order mark. */
static bool skip_gap(splitter *self, text_span *input, rpc_error *error)
{
    for (; input->size > 0; input->data++, input->size--) {
        char byte = *input->data;
        self->line = self->newlines + 1;
        if (byte == byte_order_mark[self->mark_bytes])
            self->mark_bytes = (self->mark_bytes + 1) % strlen(byte_order_mark);
        else if (self->mark_bytes > 0 || !byte || !strchr("{\n\r\t ", byte))
            return rpc_fail(error, RPC_PARSE_ERROR, "%s", stray_fault(byte));
        if (byte == '{')
            return true;
        self->newlines += byte == '\n';
    }
    return false;
}

/* These give where they stopped, or NULL at a line that ends inside a string. */
static const char *scan_string(splitter *self, const char *at, const char *end)
{
    bool is_escaped = self->is_escaped;
    for (; at < end && (*at != '"' || is_escaped); at++) {
        if (*at == '\n')
            return NULL;
        is_escaped = *at == '\\' && !is_escaped;
    }
    self->is_escaped = is_escaped;
    self->is_in_string = at == end;
    return at < end ? at + 1 : at;
}

static const char *scan_object(splitter *self, const char *at, const char *end)
{
    if (self->is_in_string)
        at = scan_string(self, at, end);
    while (at && at < end) {
        char byte = *at++;
        if (byte == '"')
            at = scan_string(self, at, end);
        else if (byte == '{')
            self->depth++;
        else if (byte == '\n')
            self->newlines++;
        else if (byte == '}' && --self->depth == 0)
            break;
    }
    return at;
}

bool splitter_next(splitter *self, text_span *input, text_span *object, rpc_error *error)
{
    if (self->depth == 0)
        self->held.size = 0;
    if (input->size == 0 || (self->depth == 0 && !skip_gap(self, input, error)))
        return false;
    const char *stop = scan_object(self, input->data, input->data + input->size);
    if (!stop) {
        self->line = self->newlines + 1;
        return rpc_fail(error, RPC_PARSE_ERROR, "a string is not closed");
    }
    *object = (text_span){input->data, (size_t)(stop - input->data)};
    *input = (text_span){stop, input->size - object->size};
    if (self->depth > 0 || self->held.size > 0) {
        buffer_append(&self->held, object->data, object->size);
        *object = (text_span){self->held.data, self->held.size};
    }
    return self->held.failed ? rpc_fail_no_memory(error) : self->depth == 0;
}

bool splitter_end(const splitter *self, rpc_error *error)
{
    return self->depth == 0 ||
           rpc_fail(error, RPC_PARSE_ERROR,
                    "the object that starts here is not closed: a } is missing, or the file is cut "
                    "short");
}
