# shellcheck shell=bash
# Runs each target in tests/fuzz under libFuzzer, ASan and UBSan, for FUZZ_SECONDS (600).
# FUZZ_TARGETS may list some of them. What they learn, and any input that fails, stay in build/fuzz.
# shellcheck disable=SC2154 # dev sets root, build and the lists of packages

fuzz_one() {
    local corpus=$build/fuzz/corpus/$1 words=$build/fuzz/$1.dict
    mkdir -p "$corpus"
    cat "$root"/tests/fuzz/dictionaries/{json,"$1"}.dict >"$words"
    FUZZ_TARGET=$1 FUZZ_CORPUS=$corpus UBSAN_OPTIONS=print_stacktrace=1 \
        "$build/fuzz/tests/fuzz/fuzzer" "$corpus" -dict="$words" -max_len=2048 \
        -max_total_time="${FUZZ_SECONDS:-600}" -timeout=30 -malloc_limit_mb=32 \
        -artifact_prefix="$build/fuzz/$1-" -verbosity=0 -print_funcs=0 -print_final_stats=1
}

soak() {
    install_missing "${build_packages[@]}" "${test_packages[@]}" clang libclang-rt-dev llvm
    CC=clang CXX=clang++ configure fuzz -Dtests=true -Db_sanitize=address,undefined -Db_lto=false \
        -Db_lundef=false -Ddebug=true -Doptimization=1 -Dinspector=disabled \
        -Dc_args='-fsanitize=fuzzer-no-link -fno-sanitize-recover=all' || return
    compile fuzz tests/fuzz/fuzzer

    local target failed=()
    for target in ${FUZZ_TARGETS:-$(basename --suffix=.c "$root"/tests/fuzz/targets/*.c)}; do
        check "fuzzing $target" fuzz_one "$target"
    done
    ((${#failed[@]} == 0)) || say "failed: ${failed[*]}"
    ((${#failed[@]} == 0))
}
