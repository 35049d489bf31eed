#!/bin/sh
# Runs the piglit shader tests that touch the polyfilled operations, on Zink.
# Needs Debian's piglit and libgl1-mesa-dri, and no X server. shader_runner exits
# with 0 even when tests fail, so the outcome comes from its subtest lines.
piglit=/usr/lib/$(uname -m)-linux-gnu/piglit
spec=$piglit/generated_tests/spec
functions=execution/built-in-functions

tests=$(
    for name in op-neg abs length distance clamp; do
        ls "$spec/glsl-1.10/$functions"/[fv]s-"$name"-*
    done
    ls "$spec/arb_gpu_shader_fp64/$functions"/fs-abs-* "$spec/arb_gpu_shader_fp64/$functions"/fs-distance-*
    ls "$spec/arb_shading_language_packing/$functions"/[fv]s-*
    find "$piglit"/tests/spec/glsl-1.[123]0/execution "$piglit/tests/shaders" -name '*.shader_test' |
        grep -E 'switch|discard' | sort
)

# shellcheck disable=SC2086 # The paths have no spaces.
GALLIUM_DRIVER=zink LIBGL_ALWAYS_SOFTWARE=1 PIGLIT_PLATFORM=surfaceless_egl \
    "$piglit/bin/shader_runner" $tests -auto -fbo -report-subtests 2>&1 |
    awk -v total="$(echo "$tests" | wc -l)" '
        /"subtest".*"pass"/ { passed++; next }
        !/^PIGLIT TEST/ { print }
        END { printf "%d passed, %d failed\n", passed, total - passed; exit passed != total }'
