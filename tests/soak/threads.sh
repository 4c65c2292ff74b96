# shellcheck shell=bash disable=SC2154 # ./dev sets root and build
# The tests that drive a daemon, against one that is built with ThreadSanitizer. Criterion does not
# start under it, so the tests themselves stay as they are.

soak() {
    build_tests
    configure threads -Db_sanitize=thread -Db_lto=false -Dbuildtype=debugoptimized \
        -Dinspector=enabled
    compile threads server/ecsd
    export TSAN_OPTIONS=halt_on_error=1
    local daemon=$build/threads/server/ecsd
    E2E_DAEMON=$daemon meson test -C "$build/test" --no-rebuild --num-processes 1 \
        --print-errorlogs --timeout-multiplier 3 \
        e2e transport live script seats history archive ops sleep limits &&
        env --chdir="$root/tests/scale" E2E_DAEMON="$daemon" "${unittest[@]}" --buffer
}
