/* The default data directory and the parsing of addresses. Nothing here opens a socket. */
#include <stdlib.h>

#include "protocol/endpoint.h"
#include "tests/protocol/support/pattern.h"

static void assert_default_data(const char *expected)
{
    char *path = endpoint_default_data();
    cr_assert_str_eq(path, expected);
    free(path);
}

Test(endpoint, the_default_data_directory_follows_the_xdg_rules)
{
    setenv("HOME", "/home/ann", true);
    setenv("XDG_DATA_HOME", "/data", true);
    assert_default_data("/data/ecsd");
    setenv("XDG_DATA_HOME", "relative", true);
    assert_default_data("/home/ann/.local/share/ecsd");
    unsetenv("XDG_DATA_HOME");
    assert_default_data("/home/ann/.local/share/ecsd");
    unsetenv("HOME");
    cr_assert_null(endpoint_default_data());
}

static void assert_resolves(const char *address, const char *host, const char *port)
{
    struct addrinfo *found;
    cr_assert_null(endpoint_resolve(address, &found), "%s", address);
    char found_host[NI_MAXHOST];
    char found_port[NI_MAXSERV];
    cr_assert_eq(getnameinfo(found->ai_addr, found->ai_addrlen, found_host, sizeof found_host,
                             found_port, sizeof found_port, NI_NUMERICHOST | NI_NUMERICSERV),
                 0);
    freeaddrinfo(found);
    cr_assert_str_eq(found_host, host);
    cr_assert_str_eq(found_port, port);
}

Test(endpoint, an_address_is_a_host_and_a_port)
{
    assert_resolves(ENDPOINT_DEFAULT_ADDRESS, "127.0.0.1", "7420");
    assert_resolves("[::1]:65535", "::1", "65535");
}

Test(endpoint, a_malformed_address_says_what_is_expected)
{
    static const char *const addresses[] = {
        "", "7420", ":7420", "127.0.0.1:", "127.0.0.1:65536", "127.0.0.1:-1", "127.0.0.1:80x",
    };
    for (size_t i = 0; i < COUNT_OF(addresses); i++) {
        struct addrinfo *found;
        assert_mentions(endpoint_resolve(addresses[i], &found), "HOST:PORT");
    }
}
