/* Snapshots and journal records. The input is a snapshot and then records, with a separator between
 * them. A saved world has no checksum there, and a record no length: they are added here, so that
 * damage gets as far as the readers. The last part is appended to the journal as it is.
 *
 * What does not load is called damaged, and takes no more memory than its size could explain. What
 * loads is a sound world. A delta that is refused changes nothing. */
#include "server/room/causes.h"
#include "server/store/replay.h"
#include "tests/fuzz/support/input.h"
#include "tests/fuzz/support/promises.h"
#include "tests/fuzz/support/small_room.h"
#include "tests/fuzz/target.h"

#define SEPARATOR "\n--\n"

enum {
    MOST_MEMORY = 8 << 20, /* for inputs of a few kilobytes */
};

static void append_with_checksum(ecs_buffer *out, byte_span world)
{
    uint64_t checksum = hash_bytes(world.data, world.size, 0);
    buffer_append(out, world.data, world.size);
    buffer_append(out, &checksum, sizeof checksum);
}

static void read_causes(decoder record)
{
    causes_reader reader = causes_begin_reading(record);
    for (ecs_deletion deletion; causes_read(&reader, &deletion);) {
        ECS_ASSERT(!deletion.through == !deletion.relation);
        ECS_ASSERT(!deletion.name || strlen(deletion.name) < record.left);
    }
}

static void append_record(ecs_buffer *stored, byte_span part)
{
    ecs_buffer record = {0};
    decoder in = {.at = part.data, .left = part.size};
    if (stream_record_is(&in, RECORD_WORLD)) {
        buffer_append_byte(&record, RECORD_WORLD);
        encode_number(&record, decode_number(&in, UINT64_MAX));
        append_with_checksum(&record, (byte_span){in.at, in.left});
        part = span_of(&record);
    } else if (stream_record_is(&in, RECORD_CAUSES)) {
        read_causes(in);
    }
    stream_write_record(stored, (moment){1, 1}, part.data, part.size);
    ecs_buffer_clear(&record);
}

static stream_contents contents_of(byte_span input)
{
    stream_contents contents = {.last_tick = UINT32_MAX};
    byte_span snapshot = span_take_until(&input, SEPARATOR);
    contents.base.id = snapshot.size > 0;
    append_with_checksum(&contents.snapshot, snapshot);
    while (memmem(input.data, input.size, SEPARATOR, strlen(SEPARATOR)))
        append_record(&contents.journal, span_take_until(&input, SEPARATOR));
    buffer_append(&contents.journal, input.data, input.size);
    return contents;
}

/* Gives the last record to a world that has had it already, where it will seldom fit. */
static void check_refusal_changes_nothing(ecs_world *world, const ecs_buffer *stored)
{
    decoder records = {.at = stored->data, .left = stored->size};
    decoder last = {0};
    moment when;
    for (decoder next; records.left > 0 && stream_read_record(&records, &when, &next);)
        last = next;
    uint64_t before = ecs_world_digest(world);
    if (ecs_changes_apply(world, last.at, last.left) != ECS_OK)
        ECS_ASSERT(ecs_world_digest(world) == before);
}

static bool run(void *shared, byte_span input)
{
    (void)shared;
    stream_contents contents = contents_of(input);
    memory_budget budget;
    budget_init(&budget, MOST_MEMORY);
    budget.is_enforced = true;
    moment reached;
    ecs_error error;
    ecs_world *world = replay_world(&contents, &(ecs_world_options){.allocator = &budget.allocator},
                                    &reached, &error);
    budget.is_enforced = false;
    if (world) {
        check_refusal_changes_nothing(world, &contents.journal);
        require_sound_world(world); /* which empties it */
    } else {
        ECS_ASSERT(error.status == ECS_ERR_CORRUPT || error.status == ECS_ERR_INVALID);
    }
    bool has_loaded = world != NULL;
    ecs_world_destroy(world);
    ECS_ASSERT(budget.used == 0);
    ecs_buffer_clear(&contents.snapshot);
    ecs_buffer_clear(&contents.journal);
    return has_loaded;
}

static void append_world(ecs_world *world, ecs_buffer *input)
{
    require_ok(world, ecs_world_save(world, input));
    input->size -= sizeof(uint64_t);
}

static void append_tick(small_room *small, byte_span message, ecs_buffer *input)
{
    ecs_world *world = small->stage.world;
    ecs_transaction whole = ecs_begin(world);
    small_room_answer(small, message);
    require_equal(span_of(&small->warnings), span_of_text(""));
    require_ok(world, ecs_changes_save(world, input));
    require_ok(world, ecs_commit(world, whole));
}

/* A seed that starts with a line of "sample" or "empty" tells that world's story. Each other line
 * is a message, whose changes are a record; "world", for a record of the whole; or a record itself.
 */
static void compile(void *shared, byte_span seed, ecs_buffer *input)
{
    const room_kit *kit = shared;
    bool is_sample = span_skip(&seed, "sample\n");
    if (!is_sample && !span_skip(&seed, "empty\n")) {
        buffer_append(input, seed.data, seed.size);
        return;
    }
    small_room small;
    small_room_open(&small, kit, is_sample ? &kit->sample : NULL);
    if (is_sample)
        append_world(small.stage.world, input);
    while (seed.size > 0) {
        buffer_append_text(input, SEPARATOR);
        byte_span line = span_take_until(&seed, "\n");
        if (span_skip(&line, "world")) {
            buffer_append(input, (char[]){RECORD_WORLD, 9}, 2);
            append_world(small.stage.world, input);
        } else if (*line.data == '{' || *line.data == '[') {
            append_tick(&small, line, input);
        } else {
            buffer_append(input, line.data, line.size);
        }
    }
    buffer_append_text(input, SEPARATOR);
    small_room_close(&small);
}

const fuzz_target storage_target = {"storage", room_kit_create, room_kit_destroy, run, compile};
