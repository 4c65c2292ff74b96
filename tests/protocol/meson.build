json_support = static_library(
    'json_support',
    files('support/pattern.c', 'support/text.c'),
    dependencies: [criterion_dep, protocol_dep],
)

json_support_dep = declare_dependency(
    link_with: json_support,
    dependencies: [criterion_dep, protocol_dep],
)

protocol_tests = executable(
    'protocol_tests',
    files(
        'dispatch_test.c',
        'endpoint_test.c',
        'json_read_test.c',
        'json_write_test.c',
        'message_test.c',
        'method_test.c',
        'reply_test.c',
        'seed_test.c',
    ),
    dependencies: [json_support_dep, test_support_dep],
)
test('protocol', protocol_tests, env: test_env, timeout: 120)
