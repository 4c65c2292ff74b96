#include "server/room/summary.h"

#include <stdlib.h>

#include "ecs/base/hash.h"
#include "server/room/persist.h"
#include "server/room/sleep.h"

enum {
    FLAG_PAUSED = 1,
    FLAG_LOCKED = 2,
    FLAG_COPY = 4,
    ALL_FLAGS = 7,
};

uint64_t room_match_key(const char *script, const cJSON *labels)
{
    uint64_t key = hash_text(script, 0);
    for (const cJSON *label = labels ? labels->child : NULL; label; label = label->next) {
        uint64_t seed = hash_text(label->string, (uint64_t)label->type);
        double number = label->type == cJSON_Number ? label->valuedouble + 0 : 0; /* -0 is 0 */
        key += label->valuestring ? hash_text(label->valuestring, seed)
                                  : hash_bytes(&number, sizeof number, seed);
    }
    return key;
}

/* These never change, so only what the room does not know yet is set. */
static bool set_identity(room *self, const char *script, const char *labels, rpc_error *error)
{
    const cJSON *parsed =
        labels ? json_parse(labels, strlen(labels), CJSON_NESTING_LIMIT, error) : NULL;
    uv_mutex_t *lock = &self->owner->shared->rooms.lock;
    uv_mutex_lock(lock);
    bool is_set = (!script || self->script_name || (self->script_name = strdup(script))) &&
                  (!labels || self->labels || (parsed && (self->labels = strdup(labels))));
    self->match_key = script && !self->stage.options.is_copy ? room_match_key(script, parsed) : 0;
    uv_mutex_unlock(lock);
    return is_set || rpc_fail_no_memory(error);
}

bool room_read_identity(room *self, rpc_error *error)
{
    stage_options_read(&self->stage);
    return set_identity(self, stage_script_name(&self->stage), stage_labels(&self->stage), error);
}

void room_set_damage(room *self, const char *reason)
{
    char *former = self->damage;
    char *copy = reason ? strdup(reason) : NULL;
    uv_mutex_t *lock = &self->owner->shared->rooms.lock;
    uv_mutex_lock(lock);
    self->damage = copy;
    uv_mutex_unlock(lock);
    free(former);
}

void room_write_summary(const room *self, ecs_buffer *out)
{
    json_text_member(out, "name", self->name);
    json_bool_member(out, "durable", self->is_durable);
    if (self->space)
        json_text_member(out, "id_space", self->space->name);
    if (self->script_name)
        json_text_member(out, "script", self->script_name);
    if (self->labels) {
        json_key(out, "labels");
        buffer_append_text(out, self->labels);
    }
    if (self->seats.by_subject.count > 0)
        json_count_member(out, "seats", self->seats.by_subject.count);
    json_key(out, "tick_rate");
    json_double(out, atomic_load(&self->tick_rate));
    json_bool_member(out, "paused", atomic_load(&self->is_paused));
    json_count_member(out, "connections", atomic_load(&self->member_count));
    vitals_write(&self->vitals, out);
    if (atomic_load(&self->is_asleep))
        json_bool_member(out, "asleep", true);
    if (self->damage)
        json_text_member(out, "damage", self->damage);
}

static void encode(const room *self, ecs_buffer *out)
{
    const stage_options *options = &self->stage.options;
    encode_number(out, self->now.tick);
    encode_number(out, self->now.frame);
    encode_number(out, ecs_entity_count(self->stage.world));
    encode_number(out, (options->is_paused ? FLAG_PAUSED : 0) |
                           (options->is_locked ? FLAG_LOCKED : 0) |
                           (options->is_copy ? FLAG_COPY : 0));
    buffer_append(out, &options->tick_rate, sizeof options->tick_rate);
    buffer_append(out, &options->empty_ttl, sizeof options->empty_ttl);
    encode_text(out, self->script_name);
    encode_text(out, self->labels);
}

void room_store_summary(room *self)
{
    /* A halted room is loaded at start-up, as its script may be mended by then. */
    if (!room_could_sleep(self) || stage_is_halted(&self->stage) || room_refuses_writes(self) ||
        !room_journal_now(self) || self->stored.summarised == self->stored.position)
        return;
    ecs_buffer bytes = {0};
    encode(self, &bytes);
    if (!bytes.failed && stream_summarise(&self->stored, &bytes))
        worker_flush_soon(self->owner);
    ecs_buffer_clear(&bytes);
}

static double decode_double(decoder *in)
{
    double number = 0;
    const char *bytes = decode_raw(in, sizeof number);
    if (bytes)
        memcpy(&number, bytes, sizeof number);
    return number;
}

static bool decode(room *self, const ecs_buffer *bytes, rpc_error *error)
{
    decoder in = {.at = bytes->data, .left = bytes->size};
    self->now.tick = decode_number(&in, UINT64_MAX);
    self->now.frame = decode_number(&in, UINT64_MAX);
    figure_put(&self->vitals.tick, self->now.tick);
    figure_put(&self->vitals.frame, self->now.frame);
    figure_put(&self->vitals.entities, decode_number(&in, UINT64_MAX));

    stage_options *options = &self->stage.options;
    uint64_t flags = decode_number(&in, ALL_FLAGS);
    options->is_paused = flags & FLAG_PAUSED;
    options->is_locked = flags & FLAG_LOCKED;
    options->is_copy = flags & FLAG_COPY;
    options->tick_rate = decode_double(&in);
    options->empty_ttl = decode_double(&in);
    atomic_store(&self->tick_rate, options->tick_rate);
    atomic_store(&self->is_paused, options->is_paused);
    atomic_store(&self->has_free_seat, !options->is_paused && !options->is_locked);

    const char *script = decode_text(&in);
    const char *labels = decode_text(&in);
    return !in.failed && set_identity(self, script, labels, error);
}

bool room_adopt_summary(room *self, database *db, rpc_error *error)
{
    ecs_buffer bytes = {0};
    uint64_t position = database_read_summary(db, self->stored.id, &bytes);
    self->stored.summarised = position && decode(self, &bytes, error) ? position : 0;
    ecs_buffer_clear(&bytes);
    return self->stored.summarised != 0;
}
