websocket_client = static_library(
    'websocket_client',
    files(
        'support/caller.c',
        'support/http_client.c',
        'support/raw.c',
        'support/tokens.c',
        'support/websocket_client.c',
    ),
    dependencies: [e2e_harness_dep, dependency('libcrypto')],
)

websocket_client_dep = declare_dependency(
    link_with: websocket_client,
    dependencies: [e2e_harness_dep, dependency('libcrypto')],
)

transport_tests = executable(
    'transport_tests',
    files(
        'access_matrix_test.c',
        'access_test.c',
        'detection_test.c',
        'frame_test.c',
        'http_test.c',
        'move_test.c',
        'pipeline_test.c',
        'player_test.c',
        'push_test.c',
        'token_test.c',
        'websocket_end_test.c',
        'websocket_test.c',
    ),
    dependencies: [websocket_client_dep, test_support_dep],
)
test('transport', transport_tests, depends: [ecsd, test_disk], env: test_env, timeout: 600)
