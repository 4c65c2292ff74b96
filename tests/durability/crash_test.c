/* SIGKILL and power cuts at seeded moments, under pipelined requests to several rooms, and again
 * while the daemon is recovering. */
#include <stdio.h>
#include <unistd.h>

#include "tests/durability/support/files.h"
#include "tests/durability/support/power.h"
#include "tests/durability/support/workload.h"

enum {
    MOST_BURSTS = 24,
    SYNC_MICROSECONDS = 300,
    LONGEST_WAIT_MICROSECONDS = 8000,
    MOST_OPERATIONS = 200,
    MOST_RECOVERY_OPERATIONS = 24,
    KILLS_BETWEEN_CHECKS = 5,
};

typedef struct {
    disk_state *disk;
    workload *load;
    rng *random;
    size_t kills;
    size_t in_recovery;
    size_t in_waking;
    size_t with_unsynced_writes;
    size_t in_checkpoint;
    size_t power_cuts;
} campaign;

static void wait_at_random(campaign *self)
{
    usleep((useconds_t)rng_below(self->random, LONGEST_WAIT_MICROSECONDS));
}

/* The power stays on for some, so that what one daemon left unsynced is there for the next. */
static void count_kill(campaign *self)
{
    disk_mend();
    self->kills++;
    self->with_unsynced_writes += power_has_unsynced(self->disk);
    self->in_checkpoint += self->disk->files[DISK_DATABASE].is_unsynced;
    if (self->disk->has_medium && !rng_one_in(self->random, 3)) {
        power_cut(self->disk, self->random);
        self->power_cuts++;
    }
}

/* By the clock, or at a chosen operation of the disk if that comes first. */
static void kill_under_load(campaign *self)
{
    bool is_in_checkpoint = rng_one_in(self->random, 4);
    self->disk->counted = is_in_checkpoint ? DISK_DATABASE_SYNCS : DISK_ANYTHING;
    if (is_in_checkpoint)
        disk_plan(DISK_KILLS_THE_DAEMON, 1);
    else if (rng_one_in(self->random, 2))
        disk_plan(DISK_KILLS_THE_DAEMON, 1 + (int64_t)rng_below(self->random, MOST_OPERATIONS));
    power_write_index_back();
    workload_pipeline(self->load, 1 + rng_below(self->random, MOST_BURSTS));
    wait_at_random(self);
    daemon_stop(SIGKILL);
    cr_assert_eq(workload_hear_all(self->load), 0, "a sound disk refused a write");
    count_kill(self);
}

static void kill_in_recovery(campaign *self)
{
    if (rng_one_in(self->random, 2))
        disk_plan(DISK_KILLS_THE_DAEMON,
                  1 + (int64_t)rng_below(self->random, MOST_RECOVERY_OPERATIONS));
    pid_t launched = daemon_launch();
    for (patience waiting = {0}; !strstr(daemon_log(), "starting");)
        keep_waiting(&waiting, "the daemon to start");
    wait_at_random(self);
    kill(launched, SIGKILL);
    cr_assert_eq(program_wait(launched), 128 + SIGKILL);
    self->in_recovery += !strstr(daemon_log(), "listening");
    count_kill(self);
}

/* After a clean stop the rooms start asleep, and are loaded as they are joined. */
static void kill_in_waking(campaign *self)
{
    daemon_restart(SIGKILL);
    daemon_restart(SIGTERM);
    power_write_index_back(); /* the last one was deleted, and cannot come back */
    client *joiners[WORKLOAD_MOST_ROOMS];
    for (size_t i = 0; i < COUNT_OF(joiners); i++) {
        joiners[i] = connect_unix();
        post(joiners[i], "join {'room':'%s'}", self->load->rooms[i].name);
        flush(joiners[i]);
    }
    wait_at_random(self);
    daemon_stop(SIGKILL);
    bool is_unanswered = false;
    for (size_t i = 0; i < COUNT_OF(joiners); i++) {
        is_unanswered |= !reply(joiners[i]);
        disconnect(joiners[i]);
        ecs_buffer_clear(&joiners[i]->received);
    }
    self->in_waking += is_unanswered;
    count_kill(self);
}

static void report(const campaign *self)
{
    const size_t *unanswered = self->load->unanswered;
    fprintf(stderr,
            "%zu kills, %zu with a power cut, after %zu answers. In flight: a write %zu, a snapshot"
            " %zu, a restore %zu, a fork %zu, an import %zu, recovery %zu, waking %zu, unsynced "
            "pages %zu, a"
            " checkpoint %zu\n",
            self->kills, self->power_cuts, self->load->answers, unanswered[ASK_WRITE],
            unanswered[ASK_SNAPSHOT], unanswered[ASK_RESTORE], unanswered[ASK_FORK],
            unanswered[ASK_IMPORT], self->in_recovery, self->in_waking, self->with_unsynced_writes,
            self->in_checkpoint);
}

static void crash_repeatedly(disk_state *disk, const char *threads, uint64_t seed)
{
    disk->sync_microseconds = SYNC_MICROSECONDS;
    daemon_start(format(WORKLOAD_FLAGS " --threads %s", threads));
    workload *load = workload_create(trial_random(seed), true);
    campaign self = {disk, load, &load->random};
    for (size_t kills = from_environment("SOAK_KILLS", 8); self.kills < kills;) {
        kill_under_load(&self);
        if (self.kills < kills && rng_one_in(self.random, 4))
            kill_in_recovery(&self);
        if (self.kills < kills && rng_one_in(self.random, 8))
            kill_in_waking(&self);
        if (self.kills >= kills || rng_one_in(self.random, KILLS_BETWEEN_CHECKS))
            assert_checks_as_sound();
        daemon_restart(SIGKILL);
        workload_verify(load);
    }
    report(&self);
    cr_assert_gt(load->answers, 0, "too little was answered to prove anything");
}

E2E_TEST(crashes, nothing_answered_is_lost_on_one_loop)
{
    crash_repeatedly(disk_install(), "1", 1);
}

E2E_TEST(crashes, nothing_answered_is_lost_on_several_loops)
{
    crash_repeatedly(disk_install(), "4", 2);
}

E2E_TEST(power_cuts, nothing_answered_is_lost)
{
    crash_repeatedly(power_install(), "2", 3);
}

ROOM_TEST(crashes, what_a_read_has_revealed_is_not_lost)
{
    client *writer = connect_room("arena");
    call(c, "observe");
    tell(writer, "spawn {'name':'unawaited'}");
    flush(writer);
    notification(c, "events");
    call(c, "get {'entity':'unawaited'}");
    call(restart_in_arena(SIGKILL), "get {'entity':'unawaited'}");
}
