/* Tokens, good and bad, and their lives. */
#include "tests/e2e/harness/harness.h"
#include "tests/transport/support/tokens.h"

#define READER "'role':'reader','room':'*'"
#define LASTING "'exp':" FAR_FUTURE

static const char *signed_by_daemon(const char *header, const char *payload)
{
    return token_signed(header, payload, daemon_token());
}

E2E_TEST(tokens, any_library_may_make_one)
{
    static const char *const parts[][2] = {
        {"{'alg':'HS256'}", "{" READER "," LASTING "}"},
        {"{'typ':'JWT',\r\n 'kid':'1','alg':'HS256'}", "{" READER "," LASTING ".25 }"},
        {HS256_HEADER, "{" READER ",'exp':1e300,'nbf':0,'iat':1,'aud':'ecsd','a':{'???x>>>':'Ü'}}"},
        {"{'\\u0061lg':'HS256','typ':'application/at+jwt','x':[]}", "{" READER "," LASTING "}"},
        {HS256_HEADER, "{" READER "," LASTING ",'sub':'a'}"},
        {HS256_HEADER, "{" READER "," LASTING ",'sub':'ab'}"},
        {HS256_HEADER, "{" READER "," LASTING ",'sub':'abc'}"},
    };
    daemon_start("");
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        call(connect_with(signed_by_daemon(parts[i][0], parts[i][1])), "room.list");
}

E2E_TEST(tokens, a_signed_one_that_is_unsound_is_told_why)
{
    static const char *const cases[][3] = {
        {"{'alg':'none'}", "{" READER "," LASTING "}", "alg"},
        {"{'alg':'hs256'}", "{" READER "," LASTING "}", "alg"},
        {"{}", "{" READER "," LASTING "}", "alg"},
        {"{'alg':'HS256','crit':['b64']}", "{" READER "," LASTING "}", "crit"},
        {"{'alg':'HS256','crit':[]}", "{" READER "," LASTING "}", "crit"},
        {"{'alg':'none','alg':'HS256'}", "{" READER "," LASTING "}", "repeated"},
        {"{'alg':'HS256','kid':'\xff'}", "{" READER "," LASTING "}", "UTF-8"},
        {"{'alg':'HS256'}{}", "{" READER "," LASTING "}", "header"},
        {"", "{" READER "," LASTING "}", "header"},
        {HS256_HEADER, "[]", "payload"},
        {HS256_HEADER, "{" READER "," LASTING ",'role':'admin'}", "repeated"},
        {HS256_HEADER, "{'role':'reader','room':'*\\u0000x'," LASTING "}", "U+0000"},
        {HS256_HEADER, "{" READER "}", "exp"},
        {HS256_HEADER, "{" READER ",'exp':'" FAR_FUTURE "'}", "exp"},
        {HS256_HEADER, "{" READER ",'exp':1}", "expired"},
        {HS256_HEADER, "{" READER ",'exp':0}", "expired"},
        {HS256_HEADER, "{" READER ",'exp':-1e300}", "expired"},
        {HS256_HEADER, "{" READER "," LASTING ",'nbf':4000000000}", "nbf"},
        {HS256_HEADER, "{" READER "," LASTING ",'nbf':null}", "nbf"},
        {HS256_HEADER, "{'room':'*'," LASTING "}", "role"},
        {HS256_HEADER, "{'role':'root','room':'*'," LASTING "}", "role"},
        {HS256_HEADER, "{'role':'reader'," LASTING "}", "room"},
        {HS256_HEADER, "{'role':'reader','room':''," LASTING "}", "room"},
        {HS256_HEADER, "{'role':'player','room':'*'," LASTING "}", "sub"},
        {HS256_HEADER, "{'role':'player','room':'*','sub':7," LASTING "}", "sub"},
    };
    daemon_start("");
    client *c = connect_tcp();
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *token = signed_by_daemon(cases[i][0], cases[i][1]);
        assert_mentions(refused(c, "unauthorized", "auth {'token':'%s'}", token), cases[i][2]);
    }
    refused(c, "unauthorized", "room.list");
}

E2E_TEST(tokens, a_signed_one_has_two_parts_of_base64url_and_nothing_else)
{
    daemon_start("");
    client *c = connect_tcp();
    const char *token = token_for("reader", "*");
    int header_length = (int)strcspn(token, ".");
    const char *payload =
        format("%.*s", (int)strcspn(token + header_length + 1, "."), token + header_length + 1);
    static const char *const extras[] = {"=", "==", " ", "+", "/", ".", ".e30"};
    for (size_t i = 0; i < COUNT_OF(extras); i++) {
        const char *text = format("%.*s.%s%s", header_length, token, payload, extras[i]);
        assert_mentions(
            refused(c, "unauthorized", "auth {'token':'%s'}", with_signature(text, daemon_token())),
            "not base64url");
    }
}

E2E_TEST(tokens, no_part_of_one_can_be_changed_or_cut)
{
    daemon_start("");
    client *c = connect_tcp();
    const char *token = token_for("reader", "*");
    for (int i = 0; token[i]; i++) {
        post(c, "auth {'token':'%.*s%c%s'}", i, token, token[i] == 'A' ? 'B' : 'A', token + i + 1);
        post(c, "auth {'token':'%.*s'}", i, token);
    }
    post(c, "auth {'token':'%s='}", token);
    post(c, "auth {'token':'%s.'}", token);
    post(c, "auth {'token':'%s'}", token_signed(HS256_HEADER, "{" READER ",'exp':1}", "other"));
    while (c->answered < c->requests.count)
        assert_mentions(refusal(c, "unauthorized"), "not valid"); /* and nothing of its claims */
    call(c, "auth {'token':'%s'}", token);
}

ROOM_TEST(tokens, the_daemon_makes_them_as_a_library_would)
{
    double before = seconds_since_1970();
    const cJSON *made = call(c, "token.create {'role':'player','room':'Ü?','subject':'???x>>>'}");
    long long expiry = number_at(made, "exp");
    cr_assert(expiry >= before + 3600 && expiry <= seconds_since_1970() + 3601);
    const char *payload =
        format("{'role':'player','room':'Ü?','sub':'???x>>>','exp':%lld}", expiry);
    cr_assert_str_eq(text_at(made, "token"), signed_by_daemon(HS256_HEADER, payload));

    made = call(c, "token.create {'role':'reader','room':'*','ttl':9007199254740991}");
    daemon_restart(SIGKILL);
    call(connect_with(text_at(made, "token")), "room.list");
}

ROOM_TEST(tokens, the_daemon_makes_none_that_it_would_refuse)
{
    const char *longest = repeat("x", 255);
    const char *const params[] = {
        "'role':'player','room':'arena'",
        "'role':'player','room':'arena','subject':''",
        format("'role':'player','room':'arena','subject':'%sx'", longest),
        "'role':'reader','room':''",
        format("'role':'reader','room':'%sx'", longest),
        "'role':'reader','room':'*','ttl':0",
    };
    for (size_t i = 0; i < COUNT_OF(params); i++)
        refused(c, "invalid_params", "token.create {%s}", params[i]);
    connect_with(text_at(
        call(c, "token.create {'role':'player','room':'%s','subject':'%s'}", longest, longest),
        "token"));
}

E2E_TEST(tokens, none_outlives_its_issuer)
{
    daemon_start("");
    client *c = connect_with(token_lasting("admin", "arena", 1000));
    const cJSON *made = call(c, "token.create {'role':'admin','room':'arena','ttl':5000}");
    cr_assert_leq(number_at(made, "exp"), seconds_since_1970() + 1000);
}

ROOM_TEST(tokens, a_connection_ends_at_expiry_unless_it_renews)
{
    const char *token = token_lasting("reader", "arena", 2);
    client *renewed = connect_with(token);
    call(renewed, "auth {'token':'%s'}", token_for("reader", "arena"));
    client *expiring = connect_with(token);
    refused(expiring, "unauthorized", "auth {'token':'wrong'}");
    call(expiring, "join {'room':'arena'}");

    assert_has(notification(expiring, "warning"), "{'data':{'kind':'unauthorized'}}");
    assert_closed(expiring);
    refused(connect_tcp(), "unauthorized", "auth {'token':'%s'}", token);
    assert_quiet(renewed);
    assert_quiet(c);
}

ROOM_TEST(tokens, a_failed_auth_changes_nothing)
{
    call(c, "observe");
    refused(c, "unauthorized", "auth {'token':'%s'}", token_lasting("reader", "other", -1));
    call(c, "spawn");
    notification(c, "events");
}

ROOM_TEST(tokens, a_change_of_role_room_or_subject_leaves_the_room)
{
    const char *const others[] = {
        token_for("writer", "arena"),
        token_for("reader", "*"),
        signed_by_daemon(HS256_HEADER, "{'role':'reader','room':'arena','sub':'ben'," LASTING "}"),
    };
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        client *reader = connect_with(token_for("reader", "arena"));
        call(reader, "join {'room':'arena'}");
        call(reader, "observe");
        call(reader, "auth {'token':'%s'}", others[i]);
        call(c, "spawn");
        refused(reader, "no_room", "schema");
        assert_quiet(reader);
    }
}
