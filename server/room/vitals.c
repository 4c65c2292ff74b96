#include "server/room/vitals.h"

#include "server/room/room.h"

#define SECOND_NS ((uint64_t)1000 * 1000 * 1000)

/* They have one writer, and need not agree with each other, so a tick pays for no fence. */
static void put(_Atomic uint64_t *figure, uint64_t value)
{
    atomic_store_explicit(figure, value, memory_order_relaxed);
}

static uint64_t get(const _Atomic uint64_t *figure)
{
    return atomic_load_explicit(figure, memory_order_relaxed);
}

void vitals_refresh(room *self)
{
    room_vitals *vitals = &self->vitals;
    put(&vitals->tick, self->now.tick);
    put(&vitals->frame, self->now.frame);
    put(&vitals->entities, ecs_entity_count(self->stage.world));
    put(&vitals->memory, self->stage.budget.used);
    put(&vitals->dropped_frames, self->dropped_frames);
}

void vitals_note_tick(room *self, uint64_t start_ns)
{
    room_vitals *vitals = &self->vitals;
    uint64_t now = uv_hrtime();
    uint64_t seconds_on = now / SECOND_NS - get(&vitals->second);
    if (seconds_on > 0) {
        put(&vitals->slowest_ns[1], seconds_on == 1 ? get(&vitals->slowest_ns[0]) : 0);
        put(&vitals->slowest_ns[0], 0);
        put(&vitals->second, now / SECOND_NS);
    }
    put(&vitals->slowest_ns[0], size_max(get(&vitals->slowest_ns[0]), now - start_ns));
    put(&vitals->busy_ns, get(&vitals->busy_ns) + now - start_ns);
    vitals_refresh(self);
}

static void write_ms(ecs_buffer *out, const char *key, uint64_t ns)
{
    uint64_t microseconds = ns / 1000;
    json_key(out, key);
    json_double(out, (double)microseconds / 1000);
}

void vitals_write(const room_vitals *vitals, ecs_buffer *out)
{
    json_count_member(out, "frame", get(&vitals->frame));
    json_count_member(out, "dropped_frames", get(&vitals->dropped_frames));
    json_count_member(out, "entities", get(&vitals->entities));
    json_count_member(out, "memory", get(&vitals->memory));
    write_ms(out, "busy_ms", get(&vitals->busy_ns));

    uint64_t seconds_on = uv_hrtime() / SECOND_NS - get(&vitals->second);
    uint64_t slowest = 0;
    for (uint64_t age = 0; age + seconds_on < COUNT_OF(vitals->slowest_ns); age++)
        slowest = size_max(slowest, get(&vitals->slowest_ns[age]));
    write_ms(out, "slowest_tick_ms", slowest);
}
