// A view that reaches past its buffer stays inside it.
// in: 4000 -16 7
// out: 7 7 0 7 5
requires buffer_view;
@group(0) @binding(0) var<storage> in: buffer;
@group(0) @binding(1) var<storage, read_write> out: buffer;

@compute @workgroup_size(1)
fn main() {
    let far = *bufferView<u32>(&in, 0);
    let results = bufferView<array<u32>>(&out, 0);
    results[0] = *bufferView<u32>(&in, far);
    results[1] = *bufferView<u32>(&in, *bufferView<i32>(&in, 4));
    results[2] = arrayLength(bufferView<array<u32>>(&in, far));
    results[3] = (*bufferView<vec4u>(&in, 0)).w;
    *bufferView<vec2u>(&out, far) = vec2(5);
}
