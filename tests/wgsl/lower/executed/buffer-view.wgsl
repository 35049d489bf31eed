// Views of storage, uniform and workgroup buffers, and the lengths that they report.
// in: 8 1 2 3 1.0 2.0 3.0 4.0 5 6 7 9
// out: 48 16 2 3 10 2 3 4.0 2 77 7 9 1 _ _ _ 1.0 2.0 3.0 _
requires buffer_view;
@group(0) @binding(0) var<storage> in: buffer;
@group(0) @binding(1) var<storage, read_write> out: buffer;
@group(0) @binding(2) var<uniform> constants: buffer<48>;
var<workgroup> scratch: buffer<32>;

struct Tail { head: vec2u, items: array<u32> }
struct Padded { number: u32, vector: vec3f }

fn put(index: u32, value: u32) { bufferView<array<u32>>(&out, 0)[index] = value; }
fn length_of(any: ptr<storage, buffer>) -> u32 { return bufferLength(any); }
fn count_in(short: ptr<workgroup, buffer<16>>) -> u32 { return bytes_of(short); }
fn bytes_of(any: ptr<workgroup, buffer>) -> u32 { return bufferLength(any); }
fn count(items: ptr<storage, array<u32>>) -> u32 { return arrayLength(items); }

@compute @workgroup_size(1)
fn main() {
    let eight = *bufferView<u32>(&in, 0);
    put(0, length_of(&in));
    put(1, count_in(&scratch));
    // A misaligned offset is rounded down.
    let pair = *bufferView<vec2u>(&in, eight + 5);
    put(2, pair.x);
    put(3, pair.y);
    put(4, count(&bufferView<Tail>(&in, 0).items));
    put(5, count(&bufferArrayView<Tail>(&in, eight, eight * 2 + 3).items));
    put(6, arrayLength(bufferView<array<vec4u>>(&constants, 0)));
    put(7, bitcast<u32>(bufferView<mat2x2f>(&constants, eight * 2)[1][1]));
    put(8, bufferArrayView<array<u32>>(&constants, 4, eight)[eight]);
    *bufferView<vec2u>(&scratch, eight) = vec2(76, 77);
    put(9, *bufferView<u32>(&scratch, 12) + *bufferView<u32>(&scratch, 16));
    *bufferView<vec2u>(&out, 40) = *bufferView<vec2u>(&constants, 40);
    *bufferView<Padded>(&out, 48) = Padded(1, *bufferView<vec3f>(&in, 16));
}
