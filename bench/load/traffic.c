/* One loop over all the connections: whichever has replies gets as many new requests. */
#include "bench/load/traffic.h"

#include <poll.h>
#include <stdlib.h>

#include "bench/common/support.h"
#include "bench/load/connection.h"

/* A request's id is its number on its own connection. */
typedef struct {
    connection link;
    size_t sent;     /* requests */
    size_t answered; /* requests */
    size_t replies;  /* so far, to the oldest unanswered request */
} client;

typedef struct {
    const traffic_plan *plan;
    size_t replies_per_request;
    size_t edges_sent;
    size_t edges_answered;
    size_t changes;
} progress;

static void greet(connection *link, const dialect *speech)
{
    size_t awaited = speech->write_greeting(link->out);
    connection_flush(link);
    while (awaited > 0) {
        const char *reply = connection_next_line(link);
        if (reply) {
            speech->check_greeting(reply);
            awaited--;
        } else {
            connection_receive(link);
        }
    }
}

static void send_requests(progress *run, client *from)
{
    const traffic_plan *plan = run->plan;
    while (from->sent - from->answered < plan->in_flight && run->edges_sent < plan->edge_count) {
        run->replies_per_request = plan->speech->write_request(
            from->link.out, from->sent++, plan->edges + run->edges_sent, plan->edges_per_request);
        run->edges_sent += plan->edges_per_request;
    }
    connection_flush(&from->link);
}

static void take_replies(progress *run, client *to)
{
    connection_receive(&to->link);
    for (const char *reply; (reply = connection_next_line(&to->link));) {
        if (to->answered == to->sent)
            fail("a reply came to no request: %s", reply);
        run->changes += run->plan->speech->read_reply(reply, to->answered);
        if (++to->replies == run->replies_per_request) {
            to->replies = 0;
            to->answered++;
            run->edges_answered += run->plan->edges_per_request;
        }
    }
}

/* Gives the sum of the replies' changes. */
static size_t exchange(const traffic_plan *plan, client *clients)
{
    progress run = {.plan = plan};
    struct pollfd *sockets = allocate(plan->connection_count, sizeof *sockets);
    for (size_t i = 0; i < plan->connection_count; i++) {
        sockets[i] = (struct pollfd){.fd = clients[i].link.socket, .events = POLLIN};
        send_requests(&run, &clients[i]);
    }

    while (run.edges_answered < plan->edge_count) {
        if (poll(sockets, plan->connection_count, CONNECTION_PATIENCE_SECONDS * 1000) <= 0)
            fail("the server stopped answering");
        for (size_t i = 0; i < plan->connection_count; i++) {
            if (sockets[i].revents) {
                take_replies(&run, &clients[i]);
                send_requests(&run, &clients[i]);
            }
        }
    }
    free(sockets);
    return run.changes;
}

traffic_result traffic_run(const traffic_plan *plan)
{
    client *clients = allocate(plan->connection_count, sizeof *clients);
    for (size_t i = 0; i < plan->connection_count; i++) {
        connection_open(&clients[i].link, plan->port);
        greet(&clients[i].link, plan->speech);
    }

    uint64_t start = clock_nanoseconds(plan->server_clock);
    size_t changes = exchange(plan, clients);
    uint64_t spent = clock_nanoseconds(plan->server_clock) - start;

    for (size_t i = 0; i < plan->connection_count; i++)
        connection_close(&clients[i].link);
    free(clients);
    return (traffic_result){.server_nanoseconds = spent, .changes = changes};
}
