/* Tokens. The input is a header and claims with a newline between them, or else the two in base64
 * with a dot between them. It is signed here, or it would never be decoded.
 *
 * A token that is refused grants nothing. One that is accepted is no longer so with any character
 * changed, and what it grants can be issued again. */
#include <openssl/hmac.h>
#include <openssl/sha.h>
#include <stdlib.h>

#include "server/access/base64.h"
#include "server/access/grant.h"
#include "tests/fuzz/support/input.h"
#include "tests/fuzz/support/promises.h"
#include "tests/fuzz/target.h"

static const char secret[] = "the admin token, which signs the others";

static void *create_arena(void)
{
    return calloc(1, sizeof(arena));
}

static void destroy_arena(void *memory)
{
    arena_clear(memory);
    free(memory);
}

static void append_encoded(ecs_buffer *token, byte_span part)
{
    size_t start = token->size;
    base64url_append(token, part.data, part.size);
    ecs_buffer decoded = {0};
    ECS_ASSERT(base64url_decode(&decoded, token->data + start, token->size - start));
    require_equal(span_of(&decoded), part);
    ecs_buffer_clear(&decoded);
}

static ecs_buffer signed_token(byte_span input)
{
    ecs_buffer token = {0};
    if (memchr(input.data, '\n', input.size)) {
        append_encoded(&token, span_take_until(&input, "\n"));
        buffer_append_byte(&token, '.');
        append_encoded(&token, input);
    } else {
        buffer_append(&token, input.data, strnlen(input.data, input.size));
    }
    unsigned char digest[SHA256_DIGEST_LENGTH];
    byte_span text = span_of(&token);
    ECS_ASSERT(HMAC(EVP_sha256(), secret, (int)strlen(secret), (const unsigned char *)text.data,
                    text.size, digest, NULL));
    buffer_append_byte(&token, '.');
    base64url_append(&token, digest, sizeof digest);
    buffer_append_byte(&token, '\0');
    return token;
}

static bool accepts(arena *memory, const char *token, access_grant *grant)
{
    rpc_error error = {.memory = memory};
    *grant = (access_grant){0};
    if (grant_read(grant, token, secret, &error))
        return true;
    ECS_ASSERT(error.kind == RPC_UNAUTHORIZED && grant->role == RPC_STRANGER);
    return false;
}

static void check_grant(arena *memory, const access_grant *grant)
{
    ECS_ASSERT(grant->role != RPC_STRANGER && grant->expires_ms > 0);
    ECS_ASSERT(grant->role != RPC_PLAYER || *grant->subject);
    access_claims claims = {grant->role, grant_scope(grant) ? grant->room : "*",
                            *grant->subject ? grant->subject : NULL, UINT32_MAX};
    ecs_buffer token = {0};
    ECS_ASSERT(grant_issue(&token, &claims, secret));
    buffer_append_byte(&token, '\0');
    access_grant again;
    ECS_ASSERT(accepts(memory, token.data, &again) && grant_is_renewal(grant, &again));
    ecs_buffer_clear(&token);
}

static bool run(void *memory, byte_span input)
{
    arena_rewind(memory, 0);
    ecs_buffer token = signed_token(input);
    access_grant grant;
    bool is_accepted = accepts(memory, token.data, &grant);
    if (is_accepted) {
        check_grant(memory, &grant);
        rng random = rng_for(input);
        unsigned char *changed = (unsigned char *)token.data + rng_below(&random, token.size - 1);
        *changed ^= 1 + rng_below(&random, UINT8_MAX);
        ECS_ASSERT(!accepts(memory, token.data, &grant));
    }
    ecs_buffer_clear(&token);
    return is_accepted;
}

const fuzz_target tokens_target = {"tokens", create_arena, destroy_arena, run};
