/* Random lives of a room, whose every moment is noted and later asked for. */
#include "tests/history/support/writes.h"

enum {
    STEPS = 120,
};

typedef struct {
    long long id; /* a tick or a snapshot */
    const char *state;
} memory;

typedef struct {
    client *c;
    rng random;
    memory ticks[STEPS];
    size_t tick_count;
    memory snapshots[STEPS];
    size_t snapshot_count;
    long long handles[STEPS];
    size_t handle_count;
} life;

static void note_tick(life *self, const cJSON *answer)
{
    self->ticks[self->tick_count++] = (memory){tick_of(answer), state_of(self->c)};
}

static void write_once(life *self)
{
    const cJSON *answer = write_at_random(self->c, &self->random);
    note_tick(self, answer);
    if (!find(answer, "entity"))
        return;
    long long handle = number_at(answer, "entity");
    for (size_t i = 0; i < self->handle_count; i++)
        cr_assert_neq(self->handles[i], handle, "%lld was issued twice", handle);
    self->handles[self->handle_count++] = handle;
}

static void take_snapshot(life *self)
{
    const cJSON *taken = call(self->c, "room.snapshot {'label':'s%zu'}", self->snapshot_count);
    self->snapshots[self->snapshot_count++] =
        (memory){number_at(taken, "snapshot"), state_of(self->c)};
}

static void restore(life *self)
{
    const memory *wanted = &self->snapshots[rng_below(&self->random, self->snapshot_count)];
    note_tick(self, call(self->c, "room.restore {'snapshot':%lld}", wanted->id));
    cr_assert_str_eq(state_of(self->c), wanted->state);
}

static void restart(life *self)
{
    const char *before = state_of(self->c);
    self->c = restart_in_arena(rng_one_in(&self->random, 3) ? SIGTERM : SIGKILL);
    cr_assert_str_eq(state_of(self->c), before);
}

static void live_and_look_back(uint64_t seed, const char *flags, const char *options)
{
    daemon_start(flags);
    call(connect_admin(), "room.create {'name':'arena'%s}", options);
    life self = {connect_room("arena"), {seed}};
    writes_prepare(self.c);
    take_snapshot(&self);
    for (size_t step = 1; step < STEPS; step++) {
        size_t choice = rng_below(&self.random, 30);
        if (choice < 2)
            take_snapshot(&self);
        else if (choice < 4 && !strstr(options, "id_space"))
            restore(&self);
        else if (choice == 4)
            restart(&self);
        else
            write_once(&self);
    }
    for (const memory *then = self.ticks; then < self.ticks + self.tick_count; then++)
        assert_forks_to(self.c, format(",'tick':%lld", then->id), then->state);
    for (const memory *then = self.snapshots; then < self.snapshots + self.snapshot_count; then++)
        assert_forks_to(self.c, format(",'snapshot':%lld", then->id), then->state);
}

E2E_TEST(model, every_answered_tick_can_be_forked)
{
    live_and_look_back(1, "", "");
}

E2E_TEST(model, so_it_can_among_automatic_snapshots)
{
    live_and_look_back(2, "--snapshot-after 1", "");
}

E2E_TEST(model, so_it_can_in_an_id_space)
{
    live_and_look_back(3, "--snapshot-after 1", ",'id_space':'shard'");
}

E2E_TEST(model, a_fork_is_whole_while_frames_run)
{
    client *c = start_in_arena("--snapshot-after 1");
    call(c, "component.define {'name':'Age','fields':{'frames':'u32'}}");
    call(c, "system.define {'name':'age','query':'Age','set':{'Age.frames':'Age.frames + 1'}}");
    call(c, "spawn {'name':'clock','components':{'Age':{}}}");
    make_large(c);
    call(c, "room.configure {'tick_rate':200}");
    for (int i = 0; i < 6; i++) {
        const char *point = "";
        if (i % 3 == 1)
            point = format(",'snapshot':%lld", number_at(call(c, "room.snapshot"), "snapshot"));
        if (i % 3 == 2)
            point = format(",'tick':%lld", tick_of(call(c, "spawn")) - 1);
        client *copy = fork_as(c, format("f%d", i), format(",'paused':true%s", point));
        cr_assert_eq(number_at(call(copy, "get {'entity':'clock'}"), "components.Age.frames"),
                     number_at(call(copy, "room.info"), "frame"));
    }
}
