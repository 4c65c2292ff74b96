#include "tests/live/witness.h"

const char *const witnessed_views[WITNESSED_VIEWS] = {"hand",    "table",  "players", "friends",
                                                      "beneath", "dealer", "spare"};

/* Gives how many markers it has heard since this was last called. */
static size_t check_markers(const witness *self, viewer *link, const char *allowed)
{
    size_t count = 0;
    const char *end = link->heard.data + link->heard.size;
    for (const char *next = link->heard.data; (next = memmem(next, (size_t)(end - next), "zq", 2));
         next += 2) {
        const char *last = next + 2;
        while (last < end && *last >= '0' && *last <= '9')
            last++;
        if (last == end || *last != '_')
            continue;
        const char *marker = format("%.*s", (int)(last + 1 - next), next);
        cr_assert(strstr(allowed, marker), "%s was sent %s, and may know only %s", self->subject,
                  marker, allowed);
        count++;
    }
    buffer_truncate(&link->heard, 0);
    return count;
}

void witness_join(witness *self, client *admin, bool is_binary)
{
    viewer *ousted = self->link;
    self->link = viewer_as_player(admin, self->subject, is_binary);
    memset(self->subscriptions, 0, sizeof self->subscriptions);
    if (!ousted)
        return;
    for (ousted->last_warning = NULL; !ousted->last_warning;)
        viewer_take(ousted);
    assert_has(ousted->last_warning, "{'data':{'kind':'conflict'}}");
    buffer_append_text(&ousted->heard, ws_assert_closed(ousted->ws, 1008));
    check_markers(self, ousted, "");
    disconnect(ousted->ws->wire);
}

void witness_toggle(witness *self, size_t view)
{
    size_t *subscription = &self->subscriptions[view];
    if (*subscription) {
        at(viewer_ask(self->link, "unsubscribe {'subscription':%zu}", *subscription), "result");
        *subscription = 0;
    } else {
        *subscription = viewer_try_subscribe(self->link, "'view':'%s'", witnessed_views[view]);
    }
}

static const cJSON *no_rows(void)
{
    return parsed("[]", 2);
}

static const cJSON *fresh_rows(const witness *self, client *admin, const char *terms)
{
    bool uses_seat = strstr(terms, "$me") != NULL;
    post(admin, "query {'query':'%s'%s}", terms,
         uses_seat ? format(",'args':{'me':%lld}", self->link->seat) : "");
    const cJSON *response = reply(admin);
    if (!uses_seat || find(response, "result"))
        return at(response, "result.rows");
    refused(admin, "not_found", "get {'entity':%lld}", self->link->seat);
    return no_rows();
}

void witness_audit(witness *self, client *admin)
{
    const char *allowed = self->message ? self->message : "";
    self->message = NULL;
    viewer *link = self->link;
    if (!link)
        return;
    viewer_sync(link);
    cr_assert(memmem(link->heard.data, link->heard.size, allowed, strlen(allowed)),
              "%s was never told %s", self->subject, allowed);
    const cJSON *views = at(call(admin, "schema"), "views");
    for (size_t i = 0; i < WITNESSED_VIEWS; i++) {
        if (link->has_ended[self->subscriptions[i]])
            self->subscriptions[i] = 0;
        if (!self->subscriptions[i])
            continue;
        const cJSON *view = find(views, witnessed_views[i]);
        const cJSON *rows = view ? fresh_rows(self, admin, text_at(view, "query")) : no_rows();
        link->mirrors[self->subscriptions[i]].label = witnessed_views[i];
        mirror_assert_equals(&link->mirrors[self->subscriptions[i]], rows);
        allowed = format("%s %s", allowed, printed(rows));
    }
    self->markers_seen += check_markers(self, link, allowed);
}
