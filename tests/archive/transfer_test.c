/* The life of a download or upload, and who may have one. */
#include "tests/archive/support/files.h"
#include "tests/transport/support/http_client.h"
#include "tests/transport/support/tokens.h"

static void begin_upload(client *c, const char *name)
{
    call(c, "room.import {'name':'%s'}", name);
    post_page(c, "{} {", 4, false);
    result(c);
}

ROOM_TEST(transfer, an_export_is_of_one_tick_whatever_follows)
{
    make_large(c);
    const char *state = state_of(c);
    long long tick = tick_of(call(c, "room.info"));
    assert_has(call(c, "room.export"), "{'from':{'tick':%lld}}", tick);
    call(connect_room("arena"), "room.reset");
    call(c, "room.delete {'name':'arena'}");
    cr_assert_str_eq(state_of(import_as(c, "copy", download_text(c))), state);
    refused(c, "not_found", "transfer.read");
}

E2E_TEST(transfer, a_large_room_that_is_not_durable_is_exported_as_it_runs)
{
    daemon_start("");
    call(connect_admin(), "room.create {'name':'arena','durable':false,'id_space':'map'}");
    client *c = connect_room("arena");
    make_large(c);
    call(c, "component.define {'name':'Age','fields':{'frames':'u32'}}");
    call(c, "spawn {'count':1000,'components':{'Age':{}}}");
    call(c, "system.define {'name':'age','query':'Age','set':{'Age.frames':'Age.frames + 1'}}");
    call(c, "room.configure {'tick_rate':500}");
    call(c, "room.pause");
    call(c, "room.step {'frames':5}");
    cr_assert_str_eq(state_of(import_as(c, "still", exported(c))), state_of(c));

    call(c, "room.resume");
    long long frame = number_at(call(c, "room.export"), "from.frame");
    const char *file = download_text(c);
    size_t of_that_age = 0;
    const char *age = format("{\"frames\":%lld}}}\n", frame);
    for (const char *end = strchr(file, '\n'); end; end = strchr(end + 1, '\n'))
        of_that_age += memcmp(end + 1 - strlen(age), age, strlen(age)) == 0;
    cr_assert_eq(of_that_age, 1000);
}

ROOM_TEST(transfer, the_past_can_be_exported)
{
    long long tick = tick_of(call(c, "spawn {'name':'old'}"));
    call(c, "room.snapshot {'label':'then'}");
    const char *file = exported(c);
    call(c, "room.reset");
    call(c, "room.export {'tick':%lld}", tick);
    cr_assert_str_eq(download_text(c), file);
    call(c, "room.export {'snapshot':'then'}");
    cr_assert_str_eq(download_text(c), file);
    refused(c, "not_found", "room.export {'snapshot':'never'}");
    refused(c, "not_found", "transfer.read");
}

E2E_TEST(transfer, pages_keep_within_a_small_reply)
{
    client *c = start_in_arena("--max-reply 512");
    call(c, "context.set {'values':{'long':'%s'}}", repeat("ü", 2000));
    round_trip(c);
}

ROOM_TEST(transfer, a_used_name_is_a_conflict_at_the_start_and_at_the_end)
{
    refused(c, "conflict", "room.import {'name':'arena'}");
    refused(c, "invalid_params", "room.import {'name':''}");
    begin_upload(c, "new");
    client *rival = connect_room("new");
    post_page(c, "}", 1, true);
    refusal(c, "conflict");
    cr_assert_eq(count_of(rival, ""), 0);
}

ROOM_TEST(transfer, it_ends_with_an_error_a_cancel_or_another)
{
    static const char *const malformed[] = {"e30", "e=0=", "e===", "e3!=", "    e30="};
    for (size_t i = 0; i < COUNT_OF(malformed); i++) {
        begin_upload(c, "new");
        refused(c, "invalid_params", "transfer.write {'data':'%s'}", malformed[i]);
        refused(c, "not_found", "transfer.write {'last':true}");
    }
    begin_upload(c, "new");
    refused(c, "not_found", "transfer.read");
    call(c, "transfer.cancel");
    refused(c, "not_found", "transfer.write");
    begin_upload(c, "new");
    call(c, "room.export");
    refused(c, "not_found", "transfer.write");
}

/* The sanitizer reports what is not freed when the daemon stops. */
ROOM_TEST(transfer, an_abandoned_one_leaves_nothing)
{
    static const char *const starts[] = {"room.export", "database.backup",
                                         "room.import {'name':'new'}"};
    for (size_t i = 0; i < COUNT_OF(starts); i++) {
        client *idle = connect_room("arena");
        call(idle, "%s", starts[i]);
        client *hasty = connect_room("arena");
        hand_over(hasty, starts[i]);
        disconnect(hasty);
    }
    client *gone = connect_admin();
    begin_upload(gone, "new");
    disconnect(gone);
    cr_assert_eq(json_length(at(call(c, "room.list"), "rooms")), 1);
}

ROOM_TEST(transfer, a_killed_daemon_has_no_half_made_room)
{
    begin_upload(c, "new");
    cr_assert_eq(json_length(at(call(restart_in_arena(SIGKILL), "room.list"), "rooms")), 1);
}

ROOM_TEST(transfer, only_an_admin_has_one_and_only_within_its_scope)
{
    client *writer = connect_with(token_for("writer", "*"));
    call(writer, "join {'room':'arena'}");
    refused(writer, "forbidden", "room.export");
    refused(writer, "forbidden", "room.import {'name':'new'}");
    refused(writer, "forbidden", "database.backup");

    client *scoped = connect_with(token_for("admin", "new"));
    refused(scoped, "forbidden", "database.backup");
    refused(scoped, "forbidden", "room.import {'name':'other'}");
    import_as(scoped, "new", "{}");
    call(scoped, "join {'room':'new'}");
    assert_mentions(exported(scoped), "{\"entity\":1}");

    call(c, "database.backup");
    call(c, "leave");
    call(c, "auth {'token':'%s'}", token_for("admin", "new"));
    refused(c, "forbidden", "transfer.read");
    assert_http_error(http_call(connect_tcp(), "/", daemon_token(), "database.backup"), 200,
                      "invalid_request");
}
