#include "protocol/endpoint.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "protocol/json_read.h"

enum {
    LARGEST_TOKEN_FILE = 8192,
};

char *endpoint_default_data(void)
{
    const char *shared = getenv("XDG_DATA_HOME");
    const char *home = getenv("HOME");
    char *path;
    if (shared && shared[0] == '/')
        return asprintf(&path, "%s/ecsd", shared) < 0 ? NULL : path;
    return !home || !*home || asprintf(&path, "%s/.local/share/ecsd", home) < 0 ? NULL : path;
}

const char *endpoint_resolve(const char *address, struct addrinfo **found)
{
    const char *colon = strrchr(address, ':');
    char *port_end = NULL;
    if (!colon || colon == address || !isdigit((unsigned char)colon[1]) ||
        strtoul(colon + 1, &port_end, 10) > UINT16_MAX || *port_end)
        return "expected HOST:PORT, with a port from 0 to 65535";

    size_t bracket = address[0] == '[' && colon[-1] == ']';
    char *host = strndup(address + bracket, (size_t)(colon - address) - 2 * bracket);
    if (!host)
        return strerror(errno);
    struct addrinfo hints = {.ai_socktype = SOCK_STREAM, .ai_flags = AI_NUMERICSERV};
    int status = getaddrinfo(host, colon + 1, &hints, found);
    free(host);
    return status == 0 ? NULL : gai_strerror(status);
}

char *endpoint_read_token(const char *path)
{
    FILE *file = fopen(path, "re");
    if (!file)
        return NULL;
    char bytes[LARGEST_TOKEN_FILE];
    size_t length = fread(bytes, 1, sizeof bytes, file);
    int fault = ferror(file) ? errno : (length == sizeof bytes ? EFBIG : 0);
    fclose(file);
    if (fault || memchr(bytes, '\0', length)) {
        errno = fault ? fault : EILSEQ;
        return NULL;
    }
    const char *text = text_trim(bytes, &length);
    return strndup(text, length);
}
