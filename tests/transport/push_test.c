/* How pushes are framed, and where they stand among the replies. */
#include "tests/e2e/harness/disk.h"
#include "tests/e2e/harness/harness.h"
#include "tests/transport/support/websocket_client.h"

ROOM_TEST(pushes, a_delta_is_one_text_or_binary_frame_ahead_of_its_write)
{
    (void)c;
    websocket *text = ws_connect_room("arena", daemon_token());
    websocket *binary = ws_connect_room("arena", daemon_token());
    ws_call(text, "subscribe {'query':''}");
    ws_call(binary, "subscribe {'query':'','encoding':'binary'}");
    ws_call(text, "spawn {'name':'ship'}");
    cr_assert_eq(text->pushes.count, 1);
    assert_has(ws_notification(text, "delta"), "{'enter':[{'entity':1,'name':'ship'}]}");

    ws_call(binary, "ping");
    cr_assert_gt(binary->pushes.count, 0);
    ws_frame delta = binary->pushes.items[binary->pushes.count - 1];
    cr_assert_eq(delta.opcode, WS_BINARY);
    cr_assert_not_null(memmem(delta.payload, delta.size, "ship", strlen("ship")));
}

E2E_TEST(pushes, nothing_is_read_behind_a_subscribe_that_waits_for_the_disk)
{
    client *writer = start_with_stallable_disk("");
    client *reader = connect_room("arena");
    call(writer, "observe");
    disk_stall();
    post(writer, "spawn");
    notification(writer, "events");

    post(reader, "ping");
    post(reader, "subscribe {'query':''}");
    tell(reader, "unknown"); /* whose warning would not wait */
    result(reader);
    disk_end_stall();
    assert_has(result(reader), "{'rows':[{'entity':1}]}");
    cr_assert_eq(reader->notifications.count, 0);
    notification(reader, "warning");
}
