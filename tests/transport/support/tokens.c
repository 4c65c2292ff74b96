#include "tests/transport/support/tokens.h"

#include <openssl/hmac.h>
#include <time.h>

#include "tests/e2e/harness/client.h"
#include "tests/e2e/harness/daemon.h"

const char *base64url(const void *bytes, size_t size)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";
    const unsigned char *at = bytes;
    ecs_buffer text = {0};
    for (size_t bit = 0; bit < size * 8; bit += 6) {
        unsigned pair = at[bit / 8] << 8 | (bit / 8 + 1 < size ? at[bit / 8 + 1] : 0);
        buffer_append_byte(&text, digits[pair >> (10 - bit % 8) & 63]);
    }
    return size ? text_take(&text) : "";
}

const char *with_signature(const char *text, const char *secret)
{
    unsigned char digest[32];
    cr_assert(HMAC(EVP_sha256(), secret, (int)strlen(secret), (const unsigned char *)text,
                   strlen(text), digest, NULL));
    return format("%s.%s", text, base64url(digest, sizeof digest));
}

const char *token_signed(const char *header, const char *payload, const char *secret)
{
    return with_signature(format("%s.%s", base64url(requote(header), strlen(header)),
                                 base64url(requote(payload), strlen(payload))),
                          secret);
}

double seconds_since_1970(void)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

const char *token_lasting(const char *role, const char *room, double seconds)
{
    return token_signed(HS256_HEADER,
                        format("{'role':'%s','room':'%s','sub':'ann','exp':%.3f}", role, room,
                               seconds_since_1970() + seconds),
                        daemon_token());
}

const char *token_for(const char *role, const char *room)
{
    return token_lasting(role, room, 86400);
}

client *connect_with(const char *token)
{
    client *c = connect_tcp();
    call(c, "auth {'token':'%s'}", token);
    return c;
}

const char *player_token(const char *room, const char *subject)
{
    const char *claims =
        format("{'role':'player','room':'%s','sub':'%s','exp':" FAR_FUTURE "}", room, subject);
    return token_signed(HS256_HEADER, claims, daemon_token());
}
