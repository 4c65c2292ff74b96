/* random(): a room's numbers depend on its seed, its writes and its frames, and nothing else. */
#include "tests/e2e/harness/harness.h"

static client *seeded_room(const char *name, long long seed)
{
    call(connect_admin(), "room.create {'name':'%s','seed':%lld}", name, seed);
    client *c = connect_room(name);
    call(c, "component.define {'name':'Dice','fields':{'rolled':'f64','walked':'f64'}}");
    call(c, "spawn {'count':40,'components':{'Dice':{}}}");
    call(c, "system.define {'name':'walk','query':'',"
            "'set':{'Dice.walked':'Dice.walked + random()'}}");
    return c;
}

static const char *values_of(client *c, const char *expression)
{
    return printed(at(
        call(c, "query {'query':'Dice','select':'%s','order_by':'$this'}", expression), "values"));
}

static void play(client *c)
{
    call(c, "update {'query':'','set':{'Dice.rolled':'random()'}}");
    call(c, "room.step {'frames':2}");
}

E2E_TEST(randomness, a_seed_gives_the_same_world_whatever_reads_and_restarts_intervene)
{
    daemon_start("");
    client *steady = seeded_room("steady", 9007199254740991);
    client *other = seeded_room("other", 9007199254740990);
    client *c = seeded_room("arena", 9007199254740991);
    for (int round = 0; round < 3; round++) {
        play(steady);
        play(other);
    }
    for (int round = 0; round < 3; round++) {
        values_of(c, "random()");
        refused(c, "invalid_value", "update {'query':'','set':{'Dice.rolled':'random() / 0'}}");
        play(c);
        c = restart_in_arena(round % 2 ? SIGTERM : SIGKILL);
    }
    static const char *const fields[] = {"Dice.rolled", "Dice.walked"};
    for (size_t i = 0; i < COUNT_OF(fields); i++) {
        const char *values = values_of(c, fields[i]);
        cr_assert_str_eq(values, values_of(connect_room("steady"), fields[i]));
        cr_assert_str_neq(values, values_of(connect_room("other"), fields[i]));
    }
}

E2E_TEST(randomness, every_read_write_and_frame_gets_new_numbers)
{
    daemon_start("");
    client *c = seeded_room("arena", 1);
    const char *read = values_of(c, "random()");
    cr_assert_str_neq(read, values_of(c, "random()"));
    cr_assert_eq(count_of(c, "random() >= 0, random() < 1, random() != random()"), 40);

    call(c, "room.step");
    call(c, "update {'query':'','set':{'Dice.rolled':'Dice.walked'}}");
    call(c, "room.step");
    cr_assert_eq(count_of(c, "Dice.walked == 2 * Dice.rolled"), 0);

    play(c);
    const char *written = values_of(c, "Dice.rolled");
    c = restart_in_arena(SIGKILL);
    play(c);
    cr_assert_str_neq(written, values_of(c, "Dice.rolled"));
}

E2E_TEST(randomness, a_dry_run_lists_what_the_delete_then_takes)
{
    daemon_start("");
    client *c = seeded_room("arena", 1);
    const cJSON *preview = call(c, "delete {'query':'random() < 0.5','dry_run':true}");
    assert_has(call(c, "delete {'query':'random() < 0.5'}"), "{'deleted':%lld}",
               number_at(preview, "deleted"));
    for (const cJSON *entity = at(preview, "entities")->child; entity; entity = entity->next)
        refused(c, "not_found", "get {'entity':%s}", printed(entity));
}

ROOM_TEST(randomness, a_seed_that_the_daemon_picked_is_a_secret_of_its_own_and_is_kept)
{
    const char *seed = text_at(call(c, "room.info"), "seed");
    cr_assert_eq(strlen(seed), 32);
    cr_assert_str_neq(seed, text_at(call(connect_room("other"), "room.info"), "seed"));
    assert_has(call(restart_in_arena(SIGKILL), "room.info"), "{'seed':'%s'}", seed);
}
