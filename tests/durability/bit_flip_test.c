/* One bit flipped at a seeded place in the database or its log. The daemon must refuse to start, or
 * else serve each room exactly as it was or refuse it by name; and ecsd check must foresee that. */
#include <limits.h>
#include <stdio.h>

#include "tests/durability/support/files.h"
#include "tests/durability/support/workload.h"

enum {
    PAGE_HEADING = 16,
    FILE_HEADING = 112,
};

static const char *const paths[] = {DATABASE, DATABASE_LOG, DATABASE_INDEX};

typedef struct {
    workload *load;
    const char *states[WORKLOAD_MOST_ROOMS];
    ecs_buffer files[COUNT_OF(paths)];
    size_t starts_refused;
    size_t rooms_refused;
    size_t found_by_check_alone;
    size_t rescued; /* at either start */
    size_t left_unwritable;
} sample;

/* NULL if the room is refused. */
static const char *state_of(client *c, const char *room)
{
    post(c, "join {'room':'%s'}", room);
    const cJSON *joined = reply(c);
    if (find(joined, "error")) {
        assert_has(joined, "{'error':{'data':{'kind':'storage'}}}");
        return NULL;
    }
    const cJSON *info = call(c, "room.info {'digest':true}");
    const char *state = format("%s at %lld", text_at(info, "digest"), number_at(info, "tick"));
    for (const cJSON *kept = at(call(c, "room.snapshots"), "snapshots")->child; kept;
         kept = kept->next)
        state = format("%s, %s at %lld", state, text_at(kept, "label"), number_at(kept, "tick"));
    return state;
}

static void make_sample(sample *self, int signal)
{
    daemon_start(WORKLOAD_FLAGS);
    self->load = workload_create(trial_random((uint64_t)signal), false);
    client *c = connect_unix();
    call(c, "join {'room':'timed'}");
    call(c, "room.pause");
    for (int round = 0; round < 2; round++) {
        workload_converse(self->load, 60);
        daemon_restart(SIGTERM);
        workload_verify(self->load);
    }
    c = connect_unix();
    for (size_t i = 0; i < self->load->room_count; i++) {
        call(c, "join {'room':'%s'}", self->load->rooms[i].name);
        call(c, "spawn");
        self->states[i] = state_of(c, self->load->rooms[i].name);
    }
    daemon_stop(signal);
    for (size_t i = 0; i < COUNT_OF(paths); i++)
        self->files[i] = bytes_read(paths[i]);
}

/* Most of a small database is zeroes that nothing reads. */
static size_t choose_byte(const ecs_buffer *file, rng *random)
{
    if (rng_one_in(random, 16))
        return rng_below(random, FILE_HEADING);
    size_t page = rng_below(random, file->size / PAGE_SIZE) * PAGE_SIZE;
    if (rng_one_in(random, 4))
        return page + rng_below(random, PAGE_HEADING);
    size_t byte = page;
    for (size_t tries = 0; tries < PAGE_SIZE && (byte == page || !file->data[byte]); tries++)
        byte = page + rng_below(random, PAGE_SIZE);
    return byte;
}

/* Says where. */
static const char *lay_out_damaged(sample *self)
{
    rng *random = &self->load->random;
    files_remove();
    for (size_t i = 0; i < COUNT_OF(paths) && self->files[i].size > 0; i++)
        bytes_write(paths[i], &self->files[i]);
    size_t file = self->files[1].size > 0 && rng_one_in(random, 3);
    size_t byte = choose_byte(&self->files[file], random);
    size_t bit = rng_below(random, CHAR_BIT);
    flip_bit(paths[file], byte, bit);
    return format("bit %zu of byte %zu of %s", bit, byte, paths[file]);
}

static bool has_refused_a_room(const sample *self, const char *place, const char *verdict)
{
    bool has_refused = false;
    client *c = connect_unix();
    post(c, "room.list");
    const cJSON *rooms = find(reply(c), "result.rooms");
    if (rooms)
        cr_assert_eq(json_length(rooms), self->load->room_count, "%s", place);
    else
        cr_assert(strstr(daemon_log(), "list of rooms") && strstr(verdict, "ecsd.db: "), "%s",
                  place);
    for (size_t i = 0; i < self->load->room_count; i++) {
        const char *name = self->load->rooms[i].name;
        const char *state = state_of(c, name);
        has_refused |= !state;
        const char *named = format("room \"%s\"", name);
        if (state)
            cr_assert_str_eq(state, self->states[i], "%s changed %s", place, name);
        else if (rooms)
            cr_assert(strstr(daemon_log(), named) && strstr(verdict, named), "%s: %s is not in %s",
                      place, named, verdict);
    }
    disconnect(c);
    ecs_buffer_clear(&c->received);
    return has_refused || !rooms;
}

/* Notes the state of each room that takes a write. The others' are left NULL. */
static void write_to_each_room(const sample *self, const char **states)
{
    client *c = connect_unix();
    for (size_t i = 0; i < self->load->room_count; i++) {
        const char *name = self->load->rooms[i].name;
        post(c, "join {'room':'%s'}", name);
        post(c, "spawn");
        reply(c);
        if (find(reply(c), "result"))
            states[i] = state_of(c, name);
    }
    disconnect(c);
    ecs_buffer_clear(&c->received);
}

/* A write that lands in a broken index must not be answered and then silently lost. */
static void write_and_restart(sample *self, pid_t launched, const char *place)
{
    const char *states[WORKLOAD_MOST_ROOMS] = {0};
    write_to_each_room(self, states);
    kill(launched, SIGTERM);
    cr_assert_leq(program_wait(launched), 1, "%s", place);
    launched = daemon_launch();
    if (is_start_refused(launched))
        return;
    self->rescued += strstr(daemon_log(), "a copy is served") != NULL;
    client *c = connect_unix();
    for (size_t i = 0; i < self->load->room_count; i++) {
        const char *state = states[i] ? state_of(c, self->load->rooms[i].name) : NULL;
        cr_assert(!state || strcmp(state, states[i]) == 0, "%s lost a later write", place);
    }
    write_to_each_room(self, states);
    self->left_unwritable +=
        strstr(daemon_log(), "cannot write the database") && !strstr(daemon_log(), "written again");
    disconnect(c);
    ecs_buffer_clear(&c->received);
    kill(launched, SIGKILL);
    program_wait(launched);
}

static void flip_and_start(sample *self)
{
    const char *place = lay_out_damaged(self);
    program_outcome checked = run_check();
    cr_assert(checked.status == 0 || checked.status == 1 || checked.status == 3, "%s: %s", place,
              checked.err);
    pid_t launched = daemon_launch();
    int status = daemon_await(launched);
    if (status >= 0) {
        cr_assert(status == 1 && checked.status != 0, "%s: status %d, and the check's %d", place,
                  status, checked.status);
        self->starts_refused++;
        return;
    }
    self->rescued += strstr(daemon_log(), "a copy is served") != NULL;
    bool has_refused = has_refused_a_room(self, place, checked.out);
    self->rooms_refused += has_refused;
    self->found_by_check_alone += !has_refused && checked.status != 0;
    write_and_restart(self, launched, place);
}

static void flip_repeatedly(int signal)
{
    sample self = {0};
    make_sample(&self, signal);
    size_t flips = from_environment("SOAK_FLIPS", 8);
    for (size_t i = 0; i < flips; i++)
        flip_and_start(&self);
    fprintf(stderr,
            "%zu flips: the start refused %zu, rooms refused %zu, only the check told %zu; a copy "
            "was served %zu, writes failed after a restart %zu\n",
            flips, self.starts_refused, self.rooms_refused, self.found_by_check_alone, self.rescued,
            self.left_unwritable);
    for (size_t i = 0; i < COUNT_OF(paths); i++)
        ecs_buffer_clear(&self.files[i]);
}

E2E_TEST(bit_flips, none_after_a_stop_changes_what_is_served)
{
    flip_repeatedly(SIGTERM);
}

E2E_TEST(bit_flips, none_after_a_crash_changes_what_is_served)
{
    flip_repeatedly(SIGKILL);
}
