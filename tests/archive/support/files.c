#include "tests/archive/support/files.h"

#include "protocol/page.h"

const char *download_text(client *c)
{
    ecs_buffer text = {0};
    const cJSON *page;
    do {
        page = call(c, "transfer.read");
        cr_assert(page_read(page, &text, &(rpc_error){.memory = test_memory()}));
    } while (!cJSON_IsTrue(at(page, "last")));
    assert_has(page, "{'progress':1}");
    return text_take(&text);
}

const char *exported(client *c)
{
    call(c, "room.export");
    return download_text(c);
}

void post_page(client *c, const char *bytes, size_t size, bool is_last)
{
    ecs_buffer data = {0};
    page_encode(&data, bytes, size);
    post(c, "transfer.write {'data':'%s','last':%s}", text_take(&data), is_last ? "true" : "false");
}

client *import_in_pages(client *c, const char *name, const char *text, size_t page_size)
{
    call(c, "room.import {'name':'%s'}", name);
    for (size_t done = 0, size = strlen(text); done < size; done += page_size)
        post_page(c, text + done, size_min(size - done, page_size), size - done <= page_size);
    assert_has(last_result(c), "{'room':'%s'}", name);
    return connect_room(name);
}

client *import_as(client *c, const char *name, const char *text)
{
    return import_in_pages(c, name, text, 100000);
}

const char *import_refused(client *c, const char *kind, const char *text)
{
    call(c, "room.import {'name':'bad'}");
    post_page(c, requote(text), strlen(text), true);
    const char *message = refusal(c, kind);
    assert_lacks(printed(call(c, "room.list")), "\"bad\"");
    return message;
}

client *round_trip(client *c)
{
    const char *file = exported(c);
    client *copy = import_as(c, "copy", file);
    cr_assert_str_eq(exported(copy), file);
    cr_assert_str_eq(state_of(copy), state_of(c));
    return copy;
}
