#include "tests/durability/support/workload.h"

enum {
    LONGEST_BURST = 6,
    ONE_ASK_IN = 16, /* is of each kind but a write */
};

workload *workload_create(rng random, bool has_large_room)
{
    workload *self = arena_copy(test_memory(), &(workload){random}, sizeof *self);
    ECS_ASSERT(self);
    const ledger rooms[WORKLOAD_MOST_ROOMS] = {
        {"plain", "", CHAIN_BALLAST, &self->handles[0]},
        {"timed", ",'tick_rate':500", CHAIN_BALLAST, &self->handles[1]},
        {"east", ",'id_space':'world'", CHAIN_BALLAST, &self->handles[2]},
        {"west", ",'id_space':'world'", CHAIN_BALLAST, &self->handles[2]},
        {"large", "", CHAIN_HEAVY_BALLAST, &self->handles[3]},
    };
    memcpy(self->rooms, rooms, sizeof rooms);
    self->room_count = WORKLOAD_MOST_ROOMS - !has_large_room;
    for (size_t i = 0; i < self->room_count; i++)
        ledger_create_room(&self->rooms[i]);
    return self;
}

static ledger *ask_some_room(workload *self, size_t count)
{
    ledger *room = &self->rooms[rng_below(&self->random, self->room_count)];
    for (size_t i = 0; i < count; i++)
        ledger_ask(room, (ask_kind)size_min(rng_below(&self->random, ONE_ASK_IN), ASK_WRITE));
    flush(room->c);
    return room;
}

void workload_pipeline(workload *self, size_t bursts)
{
    for (size_t i = 0; i < bursts; i++) {
        ledger *room = ask_some_room(self, 1 + rng_below(&self->random, LONGEST_BURST));
        for (size_t heard = rng_below(&self->random, LONGEST_BURST); heard > 0; heard--)
            ledger_hear(room);
    }
}

void workload_converse(workload *self, size_t requests)
{
    for (size_t i = 0; i < requests; i++) {
        for (ledger *room = ask_some_room(self, 1); ledger_hear(room);)
            continue;
    }
}

size_t workload_hear_all(workload *self)
{
    size_t refusals = 0;
    bool is_unanswered[ASK_KINDS] = {0};
    for (ledger *room = self->rooms; room < self->rooms + self->room_count; room++) {
        while (ledger_hear(room))
            continue;
        if (room->answered < room->asks.count)
            is_unanswered[room->asks.items[room->answered].kind] = true;
        self->answers += room->answered - 1 - room->refusals;
        refusals += room->refusals;
    }
    for (size_t kind = 0; kind < ASK_KINDS; kind++)
        self->unanswered[kind] += is_unanswered[kind];
    return refusals;
}

void workload_verify(workload *self)
{
    for (size_t i = 0; i < self->room_count; i++)
        ledger_verify(&self->rooms[i]);
}
