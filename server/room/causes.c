#include "server/room/causes.h"

#include "protocol/event.h"
#include "protocol/role.h"
#include "server/room/room.h"

static size_t noted_count(const cause_list *list)
{
    return list->notes.count ? list->notes.items[list->notes.count - 1].end : 0;
}

static size_t text_start(const cause_list *list, size_t note)
{
    return note > 0 ? list->notes.items[note - 1].text_end : 0;
}

static void append_texts(ecs_buffer *out, const cause_list *list, size_t note)
{
    size_t start = text_start(list, note);
    buffer_append(out, list->texts.data + start, list->notes.items[note].text_end - start);
}

/* The note that accounts for this position, or the number of notes if none does. */
static size_t find_note(const cause_list *list, size_t position)
{
    size_t low = 0;
    for (size_t high = list->notes.count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (list->notes.items[middle].end <= position)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void forget_rolled_back(cause_list *list, size_t count)
{
    if (noted_count(list) <= count)
        return;
    list->notes.count = count > 0 ? find_note(list, count - 1) + 1 : 0;
    if (count > 0)
        list->notes.items[list->notes.count - 1].end = count;
    buffer_truncate(&list->texts, text_start(list, list->notes.count));
}

/* Makes a note of the texts that have been appended since the last. Without memory, what it would
 * account for is put down to the next cause, or to none. */
static void add_note(cause_list *list, size_t end)
{
    size_t notes = list->notes.count;
    size_t start = text_start(list, notes);
    size_t size = list->texts.size - start;
    bool is_repeat = notes > 0 && !list->texts.failed &&
                     start - text_start(list, notes - 1) == size &&
                     memcmp(list->texts.data + start - size, list->texts.data + start, size) == 0;
    if (is_repeat)
        list->notes.items[notes - 1].end = end;
    if (is_repeat || list->texts.failed ||
        !ARRAY_PUSH(NULL, &list->notes, (cause_note){end, list->texts.size}))
        buffer_truncate(&list->texts, start);
}

/* A faulty request may have none. It writes nothing, but inherits what add_note() had to drop. */
static const char *method_name(const rpc_message *message)
{
    if (message->is_batch)
        return "batch";
    const rpc_method *method = message->requests[0].method;
    return method ? method->name : NULL;
}

static void describe(const deletion_causes *causes, const char *handler, ecs_buffer *out)
{
    const char *texts[CAUSE_TEXTS] = {[CAUSE_SUBJECT] = causes->leaver, [CAUSE_HANDLER] = handler};
    if (causes->sender) {
        texts[CAUSE_ROLE] = rpc_role_name(causes->sender->role);
        texts[CAUSE_SUBJECT] = causes->sender->subject;
        texts[CAUSE_ADDRESS] = connection_address(causes->sender);
        texts[CAUSE_METHOD] = method_name(causes->message);
    }
    for (size_t i = 0; i < CAUSE_TEXTS; i++)
        encode_text(out, texts[i]);
}

/* It stands as a group with no deletions, ahead of the hook's own. */
static void describe_prompt(const room *self, const ecs_change *heard, ecs_buffer *out)
{
    const cause_list *writes = &self->causes.writes;
    size_t note = find_note(writes, ecs_hook_origin(self->stage.world, heard));
    if (note < writes->notes.count)
        append_texts(out, writes, note);
    else
        describe(&(deletion_causes){0}, NULL, out);
    encode_number(out, 0);
    encode_text(out, rpc_event_name(heard->kind));
    encode_text(out, heard->definition->name);
    encode_number(out, heard->entity);
    encode_number(out, heard->target);
}

void causes_note_deletions(room *self, const char *handler, const ecs_change *heard)
{
    cause_list *deletions = &self->causes.deletions;
    size_t count = ecs_deletion_count(self->stage.world);
    forget_rolled_back(deletions, ecs_deletions_standing(self->stage.world));
    if (count == noted_count(deletions) || !self->is_durable)
        return;
    if (heard)
        describe_prompt(self, heard, &deletions->texts);
    describe(&self->causes, handler, &deletions->texts);
    add_note(deletions, count);
}

void causes_note_writes(room *self, const char *handler)
{
    cause_list *writes = &self->causes.writes;
    size_t count = ecs_write_count(self->stage.world);
    forget_rolled_back(writes, count);
    if (count == noted_count(writes) || !self->is_durable)
        return;
    describe(&self->causes, handler, &writes->texts);
    add_note(writes, count);
}

void causes_note(room *self, const char *handler)
{
    causes_note_deletions(self, handler, NULL);
    if (stage_has_hooks(&self->stage))
        causes_note_writes(self, handler);
}

typedef struct {
    const cause_list *causes;
    ecs_buffer *out;
    size_t written;
    size_t next_note;
    const char *relation; /* the last that was written */
} causes_writer;

static void write_deletion(void *context, const ecs_deletion *deletion)
{
    causes_writer *self = context;
    const cause_list *causes = self->causes;
    if (self->written == noted_count(causes))
        return;
    if (self->next_note == 0 || self->written == causes->notes.items[self->next_note - 1].end) {
        append_texts(self->out, causes, self->next_note);
        encode_number(self->out, causes->notes.items[self->next_note++].end - self->written);
    }
    self->written++;
    encode_number(self->out, deletion->entity);
    encode_text(self->out, deletion->name);
    encode_number(self->out, deletion->through);
    if (!deletion->through)
        return;
    encode_text(self->out, deletion->relation == self->relation ? NULL : deletion->relation);
    self->relation = deletion->relation;
}

ecs_status causes_save(void *subject, ecs_buffer *out)
{
    const room *self = subject;
    buffer_append_byte(out, RECORD_CAUSES);
    encode_number(out, wall_clock_ms());
    ecs_deletions_visit(self->stage.world, write_deletion,
                        &(causes_writer){&self->causes.deletions, out});
    return out->failed ? ECS_ERR_NO_MEMORY : ECS_OK;
}

bool causes_settle(room *self)
{
    causes_note_deletions(self, NULL, NULL);
    return self->causes.deletions.notes.count > 0;
}

static void clear_list(cause_list *list)
{
    if (list->texts.data)
        ecs_buffer_clear(&list->texts);
    ARRAY_CLEAR(NULL, &list->notes);
}

void causes_clear(deletion_causes *causes)
{
    clear_list(&causes->deletions);
    clear_list(&causes->writes);
}

causes_reader causes_begin_reading(decoder record)
{
    causes_reader reader = {.in = record};
    reader.time_ms = decode_number(&reader.in, INT64_MAX);
    return reader;
}

static void read_cause(causes_reader *reader)
{
    for (size_t i = 0; i < CAUSE_TEXTS; i++)
        reader->cause[i] = decode_text(&reader->in);
    reader->left_in_cause = decode_count(&reader->in);
}

static void begin_group(causes_reader *reader)
{
    decoder *in = &reader->in;
    cause_prompt *prompt = &reader->prompt;
    *prompt = (cause_prompt){0};
    read_cause(reader);
    if (reader->left_in_cause > 0)
        return;
    memcpy(prompt->cause, reader->cause, sizeof prompt->cause);
    prompt->event = decode_text(in);
    prompt->definition = decode_text(in);
    prompt->entity = decode_number(in, INT64_MAX);
    prompt->target = decode_number(in, INT64_MAX);
    read_cause(reader);
    in->failed |= !prompt->event || !prompt->definition || reader->left_in_cause == 0;
}

bool causes_read(causes_reader *reader, ecs_deletion *deletion)
{
    decoder *in = &reader->in;
    if (in->left == 0)
        return false;
    if (reader->left_in_cause == 0)
        begin_group(reader);
    reader->left_in_cause--;
    deletion->entity = decode_number(in, INT64_MAX);
    deletion->name = decode_text(in);
    deletion->through = decode_number(in, INT64_MAX);
    const char *relation = deletion->through ? decode_text(in) : NULL;
    reader->relation = relation ? relation : reader->relation;
    deletion->relation = deletion->through ? reader->relation : NULL;
    return !in->failed && (deletion->relation || !deletion->through);
}
