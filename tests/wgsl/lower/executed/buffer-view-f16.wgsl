// Neighbouring invocations write the two halves of a word.
// in: 0x40003c00 0x44004200
// out: 0x42004400 0x3c004000 0x40003c00 0xdead4200
enable f16;
requires buffer_view;
@group(0) @binding(0) var<storage> in: buffer;
@group(0) @binding(1) var<storage, read_write> out: buffer;
var<workgroup> scratch: buffer<10>;

@compute @workgroup_size(4)
fn main(@builtin(local_invocation_index) lane: u32) {
    *bufferView<f16>(&scratch, 8 - 2 * lane) = bufferView<array<f16>>(&in, 0)[lane];
    workgroupBarrier();
    bufferView<array<f16>>(&out, 0)[lane] = *bufferView<f16>(&scratch, 2 + 2 * lane);
    if lane == 0 { *bufferView<vec3h>(&out, 8) = *bufferView<vec3h>(&in, 0); }
}
