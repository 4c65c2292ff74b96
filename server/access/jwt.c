#include "server/access/jwt.h"

#include <openssl/crypto.h>
#include <openssl/hmac.h>
#include <openssl/sha.h>

#include "server/access/base64.h"

enum {
    MOST_NESTING = 64,
};

static bool append_signature(ecs_buffer *out, const char *secret, const char *text, size_t length)
{
    unsigned char digest[SHA256_DIGEST_LENGTH];
    if (!HMAC(EVP_sha256(), secret, (int)strlen(secret), (const unsigned char *)text, length,
              digest, NULL))
        return false;
    base64url_append(out, digest, sizeof digest);
    return !out->failed;
}

bool jwt_write(ecs_buffer *out, const char *secret, const char *claims, size_t size)
{
    static const char header[] = "{\"alg\":\"HS256\",\"typ\":\"JWT\"}";
    size_t start = out->size;
    base64url_append(out, header, strlen(header));
    buffer_append_byte(out, '.');
    base64url_append(out, claims, size);
    size_t signed_length = out->size - start;
    buffer_append_byte(out, '.');
    if (!out->failed && append_signature(out, secret, out->data + start, signed_length))
        return true;
    out->size = start;
    return false;
}

/* Comparing the signature as text leaves each token with only one spelling. */
static bool check_signature(const char *token, const char *last_dot, const char *secret,
                            rpc_error *error)
{
    ecs_buffer wanted = {0};
    bool is_known = append_signature(&wanted, secret, token, (size_t)(last_dot - token));
    bool is_good = is_known && strlen(last_dot + 1) == wanted.size &&
                   CRYPTO_memcmp(last_dot + 1, wanted.data, wanted.size) == 0;
    ecs_buffer_clear(&wanted);
    if (!is_known)
        return rpc_fail_no_memory(error);
    return is_good || rpc_fail(error, RPC_UNAUTHORIZED,
                               "the token is not valid: it is not signed with HS256 and the admin "
                               "token");
}

static const cJSON *parse_part(const char *what, const ecs_buffer *text, rpc_error *error)
{
    rpc_error fault = {.memory = error->memory};
    const cJSON *object =
        json_parse(text->size ? text->data : "", text->size, MOST_NESTING, &fault);
    if (!fault.kind && cJSON_IsObject(object) && json_check(object, &fault))
        return object;
    rpc_set_error(error, RPC_UNAUTHORIZED, "the token's %s is not a JSON object%s%s", what,
                  fault.kind ? ": " : "", fault.kind ? fault.message : "");
    return NULL;
}

static const cJSON *read_part(const char *what, const char *start, const char *end,
                              rpc_error *error)
{
    const cJSON *object = NULL;
    ecs_buffer text = {0};
    if (!base64url_decode(&text, start, (size_t)(end - start)))
        rpc_set_error(error, RPC_UNAUTHORIZED, "the token's %s is not base64url with no padding",
                      what);
    else if (text.failed)
        (void)rpc_fail_no_memory(error);
    else
        object = parse_part(what, &text, error);
    ecs_buffer_clear(&text);
    return object;
}

static bool check_header(const cJSON *header, rpc_error *error)
{
    const cJSON *algorithm = json_member(header, "alg");
    if (!cJSON_IsString(algorithm) || strcmp(algorithm->valuestring, "HS256") != 0)
        return rpc_fail(error, RPC_UNAUTHORIZED, "the token's \"alg\" must be \"HS256\"");
    return !json_member(header, "crit") ||
           rpc_fail(error, RPC_UNAUTHORIZED,
                    "the token's header has \"crit\", and no extension is supported");
}

const cJSON *jwt_read(const char *token, const char *secret, rpc_error *error)
{
    const char *first_dot = strchr(token, '.');
    const char *last_dot = strrchr(token, '.');
    if (first_dot == last_dot) {
        rpc_set_error(error, RPC_UNAUTHORIZED, "the token is not valid");
        return NULL;
    }
    if (!check_signature(token, last_dot, secret, error))
        return NULL;
    const cJSON *header = read_part("header", token, first_dot, error);
    if (!header || !check_header(header, error))
        return NULL;
    return read_part("payload", first_dot + 1, last_dot, error);
}
