/* Tokens made as a backend would make them, with none of the daemon's code. */
#ifndef TESTS_TRANSPORT_SUPPORT_TOKENS_H
#define TESTS_TRANSPORT_SUPPORT_TOKENS_H

#include "tests/e2e/harness/wire.h"

#define HS256_HEADER "{'alg':'HS256','typ':'JWT'}"
#define FAR_FUTURE "4102444800"

const char *base64url(const void *bytes, size_t size);
const char *with_signature(const char *text, const char *secret);

/* The header and payload are any text, with single quotes for double ones. */
const char *token_signed(const char *header, const char *payload, const char *secret);

/* Signed with the daemon's token, for the subject "ann". The second lasts only so many seconds. */
const char *token_for(const char *role, const char *room);
const char *token_lasting(const char *role, const char *room, double seconds);

const char *player_token(const char *room, const char *subject);

/* A TCP connection that has presented the token. */
client *connect_with(const char *token);

double seconds_since_1970(void);

#endif
